"""The system prompt: persona, output contract, tool guidance, then the data.

The fixed parts lead, for providers' caches.
"""

import re
from importlib.resources import files
from string import Template

from casewise.agent.facts import Shown
from casewise.domain.contacts import Filters
from casewise.domain.types import Language, words
from casewise.domain.wording import render
from casewise.insight.snapshot import Snapshot

SCOPES = {"BATCH": words("整批号码对", "all matching pairs"), "PAIR": words("深入分析一个号码对", "one pair, in depth")}


def part(name: str, language: Language) -> str:
    return (files("casewise.insight") / "prompts" / f"{name}.{language}.md").read_text(encoding="utf-8").strip()


def build(snapshot: Snapshot, scope: str, language: Language, persona: str | None = None) -> str:
    """The case's name is left out, as it often holds a person's."""
    context = snapshot.context
    named = [threshold for threshold in context.thresholds.values() if threshold.in_prompt]
    data = Template(part("data", language)).substitute(
        scope=SCOPES[scope].say(language),
        timezone=context.timezone,
        filters=_filters(context.filters, language),
        thresholds="; ".join(f"{t.label} {render(t.value, t.unit, language)}" for t in named),
        overview=snapshot.overview.as_text(),
        coverage=snapshot.coverage.as_text(),
        signals="\n\n".join(map(_signal, snapshot.signals)) or words("无。", "None.").say(language),
        pairs="\n\n".join(table.as_text() for table in [snapshot.pairs, *snapshot.details]),
    )
    return "\n\n".join(
        [persona or part("persona", language), part("contract", language), part("tools", language), data]
    )


def _filters(filters: Filters, language: Language) -> str:
    """Names and parts of numbers are not repeated: the rows show whom they chose."""
    parts = [words(f"连续至少 {filters.month_val} 个月", f"runs of at least {filters.month_val} months")]
    if filters.start_date:
        parts.append(words(f"自 {filters.start_date}", f"from {filters.start_date}"))
    if filters.end_date:
        parts.append(words(f"至 {filters.end_date}", f"until {filters.end_date}"))
    if filters.person_names or filters.subjects:
        parts.append(words("仅所选对象", "chosen subjects only"))
    if filters.other_name or filters.other_phone or filters.others or filters.hide_tags:
        parts.append(words("仅所选对方", "chosen contacts only"))
    if filters.by_person:
        parts.append(words("同一人的号码合并计算", "one person's numbers counted together"))
    return ", ".join(item.say(language) for item in parts)


def _signal(shown: Shown) -> str:
    assert shown.signal
    signal, row = shown.signal, shown.table.rows[0]
    parties = {column.name: str(row.cells[column.name]) for column in signal.columns if column.unit == "party"}
    about = f"{signal.title} | {signal.reason} {signal.tie or ''}".strip()
    about = re.sub(r"\{(\w+)\}", lambda cell: parties.get(cell[1], f"{{{row.id}.{cell[1]}}}"), about)
    return f"{row.id} {signal.kind}, {signal.level}: {about}\n{shown.as_text()}"
