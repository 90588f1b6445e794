"""The two processes in which an analysis runs a twin's Python. Imports no NumPy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from golden_guard.config.layout import Layout
from golden_guard.reference.launch import Interpreter
from golden_guard.support.errors import FindingsError


class Interpreters:
    """Starts both processes, without waiting for them."""

    def __init__(self, layout: Layout) -> None:
        self.config = layout.config.path
        with ExitStack() as cleanup:
            self.plain = Interpreter(layout.folder, layout.root, layout.python)
            cleanup.enter_context(closing(self.plain))
            self.measuring = cleanup.enter_context(self.plain.another())
            self.plain.start_early()
            if layout.config.get("reference"):
                self.measuring.start_early()
            self.close = cleanup.pop_all().close


@contextmanager
def of_the_first(configs: Sequence[Path]) -> Iterator[Interpreters | None]:
    """Start the first twin's. Import NumPy and pydantic in the block, while they start."""
    with ExitStack() as cleanup:
        early = None
        with suppress(FindingsError):  # The command reports a broken config itself.
            if configs and not (layout := Layout.read(configs[0])).is_imported:
                early = cleanup.enter_context(closing(Interpreters(layout)))
        yield early
