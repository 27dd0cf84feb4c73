"""How much the reference differs from itself. A difference no larger than that is not the shim's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tfcompat_legacy.migrate.verify.comparison import Comparison, Pair


class Spread(NamedTuple):
    largest: float = 0.0
    mean: float = 0.0

    def joined(self, other: Spread) -> Spread:
        return Spread(*map(max, self, other))


class Habit(NamedTuple):
    """How one tensor varies over all the calls from one line."""

    usual: Spread = Spread()  # the upper quartile
    worst: Spread = Spread()
    drift: float = 0.0  # of the mean or the deviation of its numbers
    changes_shape: bool = False


@dataclass
class Variation:
    habits: dict[str, Habit] = field(default_factory=dict)
    peaks: dict[tuple[int, str], Spread] = field(default_factory=dict)  # by call and series, where above the usual
    parts_at: int | None = None  # the call from which a second run does something else

    def habit(self, pair: Pair) -> Habit:
        return self.habits.get(pair.series, Habit())

    def spread(self, pair: Pair) -> Spread:
        return self.habit(pair).usual.joined(self.peaks.get((pair.index, pair.series), Spread()))


def measure(controls: Iterable[Comparison]) -> Variation:
    """`controls` are runs of the reference that followed its own first run."""
    spreads: dict[str, dict[int, Spread]] = defaultdict(lambda: defaultdict(Spread))
    drifts: dict[str, float] = defaultdict(float)
    reshaped, partings = set(), []
    for control in controls:
        for pair in control.pairs():
            by_call = spreads[pair.series]
            by_call[pair.index] = by_call[pair.index].joined(Spread(pair.gap.largest, pair.gap.mean))
            if not pair.is_alike:
                reshaped.add(pair.series)
        for series, (first, second) in control.moments.items():
            drifts[series] = max(drifts[series], float(np.nan_to_num(first.distance(second))))
        if control.parting:
            partings.append(control.parting.index)
    variation = Variation(parts_at=min(partings, default=None))
    for series, by_call in spreads.items():
        table = np.array(list(by_call.values()))
        usual, worst = (Spread(*row) for row in np.quantile(table, [0.75, 1], axis=0, method="lower").tolist())
        if worst.largest:
            variation.habits[series] = Habit(usual, worst, drifts[series], series in reshaped)
            variation.peaks.update({(i, series): each for i, each in by_call.items() if usual.joined(each) != usual})
    return variation
