"""Which imports hold a clue's records, so that undoing one marks exactly the clues that cited it."""

from casewise.db.parties import describe
from casewise.db.scope import CaseScope, Record, Statement
from casewise.domain.facts import Source
from casewise.domain.handles import account_handle, phone_handle
from casewise.insight.report import Clue

TABLES = {"calls": "call_record", "meetings": "call_record", "transfers": "transfer"}
KINDS = {"call_record": "calls", "transfer": "transfers", "passage": "document"}
LISTED_OWNERS = 20
"""A receipt lists this many own numbers at most, so a full list may leave some out."""


def _question(source: Source) -> Statement:
    table = TABLES.get(source.records, "passage")
    sides = {"own": source.owns, "other": source.others}
    if source.records == "meetings":
        sides = {"own": source.owns + source.others}
    matching = "".join(f" and {name} = any(%({name})s::int[])" for name, nos in sides.items() if nos)
    params = {"through": source.through, "kind": KINDS[table], **sides}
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


def _may_have_held(case: CaseScope, file: Record, source: Source) -> bool:
    """An undone import has no records left to ask, but its receipt says whose they were."""
    if source.rows or file["kind"] != KINDS[TABLES.get(source.records, "passage")]:
        return False
    owners = file["owners"] or []
    if not source.owns or not 0 < len(owners) < LISTED_OWNERS:
        return True
    owns = source.owns + source.others if source.records == "meetings" else source.owns
    subjects = describe(case, map(account_handle if source.records == "transfers" else phone_handle, owns))
    return any(subject.number in owners for subject in subjects.values())


def note_imports(case: CaseScope, clues: list[Clue], counted: list[int]) -> None:
    """`counted` are the imports that the analysis counted. One may have been undone before its report was written."""
    gone = case.rows(
        """
        select no, kind, findings -> 'owners' as owners from import_file
        where case_id = %(case_id)s and status = 'UNDONE' and no = any(%(counted)s::int[])
        """,
        counted=counted,
    )
    sources = [[origin.source for origin in clue.sources if origin.source] for clue in clues]
    questions = {repr(q): q for own in sources for source in own if not source.rows for q in [_question(source)]}
    answers = dict(zip(questions, case.batch(*questions.values()), strict=True)) if questions else {}
    for clue, own in zip(clues, sources, strict=True):
        exact = {import_no for source in own for import_no, _, _ in source.rows}
        asked = {row["import_no"] for source in own if not source.rows for row in answers[repr(_question(source))]}
        lost = {file["no"] for file in gone if any(_may_have_held(case, file, source) for source in own)}
        clue.imports = sorted(exact | asked | lost)


def undone(case: CaseScope) -> set[int]:
    return set(case.values("select no from import_file where case_id = %(case_id)s and status = 'UNDONE'"))
