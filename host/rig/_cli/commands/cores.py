"""`rig cores`."""

from rig._cli.options import Json
from rig._export.as_json import dumps


def cores(json: Json = False) -> None:
    """List the cores that can be measured."""
    from rig._cli.views.catalogue import catalogue
    from rig._cli.views.page import Page
    from rig._workflows import catalogue as workflow

    known = workflow.cores()
    if json:
        print(dumps(known))
    else:
        catalogue(Page(), known)
