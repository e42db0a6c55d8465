"""Imports a file of calls or transfers: stages its rows, then stores those that are new."""

from datetime import datetime
from typing import Any

from casewise.db.rollup import blocks
from casewise.db.scope import CaseScope
from casewise.domain.precision import MINUTE, WHOLE_DAY
from casewise.imports import calls, naming, receipts, transfers
from casewise.imports.layout import Section
from casewise.imports.locks import lock_case
from casewise.imports.overlap import CALLS, LEDGERS, SAME_ROW, Ledger, count_lines, find_changes
from casewise.imports.reading import SHOWN_ROWS, Reading
from casewise.imports.receipts import Findings
from casewise.imports.staging import RowReader, Staging, derive
from casewise.imports.values.times import Times

# With this many times and not one of them past the minute, a program has zeroed the seconds.
ENOUGH_TO_TELL = 10
MANY_ROWS = 1000
# A preview takes no lock, so its numbers lie above any that another import may take meanwhile.
PROVISIONAL = 2**30


def import_records(tx: CaseScope, import_id: int, reading: Reading) -> None:
    ledger, found = LEDGERS[reading.options.kind], reading.found
    staging, clocks = Staging(tx, ledger.staged), []

    def begin(section: Section) -> RowReader:
        clocks.append(Times(section, tx.zone))
        return (calls.row_reader if ledger is CALLS else transfers.row_reader)(section, staging, clocks[-1])

    with staging.filling():
        reading.walk(begin)
    for clock in clocks:
        clock.check_one_year()
    reading.require_records()
    tx.rows("analyze staged (pair), staged_pair (pair, own, other)")
    coarse = _describe(tx, ledger, reading)
    derive(
        tx,
        "mention",
        """
        select own as number, own_name as name, min(pair) * 2 as place from staged_pair group by 1, 2
        union all
        select other, other_name, min(pair) * 2 + 1 from staged_pair group by 1, 2
        """,
    )
    if reading.preview:
        naming.number(tx, ledger.parties, PROVISIONAL)
        _count(tx, ledger, PROVISIONAL, _incoming(tx, ledger, coarse), found)
        return
    lock_case(tx)
    no = receipts.take_number(tx, import_id)
    naming.register(tx, ledger.parties)
    naming.claim_from_records(tx, ledger.parties, no)
    reading.progress(0.6)
    new, repeats = _count(tx, ledger, no, _incoming(tx, ledger, coarse), found)
    if repeats:
        tx.rows(f"insert into {ledger.repeats} select {ledger.columns} from ({repeats}) r", no=no)
    tx.rows(f"insert into {ledger.table} select {ledger.columns} from ({new}) r order by place", no=no)
    reading.progress(0.9)
    refresh(tx, ledger, [no])
    if found.stored >= MANY_ROWS:
        tx.rows("select analyse_records()")


def refresh(tx: CaseScope, ledger: Ledger, nos: list[int]) -> None:
    """Brings what is derived from these imports' rows up to date."""
    if ledger is CALLS:
        blocks.refresh(tx, nos)
    else:
        transfers.mark_reversed(tx)


def _describe(tx: CaseScope, ledger: Ledger, reading: Reading) -> bool:
    """Fills in what a preview shows, and tells whether the file has lost its seconds."""
    found = reading.found
    derive(
        tx,
        "tally",
        "select pair, count(*), min(at) as first, max(at) as last, bool_or(at %% 60 <> 0) as seconds,"
        " max(grain) as grain from staged group by 1",
    )
    whole = tx.rows(
        "select to_timestamp(min(first)) as first, to_timestamp(max(last)) as last, bool_or(seconds) as seconds,"
        " max(grain) as grain from tally"
    )[0]
    if whole["first"]:
        found.first_at, found.last_at = whole["first"].astimezone(tx.zone), whole["last"].astimezone(tx.zone)
    if whole["grain"] == WHOLE_DAY:
        reading.note("Records with a date and no time are left out of hours, meetings and the order within a day.")
    found.owners = tx.values(
        "select own from tally join staged_pair using (pair) group by 1 order by sum(count) desc, 1 limit 20"
    )
    first = f"(select * from staged limit {SHOWN_ROWS}) first join staged_pair using (pair)"
    found.sample = [
        _understood(tx, ledger, row) for row in tx.rows(f"select * from {first} order by sheet, row_no, pair")
    ]
    typed = any(section.sheet.typed for section in reading.sections)
    return not whole["seconds"] and (typed or tx.value("select count(distinct at) from staged") >= ENOUGH_TO_TELL)


def _understood(tx: CaseScope, ledger: Ledger, row: dict[str, Any]) -> dict[str, str]:
    party = "Number" if ledger is CALLS else "Account"
    start = datetime.fromtimestamp(row["at"], tx.zone)
    shown = {"row": row["row_no"], "start": (start.date() if row["grain"] == WHOLE_DAY else start).isoformat()}
    shown |= {f"own{party}": row["own"], "ownName": row["own_name"]}
    shown |= {f"other{party}": row["other"], "otherName": row["other_name"]}
    if ledger is CALLS:
        shown["direction"] = ("", "out", "in")[row["direction"]]
        shown["recordType"] = "text" if row["is_text"] else "call"
    shown |= {name: row[name] for name in ("duration", "cell", "amount", "memo", "serial") if name in row}
    return {name: "" if cell is None else str(cell)[:200] for name, cell in shown.items()}


def _incoming(tx: CaseScope, ledger: Ledger, coarse: bool) -> str:
    """A query for the staged rows with the table's columns. In the order of `place`, a pair's rows lie together."""
    derive(
        tx,
        "linked",
        """
        select *, dense_rank() over (order by own, other) << 32 as rank from (
            select pair, mine.no as own, coalesce(short.full_no, theirs.no, 0) as other, short.short_no as dialled
            from staged_pair join numbered mine on mine.number = own left join numbered theirs on theirs.number = other
            left join short_number short on %(calls)s and short.case_id = %(case_id)s
                and short.short_no = theirs.no and short.own_no in (0, mine.no)
        ) sides
        """,
        calls=ledger is CALLS,
    )
    return f"""
        select %(case_id)s::bigint as case_id, to_timestamp(at) as {ledger.time}, %(no)s::int as import_no, sheet,
               row_no, own, other, dialled, greatest(grain, {MINUTE if coarse else 0})::smallint as grain,
               {", ".join(ledger.staged)}, null::int as reversed_in, rank + at as place
        from staged join linked using (pair)
    """


def _count(tx: CaseScope, ledger: Ledger, no: int, incoming: str, found: Findings) -> tuple[str, str | None]:
    """Fills in the receipt's counts. Gives a query for the new rows, and one for the repeats if there are any."""
    found.stored = accepted = found.rows_read - found.rejected
    earlier = tx.value(f"select exists (select from {ledger.table} where case_id = %(case_id)s)")
    if not (earlier and find_changes(tx, ledger, no, incoming, leaving=False)):
        return incoming, None
    new, repeats = (
        f"select * from ({incoming}) r where {test} (select from changed c where {SAME_ROW})"
        for test in ("not exists", "exists")
    )
    found.stored = count_lines(tx, new, no)
    found.duplicates = accepted - found.stored
    return new, repeats
