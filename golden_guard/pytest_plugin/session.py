"""The hooks that are active under --golden-guard."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from golden_guard.api.errors import Error
from golden_guard.cli.outcome import attempt
from golden_guard.commands.run import run
from golden_guard.config.discovery import CONFIG_NAME, configs_below, find_configs
from golden_guard.native.presets import choosing_with
from golden_guard.pytest_plugin.nodes import TwinFile, real_path
from golden_guard.pytest_plugin.results import SharedResults
from golden_guard.results.result import Result
from golden_guard.support import invocation, scratch
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative
from golden_guard.support.words import printable

_FOLDER = "golden_guard_results"  # the key under which a worker is told of it


class Plugin:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._here = config, config.invocation_params.dir
        self._twins: list[Path] = []
        self._notes: list[str] = []
        self._collected: set[Path] = set()
        if not (folder := getattr(config, "workerinput", {}).get(_FOLDER)):
            cleanup = ExitStack()
            config.add_cleanup(cleanup.close)
            folder = cleanup.enter_context(scratch.folder())
        self._results = SharedResults(Path(folder))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_FOLDER] = str(self._results.folder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        try:
            with invocation.started(self._here, None):
                self._twins = [path for path in self._asked_for() if not self._is_ignored(path)]
        except FindingsError as error:
            raise pytest.UsageError(f"--golden-guard: {Error(*error.findings)}") from None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> TwinFile | None:
        if CONFIG_NAME.fullmatch(file_path.name) and real_path(file_path) in self._twins:
            return self._file(file_path, parent)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Add the twins that pytest's own walk has left out, as `testpaths` makes it do."""
        for path in (path for path in self._twins if path not in self._collected):
            items += session.genitems(self._file(path, session))

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, TwinFile):
            self._collected.add(real_path(collector.path))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        of_runs = [note for result in self._results.all() for note in result.notes]
        if notes := dict.fromkeys([*self._notes, *of_runs]):
            terminalreporter.section("golden-guard")
            for note in notes:
                terminalreporter.write_line(printable(note))

    def _file(self, path: Path, parent: pytest.Collector) -> TwinFile:
        config = real_path(path)
        once = partial(self._results.of, str(config), partial(self._run, config))
        nodeid = relative(config, self._config.rootpath.resolve())
        return TwinFile.from_parent(parent, path=path, nodeid=nodeid, run=once)

    def _run(self, config: Path) -> Result:
        compilers = self._config.getoption("golden_guard_cc")
        explain = not self._config.getoption("golden_guard_no_explain")
        with invocation.started(self._here, None):
            found = attempt(lambda: run([config], compilers, explain))
        findings = choosing_with("--golden-guard-cc", found.findings)
        return replace(found, findings=findings, exhibits=())

    def _asked_for(self) -> list[Path]:
        """Without a path, these are the twins that `golden-guard run` takes."""
        if self._config.args_source is not pytest.Config.ArgsSource.ARGS:
            return find_configs([])
        paths = [self._here / argument.partition("::")[0] for argument in self._config.args]
        if held := list(dict.fromkeys(config for path in paths for config in _configs_at(path))):
            return held
        typed = [str(argument) for argument in self._config.invocation_params.args]
        # With the option in the settings, `pytest tests` must not pass without the twins, since
        # many projects run their whole suite so. One who names files wants only those.
        if "--golden-guard" not in typed and not all(path.is_file() for path in paths):
            return find_configs([])
        if any(argument.startswith("--golden-guard") for argument in typed):
            fact = "the paths that were given hold no golden-guard.yaml or NAME.golden-guard.yaml."
            raise pytest.UsageError(f"--golden-guard: {fact} Add the path of one.")
        self._notes.append("No twin was tested, since only test files were named.")
        return []

    def _is_ignored(self, config: Path) -> bool:
        folders = [(self._here / name).resolve() for name in self._config.option.ignore or ()]
        globs = [str(self._here.resolve() / glob) for glob in self._config.option.ignore_glob or ()]
        paths = (config, *config.parents)
        return any(path in folders or any(fnmatch(str(path), g) for g in globs) for path in paths)


def _configs_at(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from configs_below(path.resolve())
    elif CONFIG_NAME.fullmatch(path.name):
        yield real_path(path)
