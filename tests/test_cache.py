import pytest

from rig._base.cache import cached, digest


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RIG_HOME", str(tmp_path))


def test_an_entry_is_made_once():
    assert cached("kind", "key", lambda: b"first") == b"first"
    assert cached("kind", "key", lambda: b"second") == b"first"
    assert cached("kind", "other", lambda: b"third") == b"third"


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-5], lambda b: b[:14] + bytes([b[14] ^ 1]) + b[15:]]
)
def test_a_damaged_entry_is_made_again(tmp_path, damage):
    cached("kind", "key", lambda: bytes(range(200)))
    (entry,) = (tmp_path / "cache" / "kind").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cached("kind", "key", lambda: b"again") == b"again"


def test_the_boundaries_between_parts_count():
    assert digest("ab", "c") != digest("a", "bc")
