"""The other builds of a run, which a fix for one twin on one toolchain must not break."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.native.build import user_files
from golden_guard.native.build.build_errors import BuildError
from golden_guard.native.forkserver import fork_server
from golden_guard.native.forkserver.case_files import CaseFile, CaseLayout
from golden_guard.native.forkserver.fork_server import ForkServer
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import scratch
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import Workers
from golden_guard.vectors.model import FrozenScene


@frozen
class OtherBuild:
    twin: FrozenTwin
    toolchain: Toolchain  # one for this computer
    has_passed: bool

    def passes_with(self, files: Mapping[Path, bytes], workers: Workers) -> bool:
        """Tell whether its scenes pass once these files are changed."""
        own = user_files.gather(self.twin.c.with_relative_paths())[0]
        changed = {path.resolve(): data for path, data in files.items()}
        edits = {path: changed[path.resolve()] for path in own if path.resolve() in changed}
        if not edits:
            return self.has_passed
        vectors = self.twin.vectors
        scenes = [scene for scene in vectors.scenes if not scene.criteria.known_difference]
        with scratch.folder() as folder:
            builder = ServerBuilder(self.twin.c, vectors, self.toolchain, folder, workers)
            try:
                return passes(builder.build(edits), builder.case_layout(0), scenes)
            except BuildError:
                return False


def passes(server: ForkServer, layout: CaseLayout, scenes: Sequence[FrozenScene]) -> bool:
    """Run the scenes as `test` does: also backwards, and with other bytes around the inputs."""
    is_stateful = server.c.spec.stateful
    with CaseFile(layout, scenes) as cases:
        wanted = fork_server.requests(range(len(cases)), is_fresh=is_stateful)
        first = server.run_cases(cases, wanted)
        later = server.run_cases(cases, fork_server.later_passes(cases, is_stateful))
    is_steady = first.results["digest"][later.requests["case"]] == later.results["digest"]
    return bool(np.all(first.excess <= 1) and np.all(later.excess <= 1) and np.all(is_steady))
