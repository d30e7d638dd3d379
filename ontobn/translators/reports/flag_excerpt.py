"""As much of a long plan check as its report and its summary show, with the totals of all of it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from operator import add
from typing import Any

from ontobn.translators.frames.joining import joined_frames, some_lines
from ontobn.translators.reports.flag_report import rows_shown, to_flag_report
from ontobn.translators.reports.flags import MOST_NAMED, FlagCounts, PlanTotals, counts_of, flag_lines


class FlagExcerpt:
    """Its `lines` name the `most` least probable flags, or all."""

    def __init__(self, most: int | None) -> None:
        self._most = most
        self._frames: list[Any] = []
        self._counts = FlagCounts(PlanTotals(0, 0, 0, 0), 0, Counter())

    def add(self, frame: Any) -> None:
        """Take in the next batch."""
        (totals, flags, gaps), more = self._counts, counts_of(frame)
        gaps.update(more.gaps)
        self._counts = FlagCounts(PlanTotals(*map(add, totals, more.totals)), flags + more.flags, gaps)
        self._frames.append(self._shown(frame))
        if self._most is not None and len(self._frames) > 8:
            self._frames = [self._shown(joined_frames(self._frames, frame.attrs))]

    def lines(self, attrs: Mapping[str, Any]) -> Iterator[str]:
        return flag_lines(joined_frames(self._frames, attrs), most=self._most, counts=self._counts)

    def report(self, attrs: Mapping[str, Any]) -> str:
        return to_flag_report(joined_frames(self._frames, attrs), self._counts.totals)

    def _shown(self, frame: Any) -> Any:
        flags = frame.loc[frame["flagged"], ["row", "probability"]].sort_values("probability", kind="stable")
        named = list(islice(self._counts.gaps, self._most))
        gaps = frame.loc[frame["not_checked"].isin(named), ["row", "not_checked"]].drop_duplicates("row")
        firsts = gaps.groupby("not_checked", observed=True).head(self._most or MOST_NAMED)
        rows = [*rows_shown(frame), *flags["row"].iloc[: self._most], *firsts["row"]]
        return some_lines(frame, frame["row"].isin(rows))
