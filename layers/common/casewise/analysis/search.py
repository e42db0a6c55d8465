"""Search in a case's documents."""

import re

from casewise.analysis import questions
from casewise.analysis.evidence import as_table
from casewise.analysis.ranking import Term, form, ranked, terms_of
from casewise.analysis.tables import analysis, known
from casewise.db.redaction import redact
from casewise.db.scope import CaseScope
from casewise.domain.facts import Source, Table
from casewise.domain.handles import HANDLE, Party, handles_in, number_in
from casewise.domain.redaction import MASKED, SHORTEST_NUMBER
from casewise.domain.spellings import other_spellings

WRITTEN_HANDLE = re.compile(r"(?<![A-Za-z0-9])\[?([PNA])([0-9]{1,9})(?![A-Za-z0-9])\]?")
REPLACED = re.compile(f"{HANDLE.pattern}|{MASKED.pattern}")
BATCH = 200
FIRST_MARK = 0x100000
"""Private-use characters from here on stand for the query's handles, as no word can match inside one."""
PASSAGES = """
    select import_no, 0 as sheet, no as row_no, page, body, search from passage
    where case_id = %(case_id)s order by import_no, no
"""


def _aliases(case: CaseScope, party: Party) -> list[tuple[str, str]]:
    """Each handle that means the party, with a piece of text that any mention of it holds."""
    if party.handle[1] != "P":
        return [(party.handle, party.number[-SHORTEST_NUMBER:])] if party.number else []
    found = case.rows(
        """
        select '[P' || person_no || ']' as handle, folded as text from known_name
        where case_id = %(case_id)s and person_no = %(no)s
        union all select '[N' || no || ']', right(number, %(digits)s) from phone
        where case_id = %(case_id)s and person_no = %(no)s
        union all select '[A' || no || ']', right(number, %(digits)s) from account
        where case_id = %(case_id)s and person_no = %(no)s
        """,
        no=number_in(party.handle),
        digits=SHORTEST_NUMBER,
    )
    return [(row["handle"], text) for row in found for text in (row["text"], *other_spellings(row["text"]))]


def _redacted(case: CaseScope, bodies: list[str]) -> list[str]:
    """In batches, since a text takes many times its size while it is redacted."""
    return [text for at in range(0, len(bodies), BATCH) for text in redact(case, bodies[at : at + BATCH])]


@analysis
def documents(case: CaseScope, question: questions.Search, part: slice, *, for_model: bool = False) -> Table:
    """Passages, best first. A handle in the query finds the party's names and numbers."""
    query, handles = question.query, []
    for match in WRITTEN_HANDLE.finditer(question.query):
        # To an analyst, A4 is a paper size.
        if for_model or match[0].startswith("["):
            handles.append(f"[{match[1]}{int(match[2])}]")
            query = query.replace(match[0], " ", 1)
    terms = terms_of(case, query)
    marks: dict[str, str] = {}
    for n, party in enumerate(known(case, handles).values()):
        aliases, mark = _aliases(case, party), chr(FIRST_MARK + n)
        terms.append(Term([form(text) for _, text in aliases], re.compile(mark)))
        marks |= {handle: marks.get(handle, "") + mark for handle, _ in aliases}

    def read(bodies: list[str]) -> list[str]:
        if for_model:
            # A model searches the text that it would be shown. A hit inside a name would confirm a guess at it.
            return [REPLACED.sub(lambda match: marks.get(match[0], "|"), text) for text in _redacted(case, bodies)]
        if not marks:
            return bodies
        mentions = (handles_in(text) & marks.keys() for text in _redacted(case, bodies))
        return [body + "".join(map(marks.__getitem__, found)) for body, found in zip(bodies, mentions, strict=True)]

    found = ranked(case, terms, PASSAGES, read)
    return as_table(case, Source(records="document"), found[part], len(found))
