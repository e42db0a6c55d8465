"""A question's filters in words, for an export to say which rows it holds."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from casewise.analysis.call_profile import WEEKDAYS
from casewise.analysis.questions import HOURS, OTHERS, SUBJECTS, Label, labelled
from casewise.analysis.sources import kind_behind
from casewise.analysis.tables import TAGS
from casewise.db.masking import masked
from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.domain.facts import Source
from casewise.domain.handles import HANDLE, handles_in
from casewise.domain.types import words

YES, NO = words("是", "yes"), words("否", "no")
LABELS = {
    "start_date": labelled("开始日期", "From"),
    "end_date": labelled("结束日期", "To"),
    "subjects": SUBJECTS,
    "others": OTHERS,
    "month_val": labelled("最少连续月数", "Shortest run"),
    "person_names": labelled("本方姓名", "Subjects' names"),
    "other_name": labelled("对方姓名", "Contact's name"),
    "other_phone": labelled("对方号码", "Contact's number"),
    "hide_tags": labelled("不显示", "Leave out", **TAGS),
    "by_person": labelled("按人合并", "By person"),
    "level": labelled("等级", "Level", high=words("高", "high"), medium=words("中", "medium"), low=words("低", "low")),
}
"""For the fields whose pages are made by hand, and so declare no label."""
OF_SOURCES = LABELS | {
    "owns": SUBJECTS,
    "months": labelled("月份", "Months"),
    "dates": labelled("日期", "Days"),
    "hours": HOURS,
    "weekdays": labelled("星期", "Weekdays", **{str(day): name for day, name in enumerate(WEEKDAYS)}),
    "currency": labelled("币种", "Currency"),
    "text": labelled("包含文字", "Contains text"),
    "rows": labelled("指定记录的条数", "Number of chosen records"),
    "sighting": labelled(
        "双方都有记录的通话",
        "Calls in both sides' records",
        first=words("只列一次", "listed once"),
        second=words("只列重复的一条", "the repeats only"),
    ),
}
Filter = tuple[Label, Any]


def filters_of(question: BaseModel, **labels: Label) -> Iterator[Filter]:
    for name, field in type(question).model_fields.items():
        value = getattr(question, name)
        if isinstance(value, Source):
            yield from _of_source(value)
        elif label := next((note for note in field.metadata if isinstance(note, Label)), (LABELS | labels).get(name)):
            yield label, value


def _of_source(source: Source) -> Iterator[Filter]:
    values, labels = dict(source) | {"rows": len(source.rows) or None}, dict(OF_SOURCES)
    if kind := kind_behind(source):
        values |= {"owns": [*map(kind.own.type.handle, source.owns)]}
        values |= {"others": [*map(kind.other.type.handle, source.others)]}
        for role in kind.more_roles:
            labels[role.name] = Label(role.column.label)
            values[role.name] = [*map(role.type.handle, source.among.get(role.name, []))]
        for name, choice in kind.filters.items():
            labels[name] = Label(choice.label, {value: said for value, (said, _) in choice.values.items()})
        for name, span in kind.ranges.items():
            labels |= {f"min_{name}": Label(span.least), f"max_{name}": Label(span.most)}
    return ((label, values.get(name)) for name, label in labels.items())


def said(case: CaseScope, filters: Iterator[Filter], *, full_numbers: bool) -> list[tuple[str, str]]:
    """The label and the value of each filter that is set. Typed text is masked like a memo."""
    given = [(label, value if isinstance(value, list) else [value]) for label, value in filters if value is not None]
    parties = describe(case, handles_in(str([values for _, values in given])))

    def one(label: Label, value: Any) -> str:
        if choice := label.choices.get(str(value)):
            return choice.say(case.language)
        if isinstance(value, bool):
            return (YES if value else NO).say(case.language)
        if not isinstance(value, str):
            return str(value).removesuffix(".0")
        if HANDLE.fullmatch(value) and (party := parties.get(value)):
            return (full_numbers and party.number) or party.shown()
        return value if full_numbers else masked(case, [value])[0]

    most = 500
    return [
        (label.words.say(case.language), ", ".join(one(label, v) for v in values[:most]) + "…" * (len(values) > most))
        for label, values in given
        if values
    ]
