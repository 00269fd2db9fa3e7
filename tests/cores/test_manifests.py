import pytest

from rig._base.errors import UsageError
from rig._cores.catalogue import find_core

MANIFEST = """\
algorithm = "morus640-v1"
interface = "aead"
top = "mine"
sources = ["mine.v"]
"""


def core_from(tmp_path, content):
    folder = tmp_path / "my core"
    folder.mkdir()
    (folder / "core.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return find_core(str(folder))


def test_an_unknown_core_suggests_the_nearest():
    with pytest.raises(UsageError, match="'Morus-unroled5': did you mean 'morus-unrolled5'"):
        find_core("Morus-unroled5")


@pytest.mark.parametrize(
    "content", [MANIFEST, MANIFEST.encode("utf-8-sig"), MANIFEST.replace("\n", "\r\n")]
)
def test_a_folder_is_a_core_named_after_it(tmp_path, content):
    core = core_from(tmp_path, content)
    assert (core.name, core.top, core.modes) == ("my core", "mine", ("encrypt", "decrypt", "empty"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MANIFEST.replace('"mine"', '"mine; exec x"'), "'top'"),
        (MANIFEST.replace("morus640-v1", "morus640"), "did you mean 'morus640-v1'"),
        (MANIFEST.replace("aead", "block"), "does not fit"),
        (MANIFEST.replace("sources", "source"), "'sources': Field required"),
        (MANIFEST.replace('["mine.v"]', '["a/x.v", "b/x.v"]'), "same file name"),
        (MANIFEST + "[parameters]\nN = 'two'", "parameters.N"),
        (MANIFEST + "top = mine\n", "not valid TOML.*line 5"),
        (MANIFEST.encode() + b"# \xe9", "not UTF-8"),
    ],
)
def test_a_wrong_manifest_is_explained(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        core_from(tmp_path, content)
