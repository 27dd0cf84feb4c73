"""Take one use of a name through its rules, under each version that its program may run as."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from tfcompat_legacy.migrate.static import routes
from tfcompat_legacy.migrate.static.calls import Call, Unproven
from tfcompat_legacy.runtime.missing import explain
from tfcompat_legacy.runtime.table import Rule
from tfcompat_legacy.runtime.versions import Version

GUESSED = "that depends on the version, which the source leaves open; give --tf-version"


class Status(Enum):
    FIXABLE = "fixable"
    SHIM = "shim"  # the shim handles it, and `fix` does not
    UNSUPPORTED = "unsupported"


class Remark(NamedTuple):
    """A finding, without its place."""

    rule: Rule
    name: str
    status: Status
    new_name: str = ""
    reason: str = ""  # why it is not rewritten, if there is more to say than that nothing can take its place
    is_deleted: bool = False  # an import

    def left(self, reason: str) -> Remark:
        return self._replace(status=Status.SHIM, reason=reason) if self.status is Status.FIXABLE else self

    @property
    def message(self) -> str:
        if self.status is Status.UNSUPPORTED:
            return explain(self.name)
        if self.is_deleted:
            message = f"{self.name} is gone, and its import is not needed."
        elif self.new_name:
            message = f"{self.name} is now {self.new_name}."
        elif self.rule.modern and (self.status is Status.FIXABLE or self.reason):
            message = f"{self.name}: use {self.rule.modern}."
        else:
            message = f"{self.name}: {self.rule.summary}" + (f" Modern: {self.rule.modern}." * bool(self.rule.modern))
        return message + (f" Not rewritten: {self.reason}." if self.reason else "")


class Judgement(NamedTuple):
    remarks: list[Remark]
    call: Call  # as it reads once the fixable remarks are fixed


def _follow(call: Call) -> list[tuple[Remark, Call | None]]:
    """Each rule that the call needs under its version, with the call after it, or None where it has no rewrite."""
    trail: list[tuple[Remark, Call | None]] = []
    name = call.name
    for step in routes.steps(name, call.version):
        try:
            fixed = step.fix(call)
        except Unproven as reason:
            status = Status.UNSUPPORTED if step.is_unsupported else Status.SHIM
            trail.append((Remark(step.rule, name, status, reason=str(reason)), None))
            continue
        if fixed is not None and fixed != call:
            new_name = shown(fixed.name) if fixed.name != call.name else ""
            trail.append((Remark(step.rule, name, Status.FIXABLE, new_name), fixed))
            call = fixed
    return trail


def shown(name: str) -> str:
    """A name or a locator as one would write it."""
    return name.removeprefix("builtins:").replace(":", ".").removesuffix(".")


def judge(
    call: Call, targets: frozenset[Version], plausible: frozenset[Version], is_chosen: Callable[[str], bool]
) -> Judgement:
    """A rewrite is made if every plausible version asks for it, and for all those before it."""
    trails = {version: _follow(replace(call, version=version)) for version in targets}
    if any(fixed for trail in trails.values() for _, fixed in trail):
        trails |= {version: _follow(replace(call, version=version)) for version in plausible - targets}
    first = trails[max(targets)]
    done, reason = 0, ""
    for remark, fixed in first:
        if fixed is None or not is_chosen(remark.rule.id):
            reason = f"{remark.rule.id} comes first"
            break
        if any([other for _, other in trail[done : done + 1]] != [fixed] for trail in trails.values()):
            break
        done, call = done + 1, fixed
    remarks = {remark.rule.id: remark for remark, _ in first[:done]}
    for version in sorted(targets, reverse=True):
        for remark, _ in trails[version][done:]:
            remarks.setdefault(remark.rule.id, remark.left(reason or GUESSED))
    return Judgement([remark for remark in remarks.values() if is_chosen(remark.rule.id)], call)
