"""Reading the user's files, and replacing several of them at once."""

from __future__ import annotations

import os
import shutil
import signal
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from golden_guard.errors import Stop
from golden_guard.findings import Kind, Place

_PACKAGE = Path(__file__).parent
# c/ and scenes/ stand beside the package in a checkout, and inside it in a wheel.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

GENERATED_MARK = "Written by `golden-guard update`"


def shown(path: Path) -> str:
    """A path as the user would type it from the working folder."""
    return relative(path, Path.cwd())


def relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def beside(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        place = Place(shown(path), line)
        raise Stop(place.finding("this is not UTF-8 text.", "Save the file as UTF-8.")) from None
    except OSError as error:
        raise Stop(Place(shown(path)).finding(f"cannot be read: {error.strerror}.")) from None


def normalised(data: bytes) -> bytes:
    """Text with its line ends as LF. As for git, a NUL byte marks a file as not text."""
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def holds(path: Path, text: str) -> bool:
    return path.is_file() and normalised(path.read_bytes()) == text.encode()


def write_together(texts: Mapping[Path, str | bytes]) -> None:
    """Replaces all the files, in order, or leaves all of them as they were."""
    with ExitStack() as cleanup:
        staged: dict[Path, Path] = {}
        try:
            for path, text in texts.items():
                target = path.resolve()
                staged[target] = _stage(target, text, cleanup)
            with _uninterrupted():
                _swap_in(staged)
        except OSError as error:
            culprit = Path(error.filename2 or target)
            raise Stop(
                Place(shown(culprit)).finding(
                    f"cannot be written: {error.strerror}.",
                    "No file was changed.",
                    Kind.COULD_NOT_CHECK,
                )
            ) from None


def _stage(target: Path, text: str | bytes, cleanup: ExitStack) -> Path:
    """A folder on the target's file system, holding its `new` content and its `old`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = tempfile.TemporaryDirectory(prefix=".golden-guard-", dir=target.parent)
    folder = Path(cleanup.enter_context(scratch))
    with open(folder / "new", "wb") as new:
        new.write(text.encode() if isinstance(text, str) else text)
        new.flush()
        os.fsync(new.fileno())
    if target.exists():
        shutil.copy2(target, folder / "old")
        shutil.copymode(target, folder / "new")
    return folder


def _swap_in(staged: Mapping[Path, Path]) -> None:
    with ExitStack() as undo:
        for target, folder in staged.items():
            os.replace(folder / "new", target)
            if (folder / "old").exists():
                undo.callback(os.replace, folder / "old", target)
            else:
                undo.callback(target.unlink)
        undo.pop_all()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C and SIGTERM until the block is over."""
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, _frame: held.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for caught in held:
            signal.raise_signal(caught)
