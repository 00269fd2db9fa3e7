"""`rig results`."""

from typing import Annotated

import typer

from rig._cli.options import Json
from rig._export.as_json import dumps


def results(
    last: Annotated[
        int | None, typer.Option(metavar="N", help="Only the N newest measurements.")
    ] = None,
    json: Json = False,
) -> None:
    """List the stored measurements, oldest first."""
    from rig._cli.views.listing import listing
    from rig._cli.views.page import Page
    from rig._workflows import stored

    measurements = stored.results(last=last)
    if json:
        print(dumps(measurements))
    else:
        listing(Page(), measurements)
