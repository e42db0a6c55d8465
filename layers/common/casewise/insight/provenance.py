"""Which imports hold a clue's records, so that undoing one marks exactly the clues that cited it."""

from casewise.db.scope import CaseScope, Statement
from casewise.domain.facts import Source
from casewise.insight.report import Clue

TABLES = {"calls": "call_record", "meetings": "call_record", "transfers": "transfer"}


def _question(source: Source) -> Statement:
    table = TABLES.get(source.records, "passage")
    sides = {"own": source.owns, "other": source.others}
    if source.records == "meetings":
        sides = {"own": source.owns + source.others}
    kind = {"call_record": "calls", "transfer": "transfers"}.get(table, "document")
    matching = "".join(f" and {name} = any(%({name})s::int[])" for name, nos in sides.items() if nos)
    params = {"through": source.through, "kind": kind, **sides}
    if source.others and source.owns and source.records != "meetings":
        pinned = "case_id = %(case_id)s and import_no <= %(through)s"
        return f"select distinct import_no from {table} where {pinned}{matching}", params
    # A subject has too many records to read, so each import is only asked whether it has one.
    return (
        f"""
        select no as import_no from import_file f
        where case_id = %(case_id)s and no <= %(through)s and kind = %(kind)s
          and exists (select from {table} where case_id = %(case_id)s and import_no = f.no{matching} offset 0)
        """,
        params,
    )


def note_imports(case: CaseScope, clues: list[Clue]) -> None:
    sources = [[origin.source for origin in clue.sources if origin.source] for clue in clues]
    questions = {repr(q): q for own in sources for source in own if not source.rows for q in [_question(source)]}
    answers = dict(zip(questions, case.batch(*questions.values()), strict=True)) if questions else {}
    for clue, own in zip(clues, sources, strict=True):
        exact = {import_no for source in own for import_no, _, _ in source.rows}
        asked = {row["import_no"] for source in own if not source.rows for row in answers[repr(_question(source))]}
        clue.imports = sorted(exact | asked)


def undone(case: CaseScope) -> set[int]:
    return set(case.values("select no from import_file where case_id = %(case_id)s and status = 'UNDONE'"))
