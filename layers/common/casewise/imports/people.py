"""Imports a list of people: their names, numbers, accounts and relations."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from casewise.db.scope import CaseScope
from casewise.domain.handles import fold
from casewise.domain.phrases import Phrase
from casewise.domain.types import Tag
from casewise.imports import naming, receipts
from casewise.imports.layout import Section
from casewise.imports.locks import lock_case
from casewise.imports.naming import DECLARED, HOLDABLE, Holdable
from casewise.imports.options import Unreadable
from casewise.imports.reading import SHOWN_ROWS, Reading, is_total
from casewise.imports.staging import RowReader, Temporary, derive
from casewise.imports.values.cells import clean, name_in, value
from casewise.imports.values.phones import LOST_DIGITS, account_in, number_in

MAX_PEOPLE = 200_000
TAGS: dict[Tag, str] = {
    "family": "家人|家属|亲属|亲戚|family|relative",
    "colleague": "同事|colleague|co-?worker",
    "service": "服务|客服|快递|外卖|service",
}
Number = tuple[Holdable, str]


@dataclass(eq=False)
class Person:
    name: str
    id_number: str = ""
    numbers: list[Number] = field(default_factory=list)
    tag: Tag | None = None
    no: int = 0


@dataclass
class Entry:
    """One row."""

    person: Person
    numbers: list[Number]
    tag: Tag | None
    related: Person | str | None
    label: str


def _several(read: Callable[[str], str], cell: str) -> list[str]:
    """A comma or slash divides numbers only after a whole one, as it also stands within them."""
    parts = re.split(r"[;；、|]|(?<=[0-9]{4})[,，/](?!0{1,2}$)|[,，] |(?<=[0-9]{7}) (?=\+?[0-9]{7})", clean(cell))
    return list(filter(None, map(read, parts)))


class Roster:
    """Rows with one name are one person, unless their ID numbers differ."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.by_name: dict[str, list[Person]] = defaultdict(list)
        self.by_number: dict[Number, Person] = {}

    def _find(self, name: str, id_number: str, numbers: list[Number]) -> Person:
        namesakes = self.by_name[fold(name)]
        fitting = [p for p in namesakes if not (id_number and p.id_number) or p.id_number == id_number]
        holders = {self.by_number[number] for number in numbers if number in self.by_number}
        if len(holders) > 1 or not holders <= set(fitting):
            raise ValueError(Phrase("imports.number_already_given"))
        same_id = [person for person in fitting if person.id_number == id_number]
        return next(iter([*holders, *same_id, *(fitting if len(namesakes) == 1 else [])]), Person(name))

    def _keep(self, person: Person, numbers: list[Number]) -> None:
        if person not in self.by_name[fold(person.name)]:
            self.by_name[fold(person.name)].append(person)
        person.numbers += [number for number in dict.fromkeys(numbers) if number not in self.by_number]
        self.by_number |= dict.fromkeys(numbers, person)

    def reader(self, section: Section) -> RowReader:
        phones = partial(_several, partial(number_in, region=section.region))
        own = [(at, "phone", section.reader(at, phones)) for at in section.every("number")]
        own += [(at, "account", section.reader(at, partial(_several, account_in))) for at in section.every("account")]
        name_at, id_at, tag_at, label_at = map(section.at, ("name", "idNumber", "tag", "relation"))
        other_at, theirs_at = section.at("relatedName"), section.at("relatedNumber")
        names, others = section.reader(name_at, name_in), section.reader(other_at, name_in)
        their_phones = section.reader(theirs_at, phones)

        def read(sheet: int, row: int, cells: list[str]) -> None:
            name, other = names[cells[name_at]], others[cells[other_at]]
            if not name or cells[:-1] == section.titles or (is_total(cells) and re.match(r".{0,4}计|(?i:total)", name)):
                raise section.fault(name_at, cells[name_at], Phrase("imports.not_a_name"))
            if len(self.entries) >= MAX_PEOPLE:
                raise Unreadable(Phrase("imports.too_many_people", n=MAX_PEOPLE))
            numbers: list[Number] = [(kind, n) for at, kind, many in own for n in many[cells[at]]]  # type: ignore[misc]
            theirs: list[Number] = [("phone", number) for number in their_phones[cells[theirs_at]]]
            if theirs and (not other or set(theirs) & set(numbers)):
                raise ValueError(Phrase("imports.related_number_needs_name"))
            id_number, label = value(cells[id_at]).upper(), value(cells[label_at])[:128]
            person = self._find(name, "" if LOST_DIGITS.fullmatch(id_number) else id_number, numbers)
            related = self._find(other, "", theirs) if other and theirs else other
            tagged = value(cells[tag_at]) or ("" if other else label)
            tag = next((tag for tag, words in TAGS.items() if re.fullmatch(words, tagged, re.IGNORECASE)), None)
            if tagged and not tag:
                section.note(Phrase("imports.unknown_tags"))
            person.id_number, person.tag = person.id_number or id_number, tag or person.tag
            self._keep(person, numbers)
            if isinstance(related, Person):
                self._keep(related, theirs)
            self.entries.append(Entry(person, numbers, tag, related, label))

        return read

    def resolve_related(self) -> None:
        """A related person given by name alone is the file's one person of that name, if there is exactly one."""
        unplaced: dict[str, Person] = {}
        for entry in self.entries:
            if isinstance(name := entry.related, str):
                namesakes = self.by_name[fold(name)]
                entry.related = namesakes[0] if len(namesakes) == 1 else unplaced.setdefault(fold(name), Person(name))
        for folded, person in unplaced.items():
            self.by_name[folded].append(person)


def import_people(tx: CaseScope, import_id: int, reading: Reading) -> None:
    roster = Roster()
    reading.walk(roster.reader)
    reading.require_records()
    roster.resolve_related()
    lock_case(tx)
    no = receipts.take_number(tx, import_id)
    nos = _register(tx, list(roster.by_number))
    people = [person for namesakes in roster.by_name.values() for person in namesakes]
    _identify(tx, roster, nos, reading)
    reading.found.duplicates = _count_known(tx, roster.entries, nos)
    reading.found.stored = len(roster.entries) - reading.found.duplicates
    reading.found.sample = [_understood(entry) for entry in roster.entries[:SHOWN_ROWS]]
    claims = Temporary(
        tx, "declared", person="int4", phone="int4", account="int4", name="text", fold="text", tag="text"
    )
    claims.add(
        (p.no, *(nos[n] if n and n[0] == table else None for table in HOLDABLE), p.name, fold(p.name), p.tag)
        for p in people
        for n in [None, *p.numbers]
    )
    tx.rows(
        "insert into name_claim (case_id, import_no, rank, person_no, phone_no, account_no, name, folded, tag)"
        f" select %(case_id)s, %(no)s, {DECLARED}, * from declared",
        no=no,
    )
    ties = {tie for entry in roster.entries if (tie := _tie(entry))}
    Temporary(tx, "ties", person="int4", other="int4", label="text").add(ties)
    tx.rows("insert into relation select %(case_id)s, %(no)s, * from ties", no=no)
    naming.note_affected(tx, no)
    naming.settle(tx)


def _tie(entry: Entry) -> tuple[int, int, str] | None:
    related = entry.related
    return (
        (entry.person.no, related.no, entry.label)
        if isinstance(related, Person) and related.no != entry.person.no
        else None
    )


def _understood(entry: Entry) -> dict[str, str]:
    phones, accounts = (", ".join(n for kind, n in entry.numbers if kind == table) for table in HOLDABLE)
    related = entry.related.name if isinstance(entry.related, Person) else ""
    shown = {"name": entry.person.name, "number": phones, "account": accounts, "tag": entry.tag or ""}
    return shown | {"relatedName": related, "relation": entry.label}


def _register(tx: CaseScope, numbers: list[Number]) -> dict[Number, int]:
    Temporary(tx, "listed", kind="text", number="text", place="int4").add((*n, at) for at, n in enumerate(numbers))
    nos: dict[Number, int] = {}
    for table in HOLDABLE:
        derive(tx, "mention", "select number, place from listed where kind = %(kind)s", kind=table)
        naming.register(tx, table)
        nos |= {(table, row["number"]): row["no"] for row in tx.rows("select * from numbered")}
    return nos


def _identify(tx: CaseScope, roster: Roster, nos: dict[Number, int], reading: Reading) -> None:
    """A listed person is one that the case has if they share a name and a number, or one of the two has no number."""
    rows = tx.rows(
        """
        select k.folded, k.person_no, h.kind, h.no, h.pinned from known_name k
        join person p on p.case_id = %(case_id)s and p.no = k.person_no and p.name is not null
        left join (
            select 'phone' as kind, no, person_no, pinned from phone where case_id = %(case_id)s
            union all select 'account', no, person_no, pinned from account where case_id = %(case_id)s
        ) h using (person_no)
        where k.case_id = %(case_id)s and k.folded = any(%(names)s::text[]) order by h.pinned desc, k.person_no
        """,
        names=list(roster.by_name),
    )
    known: dict[str, dict[int, set[tuple[str, int]]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        known[row["folded"]][row["person_no"]] |= {(row["kind"], row["no"])} if row["no"] else set()
    first = last = naming.last_no(tx, "person")
    taken: set[int] = set()
    for folded, namesakes in roster.by_name.items():
        for person in namesakes:
            theirs = {(number[0], nos[number]) for number in person.numbers}
            free = {no: held for no, held in known[folded].items() if no not in taken}
            fitting = [no for no, held in free.items() if held & theirs] or [
                no for no, held in free.items() if not held
            ]
            if not theirs and len(known[folded]) == len(namesakes) == 1:
                fitting = list(free)
            elif not theirs and len(known[folded]) + len(namesakes) > 2:
                reading.note(Phrase("imports.namesakes", name=person.name))
            person.no = fitting[0] if fitting else (last := last + 1)
            taken.add(person.no)
    tx.rows(
        "insert into person (case_id, no) select %(case_id)s, generate_series(%(first)s::int + 1, %(last)s::int)",
        first=first,
        last=last,
    )
    for table in HOLDABLE:
        pinned = tx.rows(f"select number, person_no from {table} where case_id = %(case_id)s and pinned")
        listed = ((roster.by_number.get((table, row["number"])), row["person_no"]) for row in pinned)
        if any(person and person.no != holder for person, holder in listed):
            reading.note(Phrase("imports.analyst_choice_kept"))


def _count_known(tx: CaseScope, entries: list[Entry], nos: dict[Number, int]) -> int:
    """Rows that say nothing which earlier lists did not."""
    said: set[tuple[object, ...]] = set()
    for row in tx.rows(f"select * from name_claim where case_id = %(case_id)s and rank = {DECLARED}"):
        said |= {(row["person_no"], kind, row[f"{kind}_no"]) for kind in HOLDABLE}
        said |= {(row["person_no"], row["tag"]), (row["person_no"], None)}
    ties = tx.rows("select person_no, other_no, label from relation where case_id = %(case_id)s")
    said |= {tuple(row.values()) for row in ties} | {()}

    def says(entry: Entry) -> set[tuple[object, ...]]:
        no = entry.person.no
        return {(no, entry.tag), _tie(entry) or (), *((no, number[0], nos[number]) for number in entry.numbers)}

    return sum(says(entry) <= said for entry in entries)
