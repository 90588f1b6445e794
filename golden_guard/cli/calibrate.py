from __future__ import annotations

from pathlib import Path

import click

from golden_guard.analysis import interpreters
from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command()
@options.paths
@options.compilers
@options.result_files
@concluded
def calibrate(paths: list[Path], compilers: list[str]) -> Result:
    """Measure the rounding noise and the mutants' effects, and suggest a tolerance."""
    configs = find_configs(paths)
    with interpreters.of_the_first(configs) as early:
        from golden_guard.commands.calibrate import calibrate as operation

        return operation(configs, compilers, early)
