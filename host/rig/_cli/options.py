"""Options that several commands share."""

from typing import Annotated

import typer

Core = Annotated[
    str,
    typer.Option("--core", metavar="NAME|DIR", help="A name from `rig cores`, or a core's folder."),
]
Bench = Annotated[
    str,
    typer.Option(
        "--bench", metavar="NAME|FILE", help="A bench of yours; `virtual` is the simulated one."
    ),
]
Copies = Annotated[
    int,
    typer.Option("--copies", metavar="N", help="Copies of the kernel, to lift it above the noise."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, in SI units.")]
