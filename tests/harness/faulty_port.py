"""A serial port with a bad cable."""

import random

FAULTS = ("drop", "flip", "duplicate", "delay", "stray", "repeat")
_STRAYS = (0x7E, 0x7D, 0x00, 0xFF)


class FaultyPort:
    """Spoils a share of what passes in each direction, by one of `faults` at a time."""

    def __init__(self, port, faults, *, seed, outward=0.0, inward=0.0):
        self._port = port
        rng = random.Random(seed)
        self._outward, self._inward = _Wire(rng, faults, outward), _Wire(rng, faults, inward)
        self._received = bytearray()

    def write(self, data):
        if sent := self._outward.carry(data):
            self._port.write(sent)
        self._received += self._inward.carry(self._port.read(self._port.in_waiting))
        return len(data)

    def read(self, size):
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def reset_input_buffer(self):
        self._received.clear()


class _Wire:
    """Delayed bytes keep their order, and arrive ahead of the next transfer."""

    def __init__(self, rng, faults, share):
        self._rng, self._faults, self._share = rng, faults, share
        self._late = b""

    def carry(self, data):
        rng, data = self._rng, bytearray(data)
        early, self._late = self._late, b""
        if data and rng.random() < self._share:
            at = rng.randrange(len(data))
            match rng.choice(self._faults):
                case "drop":
                    del data[at]
                case "flip":
                    data[at] ^= 1 << rng.randrange(8)
                case "duplicate":
                    data.insert(at, data[at])
                case "delay":
                    data, self._late = data[:at], bytes(data[at:])
                case "stray":
                    data.insert(at, rng.choice([*_STRAYS, rng.randrange(256)]))
                case "repeat":
                    self._late = bytes(data)
        return early + data
