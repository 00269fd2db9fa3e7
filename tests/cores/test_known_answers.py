import pytest

import rig
from rig._ciphers.kinds import Aead, blocks
from rig._ciphers.registry import algorithms
from rig._ciphers.vectors import built_in, read_vectors
from tests import needs

CORES = rig.cores()
AEADS = [a for a in algorithms().values() if isinstance(a, Aead)]


def vector_file(algorithm):
    return needs.shared(f"ciphers/vectors/{algorithm}.json")


@pytest.mark.parametrize("cipher", AEADS, ids=lambda cipher: cipher.name)
def test_an_aead_model_gives_every_known_answer(cipher):
    vectors = read_vectors(vector_file(cipher.name), [cipher]).vectors + built_in(cipher).vectors
    for vector in vectors:
        for direction, given, due in (("encrypt", "pt", "ct"), ("decrypt", "ct", "pt")):
            state = cipher.begin(vector["key"], vector["nonce"])
            for block in cipher.ad_blocks(vector["ad"]):
                state.absorb(block)
            crypt = getattr(state, direction)
            assert b"".join(map(crypt, blocks(vector[given], cipher.block_bytes))) == vector[due]
            assert state.tag() == vector["tag"]


@pytest.mark.parametrize("core", CORES, ids=lambda core: core.name)
def test_a_kernel_gives_the_built_in_answers(core):
    outcome = rig.verify(core.name)
    assert outcome.failures == ()
    assert outcome.vectors >= 2


@pytest.mark.slow
@pytest.mark.parametrize("core", CORES, ids=lambda core: core.name)
def test_a_kernel_gives_every_known_answer_through_the_uart(core):
    outcome = rig.verify(core.name, vectors=vector_file(core.algorithm))
    assert outcome.failures == ()
    assert outcome.vectors >= 64
    assert {"encrypt", "decrypt"} <= set(outcome.checks)
    assert ("changed tag" in outcome.checks) == ("empty" in core.modes)
