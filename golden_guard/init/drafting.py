"""From two functions to a draft: readings of the pair are proposed and run, and one is kept."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_functions import CFunction
from golden_guard.init import (
    agreement,
    building,
    fitting,
    frames,
    probing,
    python_call,
    stated_range,
)
from golden_guard.init.c_runner import CRunner
from golden_guard.init.c_values import CValues
from golden_guard.init.call import CallWriter
from golden_guard.init.draft import Draft
from golden_guard.init.inputs import Reader
from golden_guard.init.lengths import longest_tried
from golden_guard.init.measuring import Measurer
from golden_guard.init.observing import Observed, Observer
from golden_guard.init.outputs import OutputReader, counts_of
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.python_signature import PythonSignature
from golden_guard.init.roles import Role, Signature
from golden_guard.init.settings import Settings
from golden_guard.init.shapes import LENGTHS, Layout, Shaper
from golden_guard.init.survey import Survey
from golden_guard.init.trial import Bench
from golden_guard.init.wiring import DraftInputs, DraftOutputs
from golden_guard.support import scratch, words
from golden_guard.support.files import relative

_MOST_READINGS = 24  # of the inputs, at one length
_MOST_BUILT = 8  # whole drafts that are compiled and run
_CONVINCING = 0.9  # an agreement after which no other reading is tried


@dataclass
class Attempt:
    layout: Layout
    inputs: DraftInputs
    outputs: DraftOutputs
    seen: Observed
    agreement: float | None = None  # None if the whole draft did not run

    @property
    def fits(self) -> bool:
        return bool(self.seen.runner and self.outputs.through) and not self.outputs.conflicts

    @property
    def runs(self) -> bool:
        return self.fits and self.agreement is not None

    @property
    def rank(self) -> tuple[bool, bool, int, bool]:
        """Agreement counts in quarters, so that chance does not displace a likelier reading."""
        quarters = int(4 * (self.agreement or 0) + 0.4)
        return (
            bool(self.seen.runner),
            self.fits or quarters > 2,
            quarters,
            self.agreement is not None,
        )


def draft(python: PythonFunction, c: CFunction, survey: Survey, bench: Bench) -> Draft:
    with scratch.folder() as folder:
        drafter = Drafter(python, c, survey, bench, folder)
        return drafter.finished(drafter.best())


class Drafter:
    def __init__(
        self, python: PythonFunction, c: CFunction, survey: Survey, bench: Bench, folder: Path
    ) -> None:
        """Whatever is built is written to `folder`."""
        self._bench, self._survey, self._built = bench, survey, 0
        self._function = python
        self._python = PythonSignature(python, survey.own(".py"))
        self._signature = signature = Signature(c, self._python, survey)
        self._c = CValues(signature, survey)
        self._settings = settings = Settings(signature, self._python, self._c)
        self._load_failure = bench.failure_to_load(python.target)
        self._bare = building.bare_draft(python, signature.functions, settings.headers, survey)
        if any(constant.is_an_option for constant in settings.fixed.values()):
            build = self._bare.build.including(["<sdkconfig.h>"])
            without = list(dict.fromkeys([*build.without, "sdkconfig.h"]))
            self._bare = replace(self._bare, build=replace(build, without=without))
        self._runner = CRunner(self._bare, bench, survey, folder)
        self._observer = Observer(self._bare, bench)
        self._reader = Reader(signature, self._python, settings)
        self._measurer, self._shaper = self._measuring()
        building.narrow_to_the_target(signature, self._runner)

    def _measuring(self) -> tuple[Measurer, Shaper]:
        """A C that leaves its own arrays at every length has a bug, and is still measured."""
        for checks_bounds in (True, False):
            self._runner.checks_bounds = checks_bounds
            measurer = Measurer(self._signature, self._settings, self._runner)
            shaper = Shaper(self._signature, self._python, self._settings, self._c, measurer)
            if (lengths := shaper.accepted_lengths()) is not None or self._runner.obstacle:
                break
        shaper.direct(lengths)
        return measurer, shaper

    def best(self) -> Attempt:
        """Return the best attempt at the first length at which the reference gives anything."""
        attempts: list[Attempt] = []
        for readings in self._readings():
            for layout, found in readings:
                # A shorter input would hide a C that stops short, however well the two agreed.
                if any(each.fits and each.layout.total != layout.total for each in attempts):
                    continue
                for attempt in self._attempts(layout, found):
                    # Rows that only a less likely layout has are no frames, unless they agree.
                    is_doubtful = attempt.inputs.framing and (attempt.agreement or 0) < _CONVINCING
                    if is_doubtful and any(e.runs and not e.inputs.framing for e in attempts):
                        continue
                    # One frame may well agree where a clip does not, as it cannot show the hop.
                    clips = [each for each in attempts if each.runs and each.inputs.framing]
                    if clips and not attempt.inputs.framing:
                        return max(clips, key=lambda clip: clip.rank)
                    attempts.append(attempt)
                    if attempt.runs and (attempt.agreement or 0) >= _CONVINCING:
                        return attempt
            if any(attempt.seen.runner for attempt in attempts):
                break
        return max(attempts, key=lambda attempt: attempt.rank)

    def _readings(self) -> Iterator[list[tuple[Layout, DraftInputs]]]:
        """Yield the readings of the inputs for each length, first for those that the C takes."""
        seen, refused = list[DraftInputs](), []
        for wanted in self._shaper.lengths_to_try():
            length = self._shaper.room(next(self._shaper.layouts(wanted)), wanted)
            layouts = list(self._shaper.layouts(length))
            for must_rise in (False, True):
                every = (
                    (x, f) for x in layouts for f in self._reader.candidates(x, length, must_rise)
                )
                readings = [each for each in islice(every, _MOST_READINGS) if each[1] not in seen]
                seen += (found.copy() for _, found in readings)
                if self._shaper.is_refused(layouts[0]):
                    refused.append(readings)
                else:
                    yield readings
        yield from refused

    def _attempts(self, layout: Layout, found: DraftInputs) -> Iterator[Attempt]:
        """Yield the attempts with each reading of the outputs, and first any for a clip."""
        seen = Observed(None, []) if self._load_failure else self._observer.observed(found)
        plain = list(self._with_outputs(layout, found, seen))
        if not self._load_failure and (clip := self._clip(found, plain[0])):
            observed = self._observer.observed(clip)
            for attempt in self._with_outputs(layout, clip, observed) if observed.runner else ():
                yield self._tried(attempt)
                if attempt.agreement is None and clip.headers:
                    yield self._tried(replace(attempt, inputs=frames.with_numbers(clip, self._c)))
        yield from map(self._tried, plain)

    def _with_outputs(
        self, layout: Layout, found: DraftInputs, seen: Observed
    ) -> Iterator[Attempt]:
        runner, observations = seen
        probe = probing.Probe(runner).results_at if runner else None
        extents = self._measurer.at(found.lengths)
        reader = OutputReader(self._signature, found, observations, extents, probe)
        if runner:
            readings = reader.candidates(self._python.parts, runner.gives_only_numbers)
            yield from (Attempt(layout, found, outputs, seen) for outputs in readings)
        else:
            yield Attempt(layout, found, reader.by_the_c_alone(), seen)

    def _tried(self, attempt: Attempt) -> Attempt:
        if attempt.seen.runner and attempt.outputs.through and self._built < _MOST_BUILT:
            found = self._draft(attempt)
            fitting.widen(found, attempt.seen.runner)
            if not any(MARK in line for line in found.call):
                self._built += 1
                attempt.agreement = agreement.measured(found, self._bench, self._runner)
        return attempt

    def _clip(self, found: DraftInputs, plain: Attempt) -> DraftInputs | None:
        """Return the inputs for a clip, if the reference gives the C's values frame by frame."""
        first = next(iter(found.signal.shape), MARK)
        frame = first if isinstance(first, int) else None
        is_open = any(MARK in (entry.keys["dtype"], *entry.shape) for entry in found.entries)
        is_settled = not frame and plain.seen.runner and not plain.outputs.conflicts
        is_settled = is_settled and not plain.outputs.in_c
        if is_open or first == MARK or found.per_sample or is_settled or plain.outputs.count:
            return None
        counts = counts_of(self._signature, self._measurer.at(found.lengths))
        if not (counts and all(counts.values())):
            return None
        size, free = self._signature.free_size if frame else first, found.copy()
        for entry in (entry for entry in free.entries if entry.shape[:1] == [first]):
            entry.keys["shape"] = [size, *entry.shape[1:]]
        free.sizes.setdefault(size, frame or 0)
        runner = self._observer.runner(free, free.sizes)
        if not runner:
            return None
        probe = probing.Probe(runner)
        stated = [*self._python.lengths, *self._c.lengths]
        results = plain.seen.observations[0].results.values() if plain.seen.runner else ()
        is_one_block = (
            results and not plain.outputs.conflicts and all(1 not in r.shape for r in results)
        )
        for widths in frames.widths(counts):
            steps = frames.steps(
                lambda n, w=widths: frames.counted(probe.results_at({**free.sizes, size: n}), w),  # type: ignore[misc]
                frame,
                stated,
                free.sizes[size],
            )
            if steps and not (steps.is_assumed and is_one_block):
                if not frame and self._gives_more(found, steps.clip):
                    return None
                return frames.framed(found, steps, frame, self._python, self._c)
        return None

    def _gives_more(self, found: DraftInputs, clip: int) -> bool:
        """Tell whether the C writes more for a whole clip, as it finds the frames itself."""
        size = found.signal.shape[0]
        longer = {slot.name: clip for slot, code in found.values.items() if code == size}
        usual, whole = (self._measurer.at(found.lengths | more) for more in ({}, longer))
        return bool(usual and whole) and counts_of(self._signature, usual) != counts_of(
            self._signature, whole
        )

    def _draft(self, attempt: Attempt) -> Draft:
        found, outputs = attempt.inputs, attempt.outputs
        headers = [relative(path, self._survey.folder) for path in found.headers]
        has_vectors = any(slot.parameter.container == "vector" for slot in self._signature.slots)
        return replace(
            self._observer.draft(found),
            build=replace(self._bare.build.including(headers), has_vectors=has_vectors),
            outputs=outputs.entries,
            call=CallWriter(self._signature, found, outputs, self._runner.is_cxx).lines(),
            reference_call=python_call.statements(found, outputs),
        )

    def _again(self, attempt: Attempt, found: DraftInputs) -> Attempt:
        """Return the attempt for changed inputs, with the same match of the outputs."""
        others = list(self._with_outputs(attempt.layout, found, self._observer.observed(found)))
        same = (other for other in others if other.outputs.codes == attempt.outputs.codes)
        return replace(next(same, others[0]), agreement=attempt.agreement)

    def _long_enough(self, attempt: Attempt) -> Attempt:
        """Return the attempt at a longer length, if its results are too short to test here."""
        found = attempt.inputs
        lengths = (self._shaper.room(attempt.layout, length) for length in LENGTHS)
        sizes = attempt.seen.runner and probing.longer_sizes(
            attempt.seen.observations, lengths, lambda sizes: self._observer.at(found, sizes)[1]
        )
        if not sizes:
            return attempt
        own = {slot.name: sizes[code] for slot, code in found.values.items() if code in sizes}
        longer = self._again(
            attempt, replace(found.copy(), sizes=sizes, lengths=found.lengths | own)
        )
        # A C that writes no more than before has no room. Any other conflict may be its bug.
        was, now = (self._measurer.at(each.inputs.lengths) for each in (attempt, longer))
        is_full = (
            was
            and now
            and any(was.written.get(s) == now.written.get(s) for s in longer.outputs.conflicts)
        )
        return longer if longer.seen.runner and not is_full else attempt

    def _in_halves(self, attempt: Attempt) -> Attempt:
        """Return the attempt with two blocks, if both sides keep a state from one to the next."""
        found, outputs = attempt.inputs, attempt.outputs
        ports, name = [*found.entries, *outputs.entries], found.signal.name
        is_by_block = all(port.shape == list(found.sizes) for port in ports) and len(ports) == 2
        is_by_block &= list(outputs.codes.values()) == ["@"] and not found.per_sample
        is_by_block &= not any(
            slot.parameter.container or slot.within for slot in self._signature.main_slots
        )
        is_stateful = self._python.owner and self._signature.has_state
        if not (is_by_block and is_stateful and found.expression.startswith(python_call.INSTANCE)):
            return attempt
        blocks = f"for {name} in np.array_split({name}, min(2, len({name})))"
        expression = f"np.concatenate([{found.expression} {blocks}])"
        halves = replace(attempt, inputs=replace(found, in_halves=True, expression=expression))
        halves.agreement = agreement.measured(self._draft(halves), self._bench, self._runner)
        return attempt if halves.agreement is None else halves

    def finished(self, attempt: Attempt) -> Draft:
        attempt = self._long_enough(attempt)
        if attempt.outputs.needs_fixed_sizes and attempt.inputs.sizes:
            attempt = self._again(attempt, attempt.inputs.copy().fix_sizes())
        attempt = self._in_halves(attempt)
        found = self._draft(attempt)
        wanted = longest_tried(max(found.sizes.values(), default=0))
        room = self._shaper.room(attempt.layout, wanted)
        found.most_samples = room if room < wanted else LENGTHS[-1]
        function = self._signature.function
        stated_range.state(
            found, self._function, [function, self._signature.life.declaration(function)]
        )
        if attempt.seen.runner:
            fitting.fit(found, attempt.seen.runner, self._bench)
        else:
            self._finish_without_results(found)
        self._add_warnings(found, attempt)
        building.list_the_target(found, function, self._runner)
        return found

    def _add_warnings(self, found: Draft, attempt: Attempt) -> None:
        outputs, framing = attempt.outputs, attempt.inputs.framing
        extents = self._measurer.at(attempt.inputs.lengths)
        changed = extents.changed_fields if extents else ()
        for slot in (*self._signature.having(Role.IN_PLACE), *changed):
            entry = attempt.inputs.entry(slot)
            if entry and slot not in outputs.through.keys() - outputs.left_in_input:
                entry.state("scratch", True, "the C overwrites it")
        for slot, why in outputs.conflicts.items():
            # A loop's bound may be a bug, which `run` will show; a declared length is none.
            if None not in slot.parameter.axes:
                comment = f"{why}. Are an input's axes the other way round?"
                outputs.through[slot].state("shape", [MARK], comment)
            else:
                found.notes.append(f"For {slot.label}, {why}. Check the inputs' shapes and order.")
        if names := self._settings.by_order:
            found.notes.append(
                f"Only their order matches {words.listed(names)} to the reference's: check it."
            )
        found.notes += [
            *self._settings.notes,
            *outputs.notes,
            *([framing.note] if framing and framing.note else []),
        ]
        if attempt.agreement is None and (obstacle := self._runner.obstacle):
            error = next((line for line in obstacle.detail.splitlines() if "error" in line), "")
            found.notes.append(
                f"The call was not tried, as {obstacle.message} {words.one_line(error)}".strip()
            )
            found.notes += filter(None, [obstacle.hint])

    def _finish_without_results(self, found: Draft) -> None:
        fitting.give_tolerances(found.outputs, rounds_floats=False)
        if self._load_failure:
            found.notes.append(words.one_line(self._load_failure))
            found.notes.append(
                "Once it loads, delete the config and its scenes, and run `init` again."
            )
        elif failure := self._observer.first_failure:
            found.notes.append(
                f"No call that was tried gave a result. At the first, {words.one_line(failure)}"
            )
            found.notes.append("Check the inputs' shapes, or write the call in `reference.call`.")
            for entry in found.outputs:
                entry.state("shape", [MARK], "as the reference returns it, once a call works")
        else:
            found.notes.append("The reference was not run, so check the outputs against it.")
            return
        for entry in (entry for entry in found.inputs if entry.shape and "default" in entry.keys):
            entry.state("default", MARK, "its values as a list, or {file: ...}")
