"""Frames and words, on the host's side."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rig._harness import frames, registers

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
awkward = st.lists(st.sampled_from(b"\x7e\x7d\x5e\x5d"), min_size=4, max_size=4).map(int.from_bytes)
word_lists = st.lists(st.integers(0, 2**32 - 1) | awkward, min_size=1, max_size=17)


@seeded
@given(word_lists, word_lists, st.binary(max_size=20))
def test_frames_round_trip_between_junk(first, second, junk):
    stream = junk + frames.encode(first) + junk + frames.encode(second) + junk
    assert frames.decode(stream) == [first, second]


@seeded
@given(word_lists)
def test_a_frame_with_any_byte_lost_or_changed_is_dropped(words):
    frame = frames.encode(words)
    for at, byte in enumerate(frame):
        for instead in (b"", bytes([byte ^ 1 << at % 8])):
            assert frames.decode(frame[:at] + instead + frame[at + 1 :]) == []


@seeded
@given(st.binary(min_size=1, max_size=48))
def test_bytes_round_trip_through_words(value):
    assert registers.from_words(registers.to_words(value), len(value)) == value


def test_the_last_bytes_of_a_value_have_the_lowest_address():
    assert registers.to_words(bytes.fromhex("010203040506")) == [0x03040506, 0x0102]
