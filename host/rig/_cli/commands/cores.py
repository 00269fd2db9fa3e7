"""`rig cores`."""

from rig._cli.options import Json
from rig._export.as_json import dumps


def cores(json: Json = False) -> None:
    """List the cores that can be measured."""
    from rig._cli.views.page import Page
    from rig._workflows import catalogue

    known = catalogue.cores()
    if json:
        print(dumps(known))
        return
    Page().table(
        ["Core", "Algorithm", "Bits/op", "Description"],
        [[core.name, core.algorithm, str(core.bits_per_op), core.description] for core in known],
    )
