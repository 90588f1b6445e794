"""Finds the rows of a CSV file that summarise its samples, and so are none themselves.

No list of labels covers every language, so a row is also judged by how it differs from those
above it, and by whether its numbers are their statistics.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from golden_guard.scenes.recordings import cells
from golden_guard.scenes.recordings.aggregates import STATISTICS, Column, Span, Summary, span_of
from golden_guard.scenes.recordings.dialect import Row, cell_at
from golden_guard.support.frozen import frozen

MAX_FOOTER_ROWS = 16

# How unlikely it must be that a sample has a row's numbers, for the row to be taken for totals.
_CHANCE_IF_UNMARKED = 1e-4
_CHANCE_IF_LABELLED = 0.05

# These also name the levels of a setting, as in a column of "min", "mid" and "max".
_EXTREME_WORDS = {
    "min": r"m[ií]n(imum|imo)?|мин(имум)?|最小[值値]?|최소",
    "max": r"m[aá]x(imum|imo)?|massimo|макс(имум)?|最大[值値]?|최대",
}
_SUMMARY_WORDS = (
    r"(grand |sub-?)?tota(l|ls|le|al|ux)( général| general| geral)?|sum(me|ma|a)?|som(me|ma|a)?"
    r"|(zwischen|gesamt)summe|gesamt(ergebnis)?|ergebnis|razem|celkem|toplam|yhteensä|[Σ∑]"
    r"|mean|average|avg|mittel(wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|średnia"
    r"|median|count|anzahl|rms|variance|std|st(d|\.)? ?dev|standard deviation|(25|50|75)%"
    r"|итого?|всего|сумма|среднее|合[计計]|总计|總計|総計|小[计計]|平均值?|합계|평균"
    rf"|{_EXTREME_WORDS['min']}|{_EXTREME_WORDS['max']}"
)
_SUMMARY_LABEL = re.compile(rf"({_SUMMARY_WORDS})[.:= ]*", re.IGNORECASE)
_SUBTOTAL_LABEL = re.compile(rf".+ ({_SUMMARY_WORDS})|({_SUMMARY_WORDS}) .+", re.IGNORECASE)


@frozen
class Roles:
    """What the columns of a CSV file are for."""

    width: int
    chosen: Sequence[int]
    numeric: Sequence[int]  # others, of times, indices and readings: a label is out of place there

    @classmethod
    def of(
        cls, opening: Sequence[Row], width: int, chosen: Sequence[int], label: int | None
    ) -> Roles:
        others = (column for column in range(width) if column not in (*chosen, label))
        numeric = [n for n in others if _is_numeric([cell_at(row, n) for _, row in opening])]
        return cls(width, sorted(set(chosen)), numeric)

    def summary(self) -> Summary:
        return Summary([n for n in (*self.chosen, *self.numeric) if n < self.width])


@frozen
class Passed:
    """The rows of which only a summary is left."""

    summary: Summary
    before: int  # the index of the row at hand that follows them
    first_line: int  # of the file's data


class DataRows:
    """The rows of a CSV file from the start of its data: those at hand, and those passed."""

    def __init__(self, rows: Sequence[Row], roles: Roles, decimal: str, passed: Passed) -> None:
        self.lines = [line for line, _ in rows]
        columns = range(max([roles.width - 1, *roles.chosen]) + 1)
        self._cells = [[cell_at(row, column) for _, row in rows] for column in columns]
        self._chosen, self._numeric = roles.chosen, roles.numeric
        self._others = [column for column in range(roles.width) if column not in roles.chosen]
        self._decimal, self.passed = decimal, passed
        self._numbers: dict[int, list[float]] = {}
        self._filled: dict[int, set[int]] = {}
        self._counts = {column: Counter(self._cells[column]) for column in self._others}

    def footer_start(self) -> int:
        """Return the index of the first row of totals at the end, or else the number of rows."""
        end = len(self.lines)
        for start in range(max(end - MAX_FOOTER_ROWS, 1), end):
            if self._has_readings(start) and self._is_footer(start):
                return start
        return end

    def needs_quantiles(self) -> bool:
        """Tell whether a footer may have a median or a quartile that the summary does not know."""
        summary, rows = self.passed.summary, range(len(self.lines))
        if summary.is_exact:
            return False

        @cache
        def may_be_quantiles(index: int, *columns: int) -> bool:
            spans = {n: self._span(index, n) for n in columns if self._is_number(index, n)}
            return summary.may_have_quantiles(spans, len(rows))

        def may_be_totals(index: int, body: _Block, columns: Sequence[int]) -> bool:
            return (
                (not self._has_a_time_of_day(index) and may_be_quantiles(index, *columns))
                or self._chance(index, body, columns, STATISTICS) is not None
                or self._is_totals(index, body)
            )

        closing = list(filter(self._has_readings, rows[1:][-MAX_FOOTER_ROWS:]))
        for number, start in enumerate(closing):
            body, rest = _Block(self, range(start)), reversed(closing[number + 1 :])
            may_follow = all(may_be_totals(index, body, self._chosen) for index in rest)
            if may_follow and may_be_totals(start, body, list(summary.columns)):
                return True
        return False

    def closing_spans(self) -> dict[int, list[Span]]:
        """Return, by column, what each number of a footer may have been rounded from."""
        rows = range(len(self.lines))[-MAX_FOOTER_ROWS:]
        return {
            column: [self._span(index, column) for index in rows if self._is_number(index, column)]
            for column in self.passed.summary.columns
        }

    def _span(self, index: int, column: int) -> Span:
        return span_of(self._cells[column][index], self._decimal)

    def may_start_with_totals(self) -> bool:
        """Tell whether the first row is marked, so that only the whole file can tell what it is."""
        labels = self._unique_labels(0).values()
        return self._lacks_a_number(0) or any(map(_SUMMARY_LABEL.fullmatch, labels))

    def starts_with_totals(self) -> bool:
        """Tell whether the first row has no time, and has the sums or means of those below it."""
        if not self._lacks_a_number(0):
            return False
        rows = range(self.footer_start())
        first_sample = next((index for index in rows if not self._lacks_a_number(index)), rows.stop)
        body = _Block(self, rows[first_sample:])
        chance = self._chance(0, body, [*self._chosen, *self._numeric], ("sum", "mean"))
        if chance is not None and chance < _CHANCE_IF_LABELLED:
            return not self._repeats_a_sample(0, body)
        return self._is_sum_or_mean(0, body)

    def subtotals(self) -> list[int]:
        """Return the indices of the labelled rows of totals, wherever they are."""
        labelled = self._labelled_rows()
        blocks, block, previous = {}, range(0), -1
        for index in sorted({index for rows in labelled.values() for index in rows}):
            if index > previous + 1:  # A sum and a mean in a row are about the same block.
                block = range(previous + 1, index)
            blocks[index], previous = block, index

        def is_subtotal(index: int, label: str) -> bool:
            if _SUMMARY_LABEL.fullmatch(label):
                if self._lacks_a_number(index):
                    return True
                if labelled[label] == [0] and (self.passed.before or not self.passed.summary.rows):
                    return not self._is_a_level(0, label, _Block(self, range(1, len(self.lines))))
            return self._is_sum_or_mean(index, _Block(self, blocks[index]))

        # One row that is plainly a sample shows that its label is a label of samples.
        return sorted(
            index
            for label, rows in labelled.items()
            if all(is_subtotal(index, label) for index in rows)
            for index in rows
        )

    def numbers(self, column: int) -> list[float]:
        """Return the numbers of a column, with a NaN for each cell that has none."""
        if column not in self._numbers:
            found = self._cells[column]
            self._numbers[column] = [cells.real(cell, self._decimal) for cell in found]
        return self._numbers[column]

    def _labelled_rows(self) -> dict[str, list[int]]:
        """Return the rows of each label that stands among numbers or speaks of a summary."""
        found = defaultdict(list)
        for column in self._others:
            labels = set(filter(cells.is_label, self._counts[column]))
            if column not in self._numeric:
                labels = set(filter(speaks_of_a_summary, labels))
            elif self._counts[column][""] <= MAX_FOOTER_ROWS:
                labels.add("")  # A subtotal with no label has no time either.
            for index, cell in enumerate(self._cells[column]):
                if cell in labels:
                    found[cell].append(index)
        return found

    def _is_footer(self, start: int) -> bool:
        """Tell whether a row is certain to be totals, and no sample follows it."""
        body = _Block(self, range(start))
        # Notes may follow the totals. They have no numbers, so they are never read as samples.
        rest = [index for index in range(start + 1, len(self.lines)) if self._has_readings(index)]
        # pandas' describe() starts with the count, which says little until the mean follows.
        is_count = self._chance(start, body, self._chosen, ["count"]) is not None
        opens_with_count = is_count and bool(rest) and self._is_sum_or_mean(rest[0], body)
        if not (opens_with_count or self._is_totals(start, body)):
            return False
        return all(
            self._is_totals(index, body)
            or self._chance(index, body, self._chosen, STATISTICS) is not None
            for index in rest
        )

    def _is_totals(self, index: int, body: _Block) -> bool:
        labels = self._unique_labels(index)
        for column, label in labels.items():
            if column in self._numeric:
                return True
            if _SUMMARY_LABEL.fullmatch(label) and not self._is_a_level(index, label, body):
                return True
        if self._is_sum_or_mean(index, body):
            return True
        # A time of day or a running index matches no statistic, and so speaks for a sample.
        if self._has_a_time_of_day(index):
            return False
        columns = [*self._chosen, *self._numeric]
        chance = self._chance(index, body, columns, STATISTICS)
        if chance is None:
            return False
        loses_its_time = self._lacks_a_number(index) and not self._lacks_a_number(body.rows[-1])
        if loses_its_time or self._follows_the_only_gap(body.rows.stop):
            return chance < 1
        if not self._repeats_a_sample(index, body):
            return chance < (_CHANCE_IF_LABELLED if labels else _CHANCE_IF_UNMARKED)
        # The extreme of a single column is always a sample, so only its label tells them apart.
        as_extreme = self._chance(index, body, columns, ("min", "max"))
        return bool(labels) and as_extreme is not None and as_extreme < _CHANCE_IF_LABELLED

    def _is_a_level(self, index: int, label: str, body: _Block) -> bool:
        """Tell whether a row's "min" or "max" is one more value of a column of text."""
        extreme = _extreme_named(label)
        if extreme is None or self._lacks_a_number(index):
            return False
        column = next(counts for counts in self._counts.values() if label in counts)
        summaries = filter(_SUMMARY_LABEL.fullmatch, column)
        if "" in column or not all(map(_extreme_named, summaries)):
            return False
        return self._chance(index, body, self._chosen, [extreme]) is None

    def _is_sum_or_mean(self, index: int, block: _Block) -> bool:
        """Tell whether the chosen cells are sums or means of the block, beyond coincidence."""
        product = 1.0
        for column in self._chosen:
            if self._is_number(index, column):
                if (chance := self._chance(index, block, [column], ("sum", "mean"))) is None:
                    return False
                product *= chance
        if product >= _CHANCE_IF_UNMARKED:
            return False
        return not self._repeats_a_sample(index, block)

    def _chance(
        self, index: int, block: _Block, columns: Sequence[int], statistics: Sequence[str]
    ) -> float | None:
        """Return how likely a coincidence is, if all of a row's numbers are one statistic."""
        filled = list(filter(self._with_numbers(index).__contains__, columns))
        found = []
        for statistic in statistics:
            chances = (
                block.column(column).chance(self._cells[column][index], self._decimal, statistic)
                for column in filled
            )
            matching = [chance or 0.0 for chance in takewhile(lambda c: c is not None, chances)]
            if len(matching) == len(filled):
                found.append(math.prod(matching))
        return min(found, default=None)

    def _unique_labels(self, index: int) -> dict[int, str]:
        """Return, by column, the labels that only this row has."""
        row = {column: self._cells[column][index] for column in self._others}
        return {
            column: cell
            for column, cell in row.items()
            if cells.is_label(cell) and self._counts[column][cell] == 1
        }

    def _is_number(self, index: int, column: int) -> bool:
        return column in self._with_numbers(index)

    def _with_numbers(self, index: int) -> set[int]:
        """Return the columns in which a row has a number."""
        if index not in self._filled:
            found = enumerate(self._cells)
            self._filled[index] = {n for n, column in found if cells.looks_numeric(column[index])}
        return self._filled[index]

    def _has_a_time_of_day(self, index: int) -> bool:
        timed = (self._cells[column][index] for column in self._numeric)
        return any(cells.is_number_or_time(c) and not cells.looks_numeric(c) for c in timed)

    def _has_readings(self, index: int) -> bool:
        return any(self._is_number(index, column) for column in self._chosen)

    def _lacks_a_number(self, index: int) -> bool:
        """Tell whether a row is without the time or the index that nearly all others have."""
        for column in self._numeric:
            cell = self._cells[column][index]
            is_rare = self._counts[column][cell] <= MAX_FOOTER_ROWS
            if not cells.is_number_or_time(cell) and (is_rare or cells.is_label(cell)):
                return True
        return False

    def _follows_the_only_gap(self, index: int) -> bool:
        """Tell whether a blank row or a comment stands before this row, and before no other."""
        lines, passed = self.lines, self.passed
        is_unbroken = lines[index - 1] - passed.first_line == passed.summary.rows + index - 1
        return lines[index] - lines[index - 1] > 1 and is_unbroken

    def _repeats_a_sample(self, index: int, block: _Block) -> bool:
        """Tell whether the readings came before, as a periodic signal's mean and peaks do."""
        columns = [self.numbers(column) for column in self._chosen]
        readings = [found[index] for found in columns]
        if block.has_passed_rows and self.passed.summary.has_row(self._chosen, readings):
            return True
        return any(all(found[row] == found[index] for found in columns) for row in block.rows)


class _Block:
    """The rows that a row of totals would be about. A column is summed when it is first needed."""

    def __init__(self, table: DataRows, rows: range) -> None:
        self._table, self.rows = table, rows
        self.has_passed_rows = rows.start <= table.passed.before <= rows.stop
        self._columns: dict[int, Column] = {}

    def column(self, number: int) -> Column:
        if number not in self._columns:
            values, passed = self._table.numbers(number), self._table.passed
            start, stop = self.rows.start, self.rows.stop
            if self.has_passed_rows:
                above = Column.of(values[start : passed.before])
                found = above.followed_by(passed.summary.columns.get(number, Column()))
                self._columns[number] = found.followed_by(Column.of(values[passed.before : stop]))
            else:
                self._columns[number] = Column.of(values[start:stop])
        return self._columns[number]


def _is_numeric(column: Sequence[str]) -> bool:
    """Tell whether a column holds numbers or times, by rows that no footer can outnumber."""
    opening = column[: min(max(len(column) - MAX_FOOTER_ROWS, 3), 200)]
    return cells.are_mostly_numbers(opening)


def _extreme_named(label: str) -> str | None:
    """Return "min" or "max" if the label is a word for one of them."""
    for statistic, pattern in _EXTREME_WORDS.items():
        if re.fullmatch(pattern, label, re.IGNORECASE):
            return statistic
    return None


def speaks_of_a_summary(label: str) -> bool:
    return bool(_SUMMARY_LABEL.fullmatch(label) or _SUBTOTAL_LABEL.fullmatch(label))
