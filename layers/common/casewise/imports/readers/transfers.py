"""The columns of a bank statement: its two sides, and how much went which way."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import TypeVar

from casewise.domain.cells import Memo, clean, name_in, quoted, value
from casewise.domain.numbers import account_in, bare
from casewise.domain.phrases import Phrase
from casewise.imports.batch import Batch, Moment, Records
from casewise.imports.layout import Section, fields_of
from casewise.imports.owners import find_owner, given_owner, owner_name
from casewise.imports.readers.declared import ColumnReader
from casewise.imports.values.quantities import Amounts
from casewise.imports.values.times import Times
from casewise.parties.mentions import Mention
from casewise.records.kind import RecordKind

V = TypeVar("V")
Ends = tuple[Mention, Mention, int]
"""The own side, the other side, and the sign that the columns give the amount, or 0 to leave it."""
Column = Callable[[Batch], list[V]]
OUT = re.compile(r"出|借方?|付|支|支出|转出|付款|出账|d|dr|debit|out")
IN = re.compile(r"进|贷方?|收|入|收入|转入|收款|入账|进账|c|cr|credit|in")
FAILED = re.compile(r"失败|不成功|未成功|关闭|拒绝|已撤销|已取消|fail|declined|rejected|cancel|^(?:否|n|no|false)$")
NO_RECORD = re.compile(
    r"查无|(?:无|没有|未查询?到)(?:相关|符合条件的?)?(?:交易|记录|数据|明细|流水|结果)|no (?:record|transaction)"
)
REVERSAL = re.compile(r"(?<![被已])(?:冲正|冲账|冲销|抹账|红冲)|reversal", re.IGNORECASE)
YES = ("是", "y", "yes", "1", "true")
YUAN = ("人民币", "人民币元", "CNY", "RMB", "156", "元", "01", "001", "1")
CARD = re.compile(r"(?!19|20)[0-9]{16,19}")


def _sign(cell: str) -> int:
    text = value(cell).casefold()
    if text and not (OUT.fullmatch(text) or IN.fullmatch(text)):
        raise ValueError(Phrase("imports.neither_in_nor_out"))
    return 0 if not text else -1 if OUT.fullmatch(text) else 1


def _direction_at(section: Section) -> int:
    """A column of in and out gives the direction under any title. Without it, money out would pass for money in."""
    if section.has("direction") or "direction" in section.mapping:
        return section.at("direction")
    for at in range(len(section.titles)):
        words = [text.casefold() for text in section.values(at)]
        telling = [word for word in words if OUT.fullmatch(word) or IN.fullmatch(word)]
        if set(telling) in ({"c"}, {"d"}):  # One letter throughout may be any code, such as "cleared".
            continue
        if 2 * len(telling) > len(words) >= len(section.sample) / 2 and not fields_of("transfers", section.titles[at]):
            section.candidates["direction"] = [[at]]
            section.note(Phrase("imports.direction_column", title=quoted(section.titles[at])))
            break
    return section.at("direction")


def _serial(cell: str) -> str | None:
    with suppress(ValueError):
        return bare(value(cell)) or None
    return None


def _money(
    section: Section, marked: Callable[[list[str]], bool]
) -> Callable[[Batch, list[bool]], list[tuple[Decimal, bool]]]:
    """The amount, positive into the own account, and whether it is written in red: as taking an entry back."""
    split = section.has("debit") and section.has("credit") and "amount" not in section.mapping
    places = [section.at("debit"), section.at("credit")] if split else [section.at("amount")]
    amounts = Amounts(section, places)
    readers = [section.reader(at, partial(amounts.read, at)) for at in places]
    way_at = -1 if split else _direction_at(section)
    signs = section.reader(way_at, _sign)
    if not split and way_at < 0 and not _two_ended(section):
        section.note(Phrase("imports.direction_from_sign"))

    def written(cells: tuple[str, ...]) -> tuple[Decimal, int]:
        """From the cells of the amounts, and then that of the direction."""
        found = [read[cell] for read, cell in zip(readers, cells, strict=False)]
        if split and all(found):
            raise ValueError(Phrase("imports.debit_and_credit"))
        out = split and (found[0] or found[1] is None)
        amount = found[0] if out else found[-1]
        if amount is None:
            raise section.fault(places[0], cells[0], Phrase("imports.not_an_amount"))
        sign = (-1 if out else 1) if split else signs[cells[-1]]
        if way_at >= 0 and not sign and amount > 0:
            raise section.fault(way_at, cells[-1], Phrase("imports.neither_in_nor_out"))
        return amount + 0, sign

    known = Memo(written)

    def written_out(way: int, cells: list[str]) -> bool:
        """Whether this is an ordinary payment out whose amount has this sign."""
        with suppress(ValueError):
            amount, sign = known[tuple(cells[at] for at in (*places, way_at))]
            return sign < 0 < amount * way and not marked(cells) and any(map(str.isdigit, cells[dated]))
        return False

    # Some banks give money out both a direction and a minus sign. At the others a minus sign takes an entry back.
    dated = next(section.columns[name][0] for name in ("date", "start", "time") if name in section.columns)
    unsigned = (split or way_at >= 0) and (
        any(map(partial(written_out, 1), section.rows())) or not any(map(partial(written_out, -1), section.rows()))
    )

    def signed(found: tuple[Decimal, int], is_marked: bool) -> tuple[Decimal, bool]:
        amount, sign = found
        if sign < 0 and (unsigned or (amount < 0 and is_marked)):
            return -amount, amount < 0 or is_marked
        return amount, amount * sign < 0 or is_marked

    return lambda batch, marks: batch.each(signed, batch.read(known, *places, way_at), marks)


def _checks(section: Section) -> Column[None]:
    status_at, currency_at = section.at("status"), section.at("currency")
    refusals = ("0",) if "是否" in section.title(status_at) else ()
    currencies = list(YUAN) if section.region == "CN" else section.values(currency_at)[:1]

    def check(cells: tuple[str, str]) -> None:
        status, currency = value(cells[0]).casefold(), value(cells[1])
        if FAILED.search(status) or status in refusals:
            raise section.fault(status_at, cells[0], Phrase("imports.transaction_failed"))
        if currency and currencies and currency.upper() not in map(str.upper, currencies):
            raise section.fault(currency_at, currency, Phrase("imports.other_currency", currency=currencies[0]))

    checked = Memo(check)
    return lambda batch: batch.read(checked, status_at, currency_at)


def _side(section: Section, side: str) -> Column[Mention]:
    """Statements fill in the card, or else the account behind it."""
    places, name_at = section.every(f"{side}Account") or [-1], section.at(f"{side}Name")
    accounts, names = [section.reader(at, account_in) for at in places], section.reader(name_at, name_in)

    def mention(cells: tuple[str, ...]) -> Mention:
        numbers = (read[cell] for read, cell in zip(accounts, cells, strict=False))
        return Mention(next(filter(None, numbers), ""), names[cells[-1]])

    mentions = Memo(mention)
    return lambda batch: batch.read(mentions, *places, name_at)


def _two_ended(section: Section) -> bool:
    return section.has("payerAccount") and section.has("payeeAccount") and not section.has("otherAccount")


def _owned(own: Mention) -> Mention:
    if not own.number:
        raise ValueError(Phrase("imports.own_account_empty"))
    return own


def _own_and_other(section: Section) -> Column[Ends]:
    if section.has("ownAccount"):
        owner, name = given_owner(section, account_in), None
    else:
        owner = find_owner(section, "ownAccount", account_in, lambda number: bool(CARD.fullmatch(number)))
        name = owner_name(section)
    owns, others = _side(section, "own"), _side(section, "other")
    filled = Memo[Mention, Mention](lambda own: _owned(Mention(own.number or owner, own.name or name)))
    return lambda batch: batch.each(lambda own, other: (filled[own], other, 0), owns(batch), others(batch))


def _payer_and_payee(section: Section) -> Column[Ends]:
    columns = [_side(section, side) for side in ("own", "payer", "payee")]
    owner = given_owner(section, account_in)
    if not owner and not section.has("ownAccount"):
        section.note(Phrase("imports.no_owner_given"))

    def ends(own: Mention, payer: Mention, payee: Mention) -> Ends:
        holder = own.number or owner
        if not holder:
            payer, payee = (end._replace(subject=bool(end.number)) for end in (payer, payee))
        if (holder or payer.number or payee.number) == payer.number:
            return _owned(payer), payee, -1
        if holder not in (payee.number, ""):
            raise ValueError(Phrase("imports.owner_not_in_payment"))
        return payee, payer, 1

    return lambda batch: batch.each(ends, *(column(batch) for column in columns))


def _explained(fault: ValueError, cells: list[str]) -> ValueError:
    no_record = NO_RECORD.search(" ".join(cells).casefold())
    return ValueError(Phrase("imports.bank_reports_no_record")) if no_record else fault


def column_reader(kind: RecordKind, section: Section, times: Times) -> ColumnReader:
    sides = (_payer_and_payee if _two_ended(section) else _own_and_other)(section)
    memo_places, serial_at, flag_at = section.every("memo") or [-1], section.at("serial"), section.at("reversal")

    def remarks(cells: tuple[str, ...]) -> tuple[str | None, bool]:
        """The memo, and whether it or the flag after it marks a reversal."""
        memo = "; ".join(dict.fromkeys(clean(cell) for cell in cells[:-1] if value(cell)))
        return memo or None, value(cells[-1]).casefold() in YES or bool(REVERSAL.search(memo + cells[-1]))

    known, serials, time_of = Memo(remarks), section.reader(serial_at, _serial), times.reader()
    money = _money(section, lambda cells: known[tuple(cells[at] for at in (*memo_places, flag_at))][1])
    check = _checks(section)

    def start(cells: list[str]) -> Moment:
        try:
            return time_of(cells)
        except ValueError as fault:
            raise _explained(fault, cells) from None

    def entry(ends: Ends, written: tuple[Decimal, bool]) -> tuple[Mention, Mention, Decimal, bool]:
        return ends[0], ends[1], abs(written[0]) * ends[2] + 0 if ends[2] else written[0], written[1]

    def read(batch: Batch) -> list[Records]:
        memos, marks = zip(*batch.read(known, *memo_places, flag_at), strict=True)
        amounts = money(batch, list(marks))
        batch.faults = {at: _explained(fault, batch.rows[at]) for at, fault in batch.faults.items()}
        check(batch)
        entries = (found or (None,) * 4 for found in batch.each(entry, sides(batch), amounts))
        columns = zip(("own", "other", "amount", "reversal"), zip(*entries, strict=True), strict=True)
        return [{**dict(columns), "memo": memos, "serial": batch.read(serials, serial_at)}]

    return ColumnReader(start, read)
