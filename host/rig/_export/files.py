"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from rig._base.errors import RigError, UsageError

_WRONG_PATH = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose text takes the place of `path` if the block ends without error."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, never replaced.
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
        else:
            with _draft_of(Path(os.path.realpath(path))) as stream:
                yield stream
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
