"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO
from uuid import uuid4

from rig._base.errors import RigError, UsageError

_WRONG_PATH = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)


def check_writable(path: Path) -> None:
    """Refuse a path before long work that would be lost on it."""
    with _naming(path):
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder, so add a file's name")
        if path.is_file() or not path.exists():
            TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose text takes the place of `path` if the block ends without error."""
    with _naming(path):
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, never replaced.
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
        else:
            with _draft_of(Path(os.path.realpath(path))) as stream:
                yield stream


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = UsageError if isinstance(error, _WRONG_PATH) else RigError
        raise kind(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def _draft_of(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".rig-{uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
