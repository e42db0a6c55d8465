"""Which cells of a table a model gets. No rule can strip identity from prose, so free text stays behind.

A column of the unit `text` reaches only a model that may read text. `text_column` declares more about one.
"""

from collections.abc import Callable
from functools import partial

from pydantic import Field

from casewise.domain.categories import Categorise
from casewise.domain.facts import Column, Table, column
from casewise.domain.handles import HANDLE
from casewise.domain.types import Language, words

SEPARATOR = "; "
"""Between several texts in one cell, each of which has its own category."""


class TextColumn(Column):
    category: Categorise | None = Field(exclude=True)
    mentions: bool = Field(exclude=True)
    never_sent: bool = Field(exclude=True)
    is_code: bool = Field(exclude=True)


def text_column(
    name: str,
    zh: str,
    en: str,
    *,
    category: Categorise | None = None,
    mentions: bool = False,
    never_sent: bool = False,
    is_code: bool = False,
) -> Column:
    """A column of the case's free text.

    `category` gives every model a fixed word for it, as `<name>Category`, and `mentions` the handles in it, as
    `<name>Mentions`. `never_sent` keeps it even from a model that may read text. `is_code` says that it names a
    thing and no person, so that a masked export leaves it whole.
    """
    declared = {"category": category, "mentions": mentions, "never_sent": never_sent, "is_code": is_code}
    return TextColumn.model_validate({"name": name, "unit": "text", "label": words(zh, en), **declared})


def may_identify(heading: Column) -> bool:
    return heading.unit == "text" and not (isinstance(heading, TextColumn) and heading.is_code)


def add_stand_ins(table: Table, language: Language, redact: Callable[[list[str]], list[str]]) -> None:
    """Redacts the table's free text, and adds the columns that stand for it."""
    texts = [heading for heading in table.columns if heading.unit == "text"]
    written = list({str(cell): None for row in table.rows for text in texts if (cell := row.cells.get(text.name))})
    safe = dict(zip(written, redact(written), strict=True))

    def add(heading: Column, text: Column, value: Callable[[str], str | None]) -> None:
        table.columns = [*table.columns, heading]
        for row in table.rows:
            row.cells[heading.name] = value(str(cell)) if (cell := row.cells.get(text.name)) else None

    for text in texts:
        zh, en = text.label.zh, text.label.en
        if isinstance(text, TextColumn) and (category := text.category):
            heading = column(f"{text.name}Category", "label", f"{zh}类别", f"{en} category")
            add(heading, text, partial(_categories, category, language))
        if isinstance(text, TextColumn) and text.mentions:
            add(column(f"{text.name}Mentions", "party", "提及", "Mentions"), text, lambda cell: _handles(safe[cell]))
        for row in table.rows:
            if cell := row.cells.get(text.name):
                row.cells[text.name] = safe[str(cell)]


def _categories(category: Categorise, language: Language, cell: str) -> str:
    return SEPARATOR.join(dict.fromkeys(category(text).say(language) for text in cell.split(SEPARATOR)))


def _handles(text: str) -> str | None:
    return " ".join(dict.fromkeys(match[0] for match in HANDLE.finditer(text))) or None


def for_model(table: Table, *, reads_text: bool) -> Table:
    """A copy with only what the model may have. A cell that no column declares is left out too."""
    columns = [heading for heading in table.columns if _is_sent(heading, reads_text)]
    rows = [row.model_copy(update={"cells": {c.name: row.cells.get(c.name) for c in columns}}) for row in table.rows]
    return table.model_copy(update={"columns": columns, "rows": rows})


def _is_sent(heading: Column, reads_text: bool) -> bool:
    return heading.unit != "text" or (reads_text and not (isinstance(heading, TextColumn) and heading.never_sent))


def holds_text(table: Table) -> bool:
    return any(row.cells.get(heading.name) for heading in table.columns if heading.unit == "text" for row in table.rows)
