"""Reads and writes of the harness's registers over a serial port, retried until they are sound."""

from collections.abc import Sequence
from typing import Protocol

from rig._base.errors import RigError
from rig._harness import frames

ATTEMPTS = 8
_MOST_JUNK_BYTES = 1024


class Port(Protocol):
    """The part of a pyserial port that the link uses. It needs a read timeout."""

    def write(self, data: bytes, /) -> int | None: ...

    def read(self, size: int, /) -> bytes: ...

    def reset_input_buffer(self) -> None: ...


class LinkError(RigError):
    """The harness could not be reached."""


class Link:
    def __init__(self, port: Port) -> None:
        self._port = port
        self._sequence = 0
        self._in_step = False
        self.retries = 0

    def read(self, address: int, count: int = 1) -> list[int]:
        words: list[int] = []
        for start in range(0, count, frames.MOST_WORDS):
            words += self._exchange(address + start, min(frames.MOST_WORDS, count - start), [])
        return words

    def write(self, address: int, words: Sequence[int]) -> None:
        # The harness drops a write that repeats its last sequence number, so learn that first.
        if not self._in_step:
            self.read(0)
        for start in range(0, len(words), frames.MOST_WORDS):
            burst = words[start : start + frames.MOST_WORDS]
            self._exchange(address + start, len(burst), burst)

    def _exchange(self, address: int, count: int, payload: Sequence[int]) -> list[int]:
        self._sequence = self._sequence % (frames.SEQUENCE_NUMBERS - 1) + 1
        self._in_step = False
        header = frames.header(self._sequence, bool(payload), address, count)
        request = frames.encode([header, *payload])
        heard = 0
        try:
            for attempt in range(ATTEMPTS):
                self.retries += attempt > 0
                self._port.reset_input_buffer()
                self._port.write(request)
                reply, received = self._await_reply(header, 0 if payload else count)
                if reply is not None:
                    self._in_step = True
                    return reply
                heard += received
        except OSError as error:
            raise LinkError(f"the serial port failed: {error}. Check the cable.") from error
        cause = (
            f"{heard} bytes came back, but no sound reply. Check the cable and the baud rate"
            if heard
            else "nothing came back. Check that the board is powered and loaded"
        )
        raise LinkError(
            f"no answer from the harness at address {address:#x} in {ATTEMPTS} tries: {cause}."
        )

    def _await_reply(self, header: int, count: int) -> tuple[list[int] | None, int]:
        """The reply's words, if it came, and the number of bytes received."""
        stream = b""
        shortest = frames.shortest_length(1 + count)
        while len(stream) < _MOST_JUNK_BYTES:
            wanted = max(shortest - len(stream), 1)
            chunk = self._port.read(wanted)
            stream += chunk
            for echoed, *words in frames.decode(stream) if frames.FLAG in chunk else []:
                if echoed == header and len(words) == count:
                    return words, len(stream)
            if len(chunk) < wanted:
                break
        return None, len(stream)
