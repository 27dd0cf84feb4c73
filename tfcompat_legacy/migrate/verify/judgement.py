"""Sort the differences of a comparison into rounding, randomness and real ones, and reach a verdict."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tfcompat_legacy.migrate.verify.comparison import INPUT, RESULT, UPDATE, VARIABLE, Comparison, Pair, Parting
from tfcompat_legacy.migrate.verify.runs import Trace
from tfcompat_legacy.migrate.verify.variation import Variation

SAME, DIFFERENT, INCONCLUSIVE = "same", "different", "inconclusive"
MARGIN = 10  # a real difference is this many times the reference's own
LARGE = 0.01  # a mean gap that rounding does not explain
_RARE = 0.2  # of the calls from one line
_LEAST_SHIFT = 0.1  # of a random tensor's deviation
_FEWEST_DRAWS = 16
# What a pair of values can turn out to be.
EQUAL = "equal"  # within the tolerance
ROUNDING = "rounding"  # a little apart, as the reference's own runs are
UNSETTLED = "unsettled"  # far apart, as the reference's own runs are, or could be
RANDOM = "random"  # an input or a first weight that was taken over
RACE = "race"  # a variable, fetched while it is updated
SPIKE = "spike"  # a little apart, as the reference's own runs are in other calls: rounding, if it is rare
HIDDEN = "hidden"  # apart, and there is no telling why
REAL = "real"


@dataclass(frozen=True)
class Difference:
    pair: Pair
    calls: int  # in which this tensor differs
    in_distribution: bool = False


@dataclass
class Judgement:
    comparison: Comparison
    differences: list[Difference] = field(default_factory=list)
    parting: Parting | None = None
    doubts: list[str] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    compared: Counter[str] = field(default_factory=Counter)  # by kind, value for value
    numbers: int = 0
    random: list[Pair] = field(default_factory=list)  # the first of each tensor

    @property
    def verdict(self) -> str:
        return DIFFERENT if self.differences or self.parting else INCONCLUSIVE if self.doubts else SAME


def kinds_of(streams: list[str]) -> list[str]:
    return [stream.partition(" ")[0] for stream in streams]


def _are_other_draws(theirs: list[str], ours: list[str]) -> bool:
    return theirs != ours and kinds_of(theirs) == kinds_of(ours)


def _outcome(pair: Pair, variation: Variation, comparison: Comparison, tolerance: float) -> str:
    if pair.is_alike and pair.gap.is_within(tolerance):
        return EQUAL
    habit, spread = variation.habit(pair), variation.spread(pair)
    is_random = {INPUT: habit.worst.largest > tolerance, VARIABLE: habit.worst.mean > LARGE}.get(pair.kind, False)
    if not pair.is_alike:
        varies = habit.changes_shape or (is_random and len(comparison.moments[pair.series][0].shapes) > 1)
        return REAL if not varies or pair.theirs["dtype"] != pair.ours["dtype"] else RANDOM if is_random else UNSETTLED
    if pair.theirs.get("race") == pair.ours.get("race") == "variable":
        return RACE
    if is_random or _are_other_draws(pair.theirs.get("streams", []), pair.ours.get("streams", [])):
        return RANDOM
    if pair.gap.is_within(tolerance, MARGIN * spread.largest, MARGIN * spread.mean):
        return UNSETTLED if pair.gap.mean > LARGE else ROUNDING
    if pair.kind in (RESULT, UPDATE) and _draws_cannot_agree(pair, comparison):
        return HIDDEN
    if pair.races:
        return UNSETTLED
    is_seen_before = pair.gap.is_within(tolerance, MARGIN * habit.worst.largest, MARGIN * habit.worst.mean)
    return SPIKE if pair.kind == UPDATE and pair.gap.mean < LARGE and is_seen_before else REAL


def _draws_cannot_agree(pair: Pair, comparison: Comparison) -> bool:
    theirs, ours = (call["streams"] for call in pair.calls)
    # Up to 1.2 a seed gave it another stream, and inside a loop its draws cannot be replayed.
    has_old_stream = comparison.reference.about.get("tensorflow", "").startswith(("0.", "1.0.", "1.1.", "1.2."))
    return _are_other_draws(theirs, ours) or (has_old_stream and "Multinomial" in kinds_of(theirs))


def _has_other_distribution(pair: Pair, variation: Variation, comparison: Comparison) -> bool:
    theirs, ours = comparison.moments[pair.series]
    count, deviation = min(theirs.count, ours.count), max(theirs.deviation, ours.deviation)
    drift = variation.habit(pair).drift
    if not count or (count < _FEWEST_DRAWS and not drift):
        return False
    chance = max(drift, deviation / math.sqrt(count))
    return theirs.distance(ours) > max(MARGIN * chance, _LEAST_SHIFT * deviation)


def judge(comparison: Comparison, variation: Variation, tolerance: float) -> Judgement:
    judgement = Judgement(comparison)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    firsts: dict[tuple[str, str], Pair] = {}  # by series and outcome, in the order of the run
    updates: Counter[str] = Counter()
    for pair in comparison.pairs():
        outcome = _outcome(pair, variation, comparison, tolerance)
        if outcome in (REAL, SPIKE) and variation.parts_at is not None and pair.index >= variation.parts_at:
            outcome = HIDDEN
        tallies[pair.series][outcome] += 1
        if outcome not in (EQUAL, ROUNDING, RACE):
            firsts.setdefault((pair.series, REAL if outcome == SPIKE else outcome), pair)
        if outcome in (EQUAL, ROUNDING, SPIKE, REAL):
            judgement.compared[pair.kind] += 1
            judgement.numbers += math.prod(pair.theirs["shape"])
        if pair.kind == UPDATE:
            updates[outcome] += 1

    unsettled: list[Pair] = []
    for (series, outcome), pair in firsts.items():
        tally = tallies[series]
        is_mostly = 2 * tally[outcome] > tally.total()
        if outcome == REAL:
            if tally[REAL] or tally[SPIKE] > _RARE * tally.total():
                tally[REAL] += tally.pop(SPIKE, 0)
                judgement.differences.append(Difference(pair, tally[REAL]))
        elif outcome == RANDOM or (is_mostly and (pair.kind == RESULT or pair.races)):
            if not pair.races and _has_other_distribution(pair, variation, comparison):
                judgement.differences.append(Difference(pair, tally[outcome], in_distribution=True))
            else:
                (judgement.random if outcome == RANDOM else unsettled).append(pair)
        elif outcome == HIDDEN or (pair.kind == UPDATE and 2 * updates[UNSETTLED] > updates.total()):
            unsettled.append(pair)

    for tally in tallies.values():
        judgement.outcomes += tally
    if parting := comparison.parting:
        breaks_down = comparison.other.ending in ("failed", "hung")
        if variation.parts_at is None or (breaks_down and parting.index < variation.parts_at):
            judgement.parting = parting
    judgement.doubts = _doubts(judgement, unsettled)
    return judgement


def _doubts(judgement: Judgement, unsettled: list[Pair]) -> list[str]:
    """The reasons why finding no difference does not show that there is none."""
    comparison = judgement.comparison
    reference, other = comparison.reference, comparison.other
    doubts = []
    if not judgement.compared[RESULT] and not judgement.compared[UPDATE] and not unsettled:
        doubts.append("No result and no update was compared.")
    if unsettled:
        pair = unsettled[0]
        cause = "A race between a read and an update" if pair.races else "Randomness that could not be pinned"
        doubts.append(
            f"{cause} hides the {pair.kind} {pair.theirs['name']} "
            f"({pair.calls[1]['file']}:{pair.calls[1]['line']})"
            + (f" and {len(unsettled) - 1} more." if unsettled[1:] else ".")
        )
    if comparison.parting and not judgement.parting:
        doubts.append(
            f"The runs part at call {comparison.parting.index + 1}, but the reference does not repeat itself either."
        )
    if other.ending in ("calls", "size") and len(comparison.matched) < len(reference.calls):
        doubts.append(f"A limit stopped {other.label} before it had made the recorded calls.")
    if reference.about.get("untraced", 0) > len(reference.calls):
        doubts.append("Most calls come from thread pools, child processes or partial_run, which are not traced.")
    return doubts + reference_doubts(reference)


def reference_doubts(reference: Trace) -> list[str]:
    """What keeps a run from serving as the reference."""
    count, label = len(reference.calls), reference.label
    if reference.ending in ("failed", "hung"):
        what = f"fails with exit status {reference.status}" if reference.ending == "failed" else "reaches --timeout"
        advice = f" To compare just the calls before that, give --calls {count - 1}." if count > 1 else ""
        return [f"The program {what} on {label}, " + (f"after call {count}." if count else "before any call.") + advice]
    if not count and reference.ending == "size":
        return ["The first call alone is larger than --max-size."]
    return [] if count else [f"The program makes no Session.run call on {label}."]
