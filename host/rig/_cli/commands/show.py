"""`rig show`."""

from typing import Annotated

import typer

from rig._cli.options import Json
from rig._export.as_json import dumps


def show(
    measurement_id: Annotated[int, typer.Argument(metavar="ID", help="An id from `rig results`.")],
    json: Json = False,
) -> None:
    """Show one measurement in full, and how to repeat it."""
    from rig._cli.views.details import details
    from rig._cli.views.page import Page
    from rig._workflows import stored

    measurement = stored.load(measurement_id)
    if json:
        print(dumps(measurement))
    else:
        details(Page(), measurement)
