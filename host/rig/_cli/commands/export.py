"""`rig export`."""

import io
import sys
from typing import Annotated

import typer

from rig._cli.text import counted, printable


def export(
    format: Annotated[
        str | None,
        typer.Option(metavar="csv|json", help="By default what FILE ends in, or else CSV."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
    ] = None,
) -> None:
    """Write all stored results as CSV or JSON, in SI units."""
    from rig._workflows import stored

    if output is None or output == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        stored.export(sys.stdout, format=format)
    else:
        count = stored.export(output, format=format)
        print(f"Wrote {counted(count, 'measurement')} to {printable(output)}", file=sys.stderr)
