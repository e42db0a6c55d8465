"""`money_link`: money that reaches a subject from somebody they talk to, above all when it only passes through."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal
from math import log
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from casewise.analysis.signals.finding import Cells, Finding, about_pair, graded
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.texts import JOINS
from casewise.analysis.signals.thresholds import THRESHOLDS, limit
from casewise.analysis.tables import MOST_IN_SOURCE
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Source
from casewise.domain.handles import account_handle
from casewise.domain.precision import WHOLE_DAY

IN_PERIOD = "case_id = %(case_id)s and reversed_in is null and booked_at >= %(start)s and booked_at < %(end)s"
# Each account is looked up by itself, where joins would read every person and phone of the case.
LINKS = """
    select a.no as account, a.person_no, holder.name, ph.no as phone, a.person_no = candidate.no as declared
    from account a,
    lateral (select name from person where case_id = %(case_id)s and no = a.person_no offset 0) holder,
    lateral (
        select a.person_no as no union select no from person where case_id = %(case_id)s and name = holder.name
    ) candidate,
    lateral (select no from phone where case_id = %(case_id)s and person_no = candidate.no offset 0) ph
    where a.case_id = %(case_id)s and a.person_no is not null
"""


@dataclass
class Holder:
    """A person with accounts. `phones` says of each of theirs whether it was declared, or only shares their name."""

    name: str | None
    accounts: set[int] = field(default_factory=set)
    phones: dict[int, bool] = field(default_factory=dict)


class Payment(NamedTuple):
    at: datetime
    place: tuple[int, int, int]
    payer: int
    payee: int
    amount: Decimal
    day_only: bool

    def follows(self, earlier: "Payment", wait: timedelta) -> bool:
        """Whether this is known to come after the other, and no later than `wait`."""
        if self.day_only or earlier.day_only:
            return timedelta() < self.at.date() - earlier.at.date() <= wait
        return timedelta() <= self.at - earlier.at <= wait


Route = tuple[Holder, Holder, int, str]
"""A payer, a payee, the pair of their phones, and how those were joined to the accounts."""


def money_link(case: CaseScope, ledger: Ledger) -> Iterator[Finding]:
    if not case.value("select exists (select from account where case_id = %(case_id)s)"):
        return
    first, last = ledger.period.start_date, ledger.period.end_date
    period = {
        "start": datetime.combine(first or datetime(1900, 1, 1), time(), case.zone),
        "end": datetime.combine(last or datetime(9998, 12, 31), time(), case.zone) + timedelta(days=1),
    }
    holders = _holders(case, ledger)
    routes = list(_routes(case, ledger, holders, period))
    if not routes:
        return
    accounts = sorted({account for payer, *_ in routes for account in payer.accounts})
    touching: dict[int, list[Payment]] = defaultdict(list)
    for payment in _once(
        case.rows(
            "select booked_at at time zone %(zone)s as booked_at, grain, import_no, sheet, row_no, own, other, amount"
            f" from transfer where {IN_PERIOD}"
            " and (own = any(%(accounts)s::int[]) or other = any(%(accounts)s::int[]))",
            accounts=accounts,
            zone=case.timezone,
            **period,
        )
    ):
        for account in {payment.payer, payment.payee}:
            touching[account].append(payment)
    for (payer, payee, pair, join), usual in zip(routes, _usual_receipts(case, routes, period), strict=True):
        payments = sorted({payment for account in payer.accounts for payment in touching[account]})
        if finding := _judge(case, ledger, (payer, payee), pair, join, payments, usual):
            yield finding


def _holders(case: CaseScope, ledger: Ledger) -> dict[int, Holder]:
    """By account."""
    people: dict[int, Holder] = {}
    for link in case.rows(LINKS):
        holder = people.setdefault(link["person_no"], Holder(link["name"]))
        holder.accounts.add(link["account"])
        phone = int(ledger.directory.leader[link["phone"]]) if ledger.by_person else link["phone"]
        holder.phones[phone] = link["declared"]
    return {account: holder for holder in people.values() for account in holder.accounts}


def _routes(case: CaseScope, ledger: Ledger, holders: dict[int, Holder], period: dict[str, Any]) -> Iterator[Route]:
    """Payers who talk to a subject whom they paid enough, with their best-attested pair of phones."""
    subjects = [no for no, holder in holders.items() if any(ledger.is_subject[p] for p in holder.phones)]
    totals: dict[tuple[int, int], Decimal] = defaultdict(Decimal)
    for flow in case.rows(
        f"""
        select case when amount > 0 then other else own end as payer,
               case when amount > 0 then own else other end as payee, sum(abs(amount)) as total
        from transfer where {IN_PERIOD} and case when amount > 0 then own else other end = any(%(subjects)s::int[])
        group by 1, 2
        """,
        subjects=subjects,
        **period,
    ):
        if flow["payer"] in holders:
            totals[min(holders[flow["payer"]].accounts), min(holders[flow["payee"]].accounts)] += flow["total"]
    for (paying, paid), total in sorted(totals.items()):
        payer, payee = holders[paying], holders[paid]
        if total < limit("money_total") or payer is payee or (payer.name and payer.name == payee.name):
            continue
        pairs = [
            (theirs, ours, int(ledger.calls[pair]), pair)
            for own, ours in payee.phones.items()
            for other, theirs in payer.phones.items()
            if (pair := ledger.pair(own, other)) is not None and ledger.calls[pair] >= limit("money_calls")
        ]
        if pairs:
            theirs, ours, _, pair = max(pairs)
            yield payer, payee, pair, "name" if not theirs else "declared" if ours else "subject_name"


def _once(records: list[Record]) -> list[Payment]:
    """A payment is on both parties' statements, often at different times. The fuller statement speaks for both."""
    sides: dict[tuple[int, int, Decimal], tuple[list[Payment], list[Payment]]] = defaultdict(lambda: ([], []))
    for r in records:
        payer, payee = (r["other"], r["own"]) if r["amount"] > 0 else (r["own"], r["other"])
        place = r["import_no"], r["sheet"], r["row_no"]
        payment = Payment(r["booked_at"], place, payer, payee, abs(r["amount"]), r["grain"] == WHOLE_DAY)
        if payment.amount:
            sides[payer, payee, payment.amount][r["amount"] < 0].append(payment)
    fuller = (max(both, key=lambda side: (len(side), sum(not p.day_only for p in side))) for both in sides.values())
    return [payment for side in fuller for payment in side]


def _relayed(paid: list[Payment], receipts: list[Payment]) -> dict[Payment, Payment]:
    """Each payment with the receipt that it passes on; none if the account is so busy that chance would match them."""
    wait, share = timedelta(days=limit("money_relay_days")), Decimal(THRESHOLDS["money_relay_share"].value) / 100
    funding: dict[Payment, Payment] = {}
    used: set[Payment] = set()
    least = [(share * r.amount, r) for r in receipts]
    alike = {payment: [r for low, r in least if low <= payment.amount <= r.amount] for payment in paid}
    for payment in paid:
        if fitting := [r for r in alike[payment] if r not in used and payment.follows(r, wait)]:
            funding[payment] = fitting[-1]
            used.add(fitting[-1])
    if not funding:
        return funding
    span = max(receipts[-1].at - receipts[0].at, wait)
    by_chance = sum(min(len(set(alike[payment]) - used) * wait / span, 1) for payment in paid)
    return funding if len(funding) >= 2 * by_chance and _total(list(funding)) >= limit("money_total") else {}


def _total(payments: list[Payment]) -> Decimal:
    return sum((payment.amount for payment in payments), Decimal())


def _source(payments: list[Payment]) -> Source | None:
    return Source(records="transfers", rows=[p.place for p in payments]) if len(payments) <= MOST_IN_SOURCE else None


def _usual_receipts(case: CaseScope, routes: list[Route], period: dict[str, Any]) -> list[Record]:
    """For each route, what its payee receives from everybody else."""
    sides = [
        {"n": n, "owns": [*payee.accounts], "ends": [*payer.accounts | payee.accounts]}
        for n, (payer, payee, *_) in enumerate(routes)
    ]
    return case.rows(
        f"""
        select usual.* from jsonb_to_recordset(%(sides)s) as route(n int, owns int[], ends int[]), lateral (
            select percentile_disc(0.5) within group (order by amount) as median, array_agg(distinct other) as others
            from transfer where {IN_PERIOD} and own = any(owns) and amount >= 0 and other <> all(ends)
        ) as usual order by n
        """,
        sides=Jsonb(sides),
        **period,
    )


def _judge(
    case: CaseScope,
    ledger: Ledger,
    holders: tuple[Holder, Holder],
    pair: int,
    join: str,
    payments: list[Payment],
    usual: Record,
) -> Finding | None:
    payer, payee = holders
    paid = [p for p in payments if p.payer in payer.accounts and p.payee in payee.accounts]
    returned = [p for p in payments if p.payer in payee.accounts]
    receipts = [p for p in payments if p.payer not in payer.accounts and p.payer not in payee.accounts]
    total, funding = _total(paid), _relayed(paid, receipts)
    if total < limit("money_total"):
        return None
    # Among many small payments, a few always happen to resemble a receipt.
    if 2 * _total(list(funding)) < total and _total(list(funding)) < limit("money_total") * len(funding):
        funding = {}
    typical = float(_total(list(funding) or paid)) / len(funding or paid)
    outsized = typical >= limit("money_ratio") * float(usual["median"] or 0)
    # Money that goes both ways is a loan or a shared purse.
    mutual = 2 * _total(returned) >= total
    if not funding and (mutual or not outsized):
        return None

    source = _source(paid)
    evidence: Cells = {"paidAmount": (f"{total:f}", source), "paidTransfers": (len(paid), source)}
    if funding:
        evidence["relayedTransfers"] = (len(funding), _source(list(funding)))
        evidence["fundingAmount"] = (f"{_total(list(funding.values())):f}", _source(list(funding.values())))
    if usual["median"] is not None and len(usual["others"]) <= MOST_IN_SOURCE:
        owns = sorted(payee.accounts)
        baseline = Source(records="transfers", owns=owns, others=usual["others"], direction="in", **vars(ledger.period))
        evidence["usualReceipt"] = (f"{usual['median']:f}", baseline)
    evidence["pairCalls"] = (int(ledger.calls[pair]), ledger.pair_source(pair))
    evidence["joinedBy"] = (JOINS[join].say(case.language), source)

    large, several = typical >= limit("money_total"), limit("money_high_transfers")
    notable = outsized and not mutual and join != "name" and (bool(funding) or (large and len(paid) >= several))
    level = graded(len(funding) >= several and large and join == "declared", notable)
    variant = "relayed" if funding else "direct"
    finding = about_pair(ledger, pair, "money_link", level, log(total) + len(funding), evidence, variant)
    for name, accounts in (("payerAccount", {p.payer for p in paid}), ("payeeAccount", {p.payee for p in paid})):
        finding.context[name] = (" ".join(map(account_handle, sorted(accounts))), source)
    return finding
