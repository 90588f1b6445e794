"""Runs the calls that `init` tries, with the build that the config will have."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.init.draft import Draft, Entry, SceneSet
from golden_guard.init.survey import Survey
from golden_guard.init.trial import Bench
from golden_guard.init.wiring import COUNT
from golden_guard.native import probe, toolchain
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.probe import Buffer, Probe, Run
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding

_UNDEFINED = re.compile(r"undefined (?:reference to|symbol:) \W?(\w+)")


class CRunner:
    def __init__(self, draft: Draft, bench: Bench, survey: Survey, folder: Path) -> None:
        """`draft` gives the reference and the build. All is written to `folder`."""
        self.draft, self._bench, self._survey, self._folder = draft, bench, survey, folder
        self.is_cxx, self.checks_bounds = draft.build.is_cxx, True
        self.obstacle: Finding | None = None  # why the last call that did not build did not
        self._sides: dict[tuple[str, ...], CSide] = {}
        self._probes: dict[tuple[bool, tuple[str, ...]], Probe] = {}
        self._unbuilt: set[str] = set()
        self._last: tuple[CSide, str] | None = None  # the latest call that was built

    def run(
        self,
        call: str,
        buffers: Sequence[Buffer],
        sizes: Mapping[str, int],
        more: Sequence[str] = (),
    ) -> Run | None:
        """Return None if the call does not build, or crashes. `more` are further headers."""
        body = probe.body_of(call, buffers, sizes, COUNT)
        if body in self._unbuilt:
            return None
        try:
            c = self._c_side(body, more)
            key = (self.checks_bounds, tuple(c.spec.headers))
            if key not in self._probes:
                self._probes[key] = self._probe(c, toolchain.chosen(())[0], self.checks_bounds)
            run = self._probes[key].run(body, buffers, sizes)
        except FindingsError as error:
            if isinstance(error, BuildError) and self._adds_sources(error.printed):
                return self.run(call, buffers, sizes, more)
            self.obstacle = error.findings[0]
            self._unbuilt.add(body)
            return None
        self._last = (c, body)
        return run

    @property
    def target(self) -> str | None:
        """The toolchain for the processor that the project's own build is for."""
        build = self._last[0].build if self._last else None
        return build.machine.toolchain if build else None

    def obstacle_on(self, target: str) -> Finding | None:
        """Return why the latest call does not compile with another toolchain, if it does not."""
        try:
            if self._last:
                self._probe(self._last[0], target, checks_bounds=False).compiled(self._last[1])
        except FindingsError as error:
            return error.findings[0]
        return None

    def _adds_sources(self, printed: str) -> bool:
        """Give the draft the project's files that the linker lacked. Tell whether there are any."""
        build, undefined = self.draft.build, dict.fromkeys(_UNDEFINED.findall(printed))
        completed = build if build.project else self._survey.completed(build, undefined)
        if completed == build:
            return False
        self.draft.build, self._sides, self._probes = completed, {}, {}
        return True

    def _c_side(self, body: str, more: Sequence[str]) -> CSide:
        build = self.draft.build.including(more)
        if tuple(build.headers) not in self._sides:
            given, output = (Entry(name, {"dtype": "int8"}) for name in ("any_input", "any_output"))
            # The project's build finds its sources from a call, and so from a whole twin.
            twin = replace(
                self.draft,
                build=build,
                inputs=[given],
                outputs=[output],
                sets=[SceneSet("edges", given.name)],
                call=probe.as_a_call(body).splitlines(),
                reference_call=[f"{output.name} = {given.name}"],
            )
            self._sides[tuple(build.headers)] = self._bench.c_side(twin)
        return self._sides[tuple(build.headers)]

    def _probe(self, c: CSide, name: str, checks_bounds: bool) -> Probe:
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        return Probe(c, toolchain.find(name, {}, c.folder), folder, checks_bounds)
