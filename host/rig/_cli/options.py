"""Options that several commands share."""

from typing import Annotated

import typer

Core = Annotated[
    str,
    typer.Option("--core", metavar="NAME|DIR", help="A name from `rig cores`, or a core's folder."),
]
Bench = Annotated[
    str, typer.Option("--bench", metavar="NAME", help="The bench to use; `virtual` is simulated.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, in SI units.")]
