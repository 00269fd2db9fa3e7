"""The link, the registers and the clock gate, for a block cipher of one cycle."""

import numpy as np
import pytest

from rig import RigError
from rig._harness import frames
from rig._harness.registers import Control, Offset, Register, Status, Window, command_word
from rig._harness.workload import HarnessWorkload
from tests.harness.driving import load_epoch, run
from tests.harness.icarus.board import scenario


def epochs_lasting(board, seconds):
    return round(seconds * 1e12 / board.period_ps / 64)


def session_write(*payload, count=1):
    """A frame whose sequence number the link has not just used."""
    return frames.encode([frames.header(100, True, Register.SESSION, count), *payload])


@scenario
def the_workload_runs_for_as_long_as_it_is_asked(board):
    hertz = 1e12 / board.period_ps
    workload = HarnessWorkload(
        board.harness,
        board.core,
        "encrypt",
        timer=board,
        set_clock=lambda _: hertz,
        harness_share=lambda: None,
        pilot_hz=hertz,
    )
    workload.load_fresh_key(np.random.default_rng(0))
    workload.start(10e-6)
    counters = workload.finish()
    assert counters.mismatches == 0
    assert board.observed("run_lasted") >= 10e6
    assert counters.frequency_hz == pytest.approx(hertz, rel=1.1e-3)


@scenario
def the_gate_stops_the_clock_without_a_runt_pulse_even_in_a_run(board):
    harness = board.harness
    load_epoch(harness, board.core, "encrypt", 64)
    harness.start("encrypt", 64, epochs := epochs_lasting(board, 80e-6))
    for _ in range(3):
        harness.set_clock_running(False)
        pulses = board.observed("pulses")
        board.wait(1.234e-6)
        assert board.observed("pulses") == pulses
        assert board.observed("running") == 1
        harness.link.write(Register.CONTROL, [Control.CLOCK_ENABLE])
        assert board.observed("pulses") > pulses
    harness.await_rest(1e-3)
    counters = harness.counters()
    assert (counters.operations, counters.mismatches) == (64 * epochs, 0)
    assert board.observed("runts") == 0


@scenario
def a_run_refuses_writes_and_hides_the_counters(board):
    harness, link = board.harness, board.harness.link
    load_epoch(harness, board.core, "encrypt", 64)
    harness.start("encrypt", 64, epochs := epochs_lasting(board, 50e-6))
    # Held in mid-run, so that no number of frames can outlast it.
    harness.set_clock_running(False)
    assert link.read(Register.STATUS, 12) == [Status.BUSY] + [0] * 11
    assert harness.result(8) == bytes(8)
    harness.write(Offset.OPERANDS, [0])
    harness.write(Offset.EXPECTED, [0])
    link.write(Window.BOARD, [20_000])
    link.write(Register.EPOCH_OPERATIONS, [1, 1, command_word("decrypt")])
    link.write(Register.CONTROL, [Control.CLOCK_ENABLE])
    with pytest.raises(RigError, match="refused a write"):
        harness.await_rest(1e-3)
    assert link.read(Register.MISMATCHES, 4) == [0, epochs, 1, 64 * epochs]
    assert link.read(Window.BOARD) == [board.period_ps]


@scenario
def a_board_reset_stops_the_run_and_is_reported(board):
    load_epoch(board.harness, board.core, "encrypt", 64)
    board.harness.start("encrypt", 64, 10**6)
    board.reset()
    with pytest.raises(RigError, match="the board was reset"):
        board.harness.await_rest(1e-3)
    assert board.observed("running") == 0
    assert run(board.connect(), "encrypt", 64, 1).mismatches == 0


@scenario
def a_repeated_write_is_acknowledged_but_done_once(board):
    load_epoch(board.harness, board.core, "encrypt", 1)
    runs = board.observed("runs")
    header = frames.header(100, True, Register.EPOCH_OPERATIONS, 3)
    for _ in range(2):
        board.write(frames.encode([header, 1, 1, command_word("encrypt")]))
        assert frames.decode(board.read(100)) == [[header]]
    assert board.observed("runs") == runs + 1


@scenario
def a_bad_frame_is_ignored_and_the_next_is_served(board):
    link, sound = board.harness.link, session_write(0x7D7E)
    session = link.read(Register.SESSION)
    bad = {
        "junk": b"\x00\xff\x7d\x7d\x55\x7d",
        "half": sound[:7],
        "wrong CRC": sound[:-2] + bytes([sound[-2] ^ 1]) + frames.FLAG,
        "aborted": sound[:-1] + b"\x7d\x7e",
        "shorter than its header says": session_write(1, count=2),
        "longer than its header says": session_write(1, 2),
        "long enough to wrap a count of bytes": session_write(*[1] * 33),
    }
    for name, stream in bad.items():
        board.write(stream)
        assert board.read(1) == b"", name
        assert link.read(Register.SESSION) == session, name
    for bits in (0.2, 25):  # a spike and a break
        board.hold_line_low(bits)
        assert link.read(Register.SESSION) == session
    assert link.retries == 0
    board.write(sound)
    assert len(frames.decode(board.read(100))) == 1
    assert link.read(Register.SESSION) == [0x7D7E]
