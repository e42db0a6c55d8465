"""Rows of a bank statement to transfers."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial

from casewise.db.scope import CaseScope
from casewise.domain.phrases import Phrase
from casewise.imports.layout import Section, fields_of
from casewise.imports.owners import find_owner, given_owner, owner_name
from casewise.imports.staging import RowReader, Staging
from casewise.imports.values.cells import Memo, clean, name_in, quoted, value
from casewise.imports.values.phones import account_in, bare
from casewise.imports.values.quantities import Amounts
from casewise.imports.values.times import Times

Sides = Callable[[list[str], Decimal], tuple[str, str | None, str, str | None, Decimal]]
"""Own account and name, other account and name, and the amount as the own account sees it."""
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


def _money(section: Section, marked: Callable[[list[str]], bool]) -> Callable[[list[str]], tuple[Decimal, bool]]:
    """The amount, positive into the own account, and whether it is written in red: as taking an entry back."""
    split = section.has("debit") and section.has("credit") and "amount" not in section.mapping
    places = [section.at("debit"), section.at("credit")] if split else [section.at("amount")]
    amounts = Amounts(section, places)
    readers = [section.reader(at, partial(amounts.read, at)) for at in places]
    way_at = -1 if split else _direction_at(section)
    signs = section.reader(way_at, _sign)
    if not split and way_at < 0 and not _two_ended(section):
        section.note(Phrase("imports.direction_from_sign"))

    def written(cells: list[str]) -> tuple[Decimal, int]:
        found = [read[cells[at]] for at, read in zip(places, readers, strict=True)]
        if split and all(found):
            raise ValueError(Phrase("imports.debit_and_credit"))
        out = split and (found[0] or found[1] is None)
        amount = found[0] if out else found[-1]
        if amount is None:
            raise section.fault(places[0], cells[places[0]], Phrase("imports.not_an_amount"))
        sign = (-1 if out else 1) if split else signs[cells[way_at]]
        if way_at >= 0 and not sign and amount > 0:
            raise section.fault(way_at, cells[way_at], Phrase("imports.neither_in_nor_out"))
        return amount, sign

    def written_out(way: int, cells: list[str]) -> bool:
        """Whether this is an ordinary payment out whose amount has this sign."""
        with suppress(ValueError):
            amount, sign = written(cells)
            return sign < 0 < amount * way and not marked(cells) and any(map(str.isdigit, cells[dated]))
        return False

    # Some banks give money out both a direction and a minus sign. At the others a minus sign takes an entry back.
    dated = next(section.columns[name][0] for name in ("date", "start", "time") if name in section.columns)
    unsigned = (split or way_at >= 0) and (
        any(map(partial(written_out, 1), section.rows())) or not any(map(partial(written_out, -1), section.rows()))
    )

    def read(cells: list[str]) -> tuple[Decimal, bool]:
        amount, sign = written(cells)
        if sign < 0 and (unsigned or (amount < 0 and marked(cells))):
            return -amount, amount < 0
        return amount, amount * sign < 0

    return read


def _checks(section: Section) -> Callable[[list[str]], None]:
    status_at, currency_at = section.at("status"), section.at("currency")
    refusals = ("0",) if "是否" in section.title(status_at) else ()
    currencies = list(YUAN) if section.region == "CN" else section.values(currency_at)[:1]

    def check(cells: list[str]) -> None:
        status, currency = value(cells[status_at]).casefold(), value(cells[currency_at])
        if FAILED.search(status) or status in refusals:
            raise section.fault(status_at, cells[status_at], Phrase("imports.transaction_failed"))
        if currency and currencies and currency.upper() not in map(str.upper, currencies):
            raise section.fault(currency_at, currency, Phrase("imports.other_currency", currency=currencies[0]))

    return check


def _account(section: Section, name: str) -> Callable[[list[str]], str]:
    """Statements fill in the card, or else the account behind it."""
    readers = [(at, section.reader(at, account_in)) for at in section.every(name)]
    return lambda cells: next(filter(None, (read[cells[at]] for at, read in readers)), "")


def _two_ended(section: Section) -> bool:
    return section.has("payerAccount") and section.has("payeeAccount") and not section.has("otherAccount")


def _own_and_other(section: Section) -> Sides:
    if section.has("ownAccount"):
        owner, name = given_owner(section, account_in), None
    else:
        owner = find_owner(section, "ownAccount", account_in, lambda number: bool(CARD.fullmatch(number)))
        name = owner_name(section)
    own_of, other_of = _account(section, "ownAccount"), _account(section, "otherAccount")
    names = [(at, section.reader(at, name_in)) for at in (section.at("ownName"), section.at("otherName"))]

    def sides(cells: list[str], amount: Decimal) -> tuple[str, str | None, str, str | None, Decimal]:
        own_name, other_name = [names_of[cells[at]] for at, names_of in names]
        return own_of(cells) or owner, own_name or name, other_of(cells), other_name, amount

    return sides


def _payer_and_payee(section: Section) -> Sides:
    own_of, payer_of, payee_of = (_account(section, f"{side}Account") for side in ("own", "payer", "payee"))
    names = [(at, section.reader(at, name_in)) for at in (section.at("payerName"), section.at("payeeName"))]
    owner = given_owner(section, account_in)
    if not owner and not section.has("ownAccount"):
        section.note(Phrase("imports.no_owner_given"))

    def sides(cells: list[str], amount: Decimal) -> tuple[str, str | None, str, str | None, Decimal]:
        payer, payee = payer_of(cells), payee_of(cells)
        payer_name, payee_name = [names_of[cells[at]] for at, names_of in names]
        own = own_of(cells) or owner or payer or payee
        if own == payer:
            return payer, payer_name, payee, payee_name, -abs(amount)
        if own != payee:
            raise ValueError(Phrase("imports.owner_not_in_payment"))
        return payee, payee_name, payer, payer_name, abs(amount)

    return sides


def row_reader(section: Section, staging: Staging, times: Times) -> RowReader:
    sides = (_payer_and_payee if _two_ended(section) else _own_and_other)(section)
    memo_places, serial_at, flag_at = section.every("memo"), section.at("serial"), section.at("reversal")

    def memo_of(cells: list[str]) -> str:
        return "; ".join(dict.fromkeys(clean(cells[at]) for at in memo_places if value(cells[at])))

    def marked(cells: list[str]) -> bool:
        return value(cells[flag_at]).casefold() in YES or bool(REVERSAL.search(memo_of(cells) + cells[flag_at]))

    start, money, check = times.reader(), _money(section, marked), _checks(section)
    pairs = Memo[tuple[str, str | None, str, str | None], int](lambda ends: staging.pair(*ends))

    def read(sheet: int, row: int, cells: list[str]) -> None:
        try:
            (at, grain), (amount, red) = start(cells), money(cells)
        except ValueError:
            if NO_RECORD.search(" ".join(cells).casefold()):
                raise ValueError(Phrase("imports.bank_reports_no_record")) from None
            raise
        check(cells)
        own, own_name, other, other_name, amount = sides(cells, amount)
        if not own:
            raise ValueError(Phrase("imports.own_account_empty"))
        details = amount + 0, memo_of(cells) or None, _serial(cells[serial_at]), red or marked(cells)
        pair = pairs[own, own_name, other, other_name]
        staging.add((at, row, pair, sheet, grain, *details))

    return read


def mark_reversed(tx: CaseScope) -> None:
    """Pairs each reversal with the latest entry that it takes back, in whichever file that came."""
    rows = tx.rows(
        """
        select import_no, sheet, row_no, own, other, amount, reversal from transfer
        where case_id = %(case_id)s and (own, other, abs(amount)) in (
            select own, other, abs(amount) from transfer where case_id = %(case_id)s and reversal
        )
        order by booked_at, reversal, import_no, sheet, row_no
        """
    )
    standing: dict[tuple[int, int, Decimal], list[dict[str, int]]] = {}
    paired = []
    for row in rows:
        if row["reversal"] and (earlier := standing.get((row["own"], row["other"], -row["amount"]))):
            entry = earlier.pop()
            paired += [one | {"known": max(row["import_no"], entry["import_no"])} for one in (row, entry)]
        else:
            standing.setdefault((row["own"], row["other"], row["amount"]), []).append(row)
    tx.rows("update transfer set reversed_in = null where case_id = %(case_id)s and reversed_in is not null")
    tx.rows(
        """
        update transfer t set reversed_in = p.known
        from unnest(%(import_no)s::int[], %(sheet)s::int[], %(row_no)s::int[], %(known)s::int[])
            as p (no, sheet, line, known)
        where t.case_id = %(case_id)s and (t.import_no, t.sheet, t.row_no) = (p.no, p.sheet, p.line)
        """,
        **{name: [row[name] for row in paired] for name in ("import_no", "sheet", "row_no", "known")},
    )
