"""Write the generated pages: docs/rules.md from the rule table, docs/coverage.md from what resolves.

usage: python tools/write_docs.py
"""

import re
import warnings
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import tfcompat_legacy
from tfcompat_legacy.runtime import activation, history, overlay, table
from tfcompat_legacy.runtime.table import Kind, Rule
from tfcompat_legacy.runtime.versions import VERSIONS, parse_version

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTE = "<!-- Written by tools/write_docs.py. -->"
COVERED_VERSIONS = ("0.12", "1.4", "1.15")
MOST_NAMES = 4


def row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def heading(*cells: str) -> list[str]:
    return [row(*cells), "|" + "---|" * len(cells)]


def spelled(names: list[str]) -> str:
    shown = ", ".join(f"`{name.rpartition(':')[2]}`" for name in names[:MOST_NAMES])
    return shown + (f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else "")


def rule_rows(rules: list[Rule]) -> list[str]:
    """One row for the rules that say the same of several names."""
    alike: dict[tuple[str, ...], list[Rule]] = defaultdict(list)
    for rule in rules:
        versions = "" if len(rule.span) == len(VERSIONS) else str(rule.span)
        alike[versions, "only then" if rule.gated else "always", rule.summary, rule.modern].append(rule)
    rows = []
    for (versions, applies, summary, modern), group in alike.items():
        names = list(dict.fromkeys(name for rule in group for name in rule.names))
        rows.append(row(group[0].id, spelled(names), versions, applies, summary, modern and f"`{modern}`"))
    return rows


def rules_page() -> str:
    lines = [
        "# Rules",
        "",
        NOTE,
        "",
        "*Held in* gives the versions that had the old spelling or behaviour. A rule that applies *always* does so",
        "whatever the target version, so half-ported code works. Changed parameter orders, and the aliases of each",
        "name, come from `data/history.tsv` and have no row.",
    ]
    listed = [rule for rule in table.rules() if rule.kind not in (Kind.EVIDENCE, Kind.ABSENT)]
    for topic, rules in groupby(sorted(listed, key=lambda rule: rule.topic), lambda rule: rule.topic):
        lines += ["", f"## {topic.replace('_', ' ').capitalize()}", ""]
        lines += heading("Rule", "Names", "Held in", "Applies", "What it does", "Modern spelling") + rule_rows([*rules])
    lines += ["", "## Evidence of a program's age", "", *heading("Names", "The program...", "Weight")]
    lines += [row(spelled([*r.names]), r.summary, r.weight) for r in table.rules() if r.kind is Kind.EVIDENCE]
    lines += ["", "## Not provided", "", *heading("Names", "Use")]
    lines += [row(spelled([*r.names]), r.modern) for r in table.rules() if r.kind is Kind.ABSENT]
    return "\n".join(lines) + "\n"


def package_of(name: str) -> str | None:
    parts = name.split(".")
    if "python" in parts or re.search(r"^tf\.(tpu|examples)\b|^tf\.estimator\.tpu\.experimental", name):
        return None
    if parts[1] == "contrib":
        return ".".join(parts[:3]) if len(parts) > 3 else None
    return f"tf.{parts[1]}" if parts[1] in ("estimator", "keras") else "tf, the rest"


def coverage_page() -> str:
    found: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for version in COVERED_VERSIONS:
        tfcompat_legacy.set_version(version)
        activation.start_tensorflow()
        for name in history.names():
            if (package := package_of(name)) and parse_version(version) in history.span(name):
                found[package][version].append(resolves(name))
    lines = ["# Coverage", "", NOTE, ""]
    lines += ["How many of each release's public names resolve, TPU names aside. Any other name raises an error that"]
    lines += ["says what to use; [the rules](rules.md#not-provided) list them.", ""]
    lines += heading("Package", *COVERED_VERSIONS)
    provided = {package for package, counts in found.items() if package not in table.index(Kind.ABSENT)}
    for package in sorted(provided, key=lambda package: ("contrib" in package, package)):
        counts = (found[package][version] for version in COVERED_VERSIONS)
        lines.append(row(package, *(f"{sum(count)} of {len(count)}" if count else "" for count in counts)))
    return "\n".join(lines) + "\n"


def resolves(name: str) -> bool:
    try:
        overlay.resolve(name)
    except AttributeError:
        return False
    return True


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    (DOCS / "rules.md").write_text(rules_page(), "utf-8")
    (DOCS / "coverage.md").write_text(coverage_page(), "utf-8")
