"""Runs the calls that `init` tries, with the build that the config will have."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.init.draft import Draft, Entry, SceneSet
from golden_guard.init.trial import Bench
from golden_guard.init.wiring import COUNT
from golden_guard.native import toolchain
from golden_guard.native.probe import Buffer, Probe, Run
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding


class CRunner:
    def __init__(self, draft: Draft, bench: Bench, folder: Path) -> None:
        """`draft` gives the reference and the build. All is written to `folder`."""
        self.draft, self._bench, self._folder = draft, bench, folder
        self.is_cxx, self.checks_bounds = draft.build.is_cxx, True
        self.obstacle: Finding | None = None  # why the last call that did not build did not
        self._probes: dict[tuple[bool, tuple[str, ...]], Probe] = {}
        self._unbuilt: set[str] = set()

    def run(
        self,
        call: str,
        buffers: Sequence[Buffer],
        sizes: Mapping[str, int],
        more: Sequence[str] = (),
    ) -> Run | None:
        """Return None if the call does not build, or crashes. `more` are further headers."""
        if call not in self._unbuilt:
            try:
                return self._probe(call, more).run(call, buffers, sizes, COUNT)
            except FindingsError as error:
                self.obstacle = error.findings[0]
                self._unbuilt.add(call)
        return None

    def _probe(self, call: str, more: Sequence[str]) -> Probe:
        build = self.draft.build.including(more)
        key = (self.checks_bounds, tuple(build.headers))
        if key not in self._probes:
            ports = [Entry(name, {"dtype": "int8"}) for name in ("any_input", "any_output")]
            sets = [SceneSet("edges", ports[0].name)]
            draft = replace(self.draft, build=build, inputs=ports[:1], outputs=ports[1:], sets=sets)
            c = self._bench.c_side(replace(draft, call=[";"]))
            compiler = toolchain.find(toolchain.chosen(())[0], {}, c.folder)
            folder = Path(tempfile.mkdtemp(dir=self._folder))
            self._probes[key] = Probe(c, compiler, folder, self.checks_bounds)
        return self._probes[key]
