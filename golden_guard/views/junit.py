"""A result as JUnit XML, for `--junit`: a suite for each build, and a case for each scene."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from golden_guard.results.result import Result, Run
from golden_guard.support.findings import Exit, Finding, Kind
from golden_guard.support.words import printable
from golden_guard.views import analysis_text, grouping, table
from golden_guard.views.lines import columns, more

# Some readers of JUnit insist on a duration, and a result holds none.
_TIME = "0"


def render(result: Result) -> str:
    suites = [*_of_the_vectors(result), *(_of_build(run, result) for run in result.runs)]
    suites += _of_the_measures(result)
    root = _counted("testsuites", "golden-guard", suites)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _of_the_vectors(result: Result) -> Iterator[Element]:
    found: dict[str, list[Finding]] = {fresh.twin: [] for fresh in result.fresh}
    for finding in (f for f in grouping.outside_runs(result) if not f.input):
        found.setdefault(finding.twin or finding.leg or "golden-guard", []).append(finding)
    if found:
        cases = [_case(name, "ready to test", findings) for name, findings in found.items()]
        yield _counted("testsuite", "vectors", cases)


def _of_the_measures(result: Result) -> Iterator[Element]:
    """A case for each finding that has an input, and one for each measure."""
    cases = [
        *(_case(p.twin, f"prove ran on {analysis_text.build(p)}", ()) for p in result.proofs),
        *(
            _case(hunt.twin, f"hunt ran on {analysis_text.build(hunt)}", ())
            for hunt in result.hunts
        ),
        *(_case(each.twin, "calibrate ran", ()) for each in result.calibrations),
    ]
    for number, f in enumerate((f for f in result.findings if f.input), 1):
        is_missed = f.kind is Kind.MISSED_MUTANT
        name = (
            f"{f.file}:{f.line} {analysis_text.change(f)}" if is_missed else f"difference {number}"
        )
        cases.append(_case(f.twin or "", name, [f]))
    if cases:
        yield _counted("testsuite", "strength", cases)


def _of_build(run: Run, result: Result) -> Element:
    name = f"{run.twin} on {run.label}"
    found: dict[str | None, list[Finding]] = {scene.name: [] for scene in run.outcomes}
    for finding in result.findings_of(run):
        found.setdefault(finding.scene, []).append(finding)
    cases = [_case(name, scene or "the whole program", these) for scene, these in found.items()]
    known = {scene.name: scene.known_difference for scene in run.known_differences}
    for scene, case in zip(found, cases, strict=True):
        if scene in known:
            reason = printable(f"known difference: {known[scene]}")
            ElementTree.SubElement(case, "skipped", message=reason)
    for word, exempt in (("skipped", run.skipped), ("unchecked", run.unchecked)):
        for exemption in exempt:
            cases.append(case := _case(name, exemption.name, ()))
            reason = printable(f"{word}: {exemption.because}")
            ElementTree.SubElement(case, "skipped", message=reason)
    return _counted("testsuite", name, cases)


def _case(suite: str, name: str, findings: Sequence[Finding]) -> Element:
    case = Element("testcase", classname=printable(suite), name=printable(name), time=_TIME)
    if findings:
        first = next((f for f in findings if f.kind.exit is Exit.WRONG), findings[0])
        tag = "failure" if first.kind.exit is Exit.WRONG else "error"
        message = printable(f"{first.message} {first.cause}".strip())
        problem = ElementTree.SubElement(case, tag, type=first.kind.value, message=message)
        problem.text = "\n".join(printable(line) for f in findings for line in _lines(f) if line)
        case.attrib |= {"file": printable(first.file)} if first.file else {}
        case.attrib |= {"line": str(first.line)} if first.line else {}
    return case


def _lines(finding: Finding) -> Iterator[str]:
    yield f"{finding.file}: {finding.message}" if finding.file else finding.message
    if (finding.toolchain or finding.input) and (values := table.worst_values(finding.values)):
        yield from columns([table.headings(finding), *map(table.cells, values)])
        yield from more(finding.failed - len(values))
    yield from finding.detail.splitlines()
    yield from finding.input.splitlines()
    yield finding.hint
    yield finding.reproduce and f"To reproduce: {finding.reproduce}"


def _counted(tag: str, name: str, children: Sequence[Element]) -> Element:
    element = Element(tag, name=printable(name), time=_TIME)
    element.extend(children)
    for count, counted in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(count, str(sum(1 for _ in element.iter(counted))))
    return element
