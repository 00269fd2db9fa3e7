"""`rig emulate`."""

import shlex
import signal
import sys
from contextlib import ExitStack, suppress
from typing import Annotated

import typer

from rig._cli.options import Copies, Core


def emulate(
    core: Core,
    bench: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A bench of yours, whose meter and shunt to rehearse."),
    ] = None,
    copies: Copies = 1,
    port: Annotated[
        int, typer.Option(metavar="N", help="The instrument's port on 127.0.0.1. By default, any.")
    ] = 0,
) -> None:
    """Serve the virtual board and an instrument in real time, to rehearse a bench."""
    from rig._cli.progress import shown_progress
    from rig._cli.views.page import Page
    from rig._workflows import emulate as workflow

    # So that `kill` removes the bench file, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as serving:
        with shown_progress() as progress:
            emulation = serving.enter_context(
                workflow.emulate(core, like=bench, copies=copies, port=port, progress=progress)
            )
        with suppress(KeyboardInterrupt):
            page = Page()
            page.line(f"Board: {emulation.terminal.port}")
            page.line(f"Meter: {emulation.meter_model} at {emulation.resource}")
            for note in emulation.notes:
                page.text(note)
            page.text("Results are stored as simulated. Ctrl-C ends it. In another terminal:")
            words = ["--core", core, "--bench", emulation.bench]
            words += ["--copies", str(copies)] * (copies > 1)
            page.line(f"  rig measure {shlex.join(words)}")
            sys.stdout.flush()
            emulation.terminal.serving.result()
