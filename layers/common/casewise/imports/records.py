"""Imports a file of calls or transfers: stages its rows, then stores those that are new."""

from datetime import datetime
from typing import Any

from casewise.db import rollup
from casewise.db.scope import CaseScope
from casewise.imports import calls, naming, receipts, transfers
from casewise.imports.layout import Section
from casewise.imports.locks import lock_case
from casewise.imports.overlap import CALLS, LEDGERS, SAME_ROW, Ledger, find_changes, recount
from casewise.imports.reading import SHOWN_ROWS, Reading
from casewise.imports.staging import RowReader, Staging, derive
from casewise.imports.times import MINUTE, WHOLE_DAY, Times

# With this many times and not one of them past the minute, a program has zeroed the seconds.
ENOUGH_TO_TELL = 10
MANY_ROWS = 1000


def import_records(tx: CaseScope, import_id: int, reading: Reading) -> None:
    ledger, found = LEDGERS[reading.options.kind], reading.found
    staging, clocks = Staging(tx, ledger.staged), []

    def begin(section: Section) -> RowReader:
        clocks.append(Times(section))
        return (calls.row_reader if ledger is CALLS else transfers.row_reader)(section, staging, clocks[-1])

    with staging.filling():
        reading.walk(begin, staging.flush)
    for clock in clocks:
        clock.check_one_year()
    reading.require_records()
    tx.rows("analyze staged")
    coarse = _describe(tx, ledger, reading)
    derive(
        tx,
        "mention",
        """
        select own as number, own_name as name, min(sheet::bigint << 32 | row_no) * 2 as place from staged group by 1, 2
        union all
        select other, other_name, min(sheet::bigint << 32 | row_no) * 2 + 1 from staged group by 1, 2
        """,
    )
    lock_case(tx)
    no = receipts.take_number(tx, import_id)
    naming.register(tx, ledger.parties)
    naming.claim_from_records(tx, ledger.parties, no)
    reading.progress(0.6)
    repeated = _store(tx, ledger, no, _incoming(ledger, coarse))
    reading.progress(0.9)
    found.stored, found.duplicates = recount(tx, ledger, no) if repeated else (found.rows_read - found.rejected, 0)
    refresh(tx, ledger, [no])
    if found.stored >= MANY_ROWS:
        tx.rows("select analyse_records()")


def refresh(tx: CaseScope, ledger: Ledger, nos: list[int]) -> None:
    """Brings what is derived from these imports' rows up to date."""
    if ledger is CALLS:
        rollup.refresh(tx, nos)
    else:
        transfers.mark_reversed(tx)


def _describe(tx: CaseScope, ledger: Ledger, reading: Reading) -> bool:
    """Fills in what a preview shows, and tells whether the file has lost its seconds."""
    found = reading.found
    whole = tx.rows(
        "select to_timestamp(min(at)) as first, to_timestamp(max(at)) as last, bool_or(at %% 60 <> 0) as seconds,"
        " min(grain) as grain from staged"
    )[0]
    if whole["first"]:
        found.first_at, found.last_at = whole["first"].astimezone(tx.zone), whole["last"].astimezone(tx.zone)
    if whole["grain"] == WHOLE_DAY:
        reading.note("The file has no times of day, so each record was placed at midnight.")
    found.owners = tx.values("select own from staged group by 1 order by count(*) desc, 1 limit 20")
    found.sample = [_understood(tx, ledger, row) for row in tx.rows(f"select * from staged limit {SHOWN_ROWS}")]
    typed = any(section.sheet.typed for section in reading.sections)
    return not whole["seconds"] and (typed or tx.value("select count(distinct at) from staged") >= ENOUGH_TO_TELL)


def _understood(tx: CaseScope, ledger: Ledger, row: dict[str, Any]) -> dict[str, str]:
    party = "Number" if ledger is CALLS else "Account"
    shown = {"row": row["row_no"], "start": datetime.fromtimestamp(row["at"], tx.zone).isoformat()}
    shown |= {f"own{party}": row["own"], "ownName": row["own_name"]}
    shown |= {f"other{party}": row["other"], "otherName": row["other_name"]}
    if ledger is CALLS:
        shown["direction"] = ("", "out", "in")[row["direction"]]
        shown["recordType"] = "text" if row["is_text"] else "call"
    shown |= {name: row[name] for name in ("duration", "cell", "amount", "memo", "serial") if name in row}
    return {name: "" if cell is None else str(cell)[:200] for name, cell in shown.items()}


def _incoming(ledger: Ledger, coarse: bool) -> str:
    """The staged rows, in the order of the table's columns."""
    common = "%(case_id)s::bigint as case_id, to_timestamp(at) as {}, %(no)s::int as import_no, row_no, mine.no as own"
    grain = f"greatest(grain, {MINUTE if coarse else 0})::smallint as grain"
    joined = "staged join numbered mine on mine.number = own left join numbered theirs on theirs.number = other"
    if ledger is CALLS:
        return f"""
            select {common.format(ledger.time)}, coalesce(short.full_no, theirs.no, 0) as other, duration, sheet,
                   direction, is_text, cell, short.short_no as dialled, {grain}, device, sim
            from {joined} left join short_number short
                on short.case_id = %(case_id)s and short.short_no = theirs.no and short.own_no in (0, mine.no)
        """
    return f"""
        select {common.format(ledger.time)}, coalesce(theirs.no, 0) as other, sheet, amount, memo, serial, {grain},
               reversal, null::int as reversed_in
        from {joined}
    """


def _store(tx: CaseScope, ledger: Ledger, no: int, incoming: str) -> bool:
    """Inserts pair by pair, so that a pair's rows lie together. Tells whether any row was a repeat."""
    earlier = tx.value(f"select exists (select from {ledger.table} where case_id = %(case_id)s)")
    repeated = earlier and find_changes(tx, ledger, no, incoming, leaving=False)
    rows = f"select * from ({incoming}) r"
    if repeated:
        repeat = f"exists (select from changed c where {SAME_ROW})"
        tx.rows(f"insert into {ledger.repeats} {rows} where {repeat}", no=no)
        rows += f" where not {repeat}"
    tx.rows(f"insert into {ledger.table} {rows} order by own::bigint << 32 | other, {ledger.time}", no=no)
    return bool(repeated)
