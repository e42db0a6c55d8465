"""Imports a file of records of any kind: stages its rows, then stores those that are new."""

import importlib
import importlib.util
from collections.abc import Callable

from casewise.db.scope import CaseScope
from casewise.db.temporary import temporary_from
from casewise.domain.party_types import PLACE
from casewise.domain.phrases import Phrase
from casewise.domain.precision import MINUTE, SECOND, WHOLE_DAY
from casewise.imports import readers, receipts
from casewise.imports.batch import Batch, Reader
from casewise.imports.layout import Section
from casewise.imports.locks import lock_case
from casewise.imports.overlap import SAME_ROW, count_lines, find_changes
from casewise.imports.places import settle
from casewise.imports.readers import declared
from casewise.imports.readers.declared import ColumnReader
from casewise.imports.reading import Reading
from casewise.imports.receipts import Findings
from casewise.imports.staged_parties import number_mentions, store_claims
from casewise.imports.staging import Staging
from casewise.imports.values.times import Times
from casewise.parties import places
from casewise.parties.places import Location
from casewise.parties.register import PROVISIONAL
from casewise.records.kind import RecordKind
from casewise.records.kinds import follow_identity, record_kind

# With this many times and not one of them past the minute, a program has zeroed the seconds.
ENOUGH_TO_TELL = 10
MANY_ROWS = 1000


def _reader_of(kind: RecordKind) -> Callable[[RecordKind, Section, Times], ColumnReader]:
    """A kind whose files need more than its declaration says has a module of its name in readers/."""
    name = f"{readers.__name__}.{kind.name}"
    module = importlib.import_module(name) if importlib.util.find_spec(name) else declared
    reader: Callable[[RecordKind, Section, Times], ColumnReader] = module.column_reader
    return reader


def import_records(tx: CaseScope, import_id: int, reading: Reading) -> None:
    kind, found = record_kind(reading.options.kind), reading.found
    staging, clocks = Staging(tx, kind), []

    def begin(section: Section) -> Reader:
        clocks.append(Times(section, tx.zone))
        reader = _reader_of(kind)(kind, section, clocks[-1])

        def stage(batch: Batch) -> None:
            for records in reader.read(batch):
                staging.add(batch, records)

        return Reader(reader.start, stage)

    with staging.filling():
        reading.walk(begin)
    for clock in clocks:
        clock.check_one_year()
    reading.require_records()
    grain = _describe(staging, reading)
    if not reading.preview:
        lock_case(tx)
    no = PROVISIONAL if reading.preview else receipts.take_number(tx, import_id)
    if not found.owners:
        return
    locations = _settle_places(tx, staging, reading)
    parties = number_mentions(tx, staging.mentions, store=not reading.preview)
    incoming = _incoming(staging, parties, grain)
    for note in kind.check(tx, incoming, no, found.sheets):
        reading.note(note)
    new, repeats = _count(tx, kind, no, incoming, parties if reading.preview else None, found)
    if reading.preview:
        return
    store_claims(tx, no, parties)
    places.claim(tx, no, locations, listed=False)
    reading.progress(0.6)
    columns = ", ".join(kind.stored_columns)
    if repeats:
        tx.rows(f"insert into {kind.repeats} ({columns}) select {columns} from ({repeats}) r", no=no)
    tx.rows(f"insert into {kind.table} ({columns}) select {columns} from ({new}) r order by pair, {kind.time}", no=no)
    reading.progress(0.9)
    kind.after_change(tx, [no])
    follow_identity(tx)
    if found.stored >= MANY_ROWS:
        tx.rows("select analyse_records()")


def _settle_places(tx: CaseScope, staging: Staging, reading: Reading) -> dict[str, Location]:
    """Gives the staged cells the numbers that the case knows them by."""
    mentions, its = staging.mentions.name, f"letter = '{PLACE.letter}'"
    renamed, locations = settle(tx, reading, tx.values(f"select distinct number from {mentions} where {its}"))
    tx.rows(
        f"update {mentions} set number = new from unnest(%(old)s::text[], %(new)s::text[]) as renamed (old, new)"
        f" where {its} and number = old",
        old=list(renamed),
        new=list(renamed.values()),
    )
    return locations


def _describe(staging: Staging, reading: Reading) -> int:
    """Fills in what a preview shows, and gives the finest grain that the file's times can have."""
    tx, found, staged = staging.tx, reading.found, staging.records.name
    tally = temporary_from(
        tx,
        "tally",
        "select own, count(*), min(at) as first, max(at) as last, bool_or(at %% 60 <> 0) as seconds,"
        f" max(grain) as grain from {staged} group by 1",
    )
    whole = tx.rows(
        "select to_timestamp(min(first)) as first, to_timestamp(max(last)) as last, bool_or(seconds) as seconds,"
        f" max(grain) as grain from {tally}"
    )[0]
    if whole["first"]:
        found.first_at, found.last_at = whole["first"].astimezone(tx.zone), whole["last"].astimezone(tx.zone)
    if whole["grain"] == WHOLE_DAY:
        reading.note(Phrase("imports.dates_only"))
    found.owners = tx.values(
        f"select coalesce(nullif(number, ''), name, '') from {tally} join {staging.mentions.name} on code = own"
        " group by 1 order by sum(count) desc, 1 limit 20"
    )
    found.sample = (
        sorted(staging.sample, key=lambda record: int(record["row"])) if len(found.sheets) < 2 else staging.sample
    )
    typed = any(section.sheet.typed for section in reading.sections)
    zeroed = not whole["seconds"] and (typed or tx.value(f"select count(distinct at) from {staged}") >= ENOUGH_TO_TELL)
    return MINUTE if zeroed else SECOND


def _incoming(staging: Staging, parties: str, finest: int) -> str:
    """A query for the staged rows with the table's columns, and `pair`, by which they are stored together."""
    kind = staging.kind
    nos = {role.name: f"coalesce({role.name}_party.no, 0)" for role in kind.roles}
    joins = [f"left join {parties} {name}_party on {name}_party.code = staged.{name}" for name in nos]
    if kind.other_as_written:
        joins.append(
            "left join short_number short on short.case_id = %(case_id)s"
            " and short.short_no = other_party.no and short.own_no in (0, own_party.no)"
        )
        nos |= {"other": "coalesce(short.full_no, other_party.no, 0)", kind.other_as_written: "short.short_no"}
    return f"""
        select %(case_id)s::bigint as case_id, to_timestamp(at) as {kind.time}, %(no)s::int as import_no, sheet, row_no,
               greatest(grain, {finest})::smallint as grain, {nos["own"]}::int8 << 32 | {nos["other"]} as pair,
               {", ".join([*(f"{no} as {name}" for name, no in nos.items()), *kind.stored_details])}
        from {staging.records.name} staged {" ".join(joins)}
    """


def _count(
    tx: CaseScope, kind: RecordKind, no: int, incoming: str, unstored: str | None, found: Findings
) -> tuple[str, str | None]:
    """Fills in the receipt's counts. Gives a query for the new rows, and one for the repeats if there are any."""
    accepted = found.rows_read - found.rejected
    found.stored = accepted - found.duplicates
    earlier = tx.value(f"select exists (select from {kind.table} where case_id = %(case_id)s)")
    if not (changed := earlier and find_changes(tx, kind, no, incoming, leaving=False, unstored=unstored)):
        return incoming, None
    new, repeats = (
        f"select * from ({incoming}) r where {test} (select from {changed} c where {SAME_ROW})"
        for test in ("not exists", "exists")
    )
    found.stored = count_lines(tx, new, no)
    found.duplicates = accepted - found.stored
    return new, repeats
