"""`rig explain`."""

from typing import Annotated

import typer

from rig._base.errors import UsageError
from rig._cli.options import Json
from rig._export.as_json import dumps


def explain(
    cores: Annotated[
        list[str],
        typer.Option(
            "--core",
            metavar="NAME|DIR",
            help="A name from `rig cores`, or a core's folder. Repeat it to compare cores.",
        ),
    ],
    mode: Annotated[
        str, typer.Option("--mode", metavar="MODE", help="One of encrypt, decrypt, empty.")
    ] = "encrypt",
    bench: Annotated[
        str,
        typer.Option("--bench", metavar="NAME", help="`virtual`, or a twin from `rig calibrate`."),
    ] = "virtual",
    json: Json = False,
) -> None:
    """Show where a core's simulated energy goes."""
    from rig._cli.progress import shown_progress
    from rig._cli.views.explanation import explanations
    from rig._cli.views.page import Page
    from rig._workflows import explain as workflow

    if "," in mode:
        raise UsageError(f"cannot explain the modes {mode!r} at once: give one")
    with shown_progress() as progress:
        found = [workflow.explain(c, mode=mode, bench=bench, progress=progress) for c in cores]
    if json:
        print(dumps(found[0] if len(found) == 1 else found))
    else:
        explanations(Page(), found)
