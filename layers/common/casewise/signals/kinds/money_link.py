"""Money that reaches a subject from somebody they talk to, above all when it only passes through."""

# ruff: noqa: E501

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal
from math import log
from typing import Any

from psycopg.types.json import Jsonb

from casewise.analysis.tables import MOST_IN_SOURCE
from casewise.analysis.thresholds import COMMON, Threshold
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Source, column
from casewise.domain.handles import account_handle
from casewise.domain.signals import Cells
from casewise.domain.types import words
from casewise.signals.call_tallies import CallTallies
from casewise.signals.declaration import Finding, Role, Shape, SignalKind, Thing, Wording, graded
from casewise.signals.pairs import (
    OTHER_PHONE,
    PAIR_CALLS,
    PERSON_PHONE,
    phone_handles,
)
from casewise.signals.payments import IN_PERIOD, Payment, bounds, source_of, total_of
from casewise.signals.records import CaseRecords

limit = COMMON.plus(
    Threshold("money_calls", 3, "calls", words("付款人与对象的最少通话", "Fewest calls between payer and subject")),
    Threshold("money_total", 10_000, "money", words("转入的最低总额", "Lowest total paid to the subject")),
    Threshold("money_ratio", 2, "count", words("直接转入的单笔金额至少为平常的倍数", "Times the subject's usual receipt that direct payments must average")),
    Threshold("money_relay_days", 7, "days", words("过账的最长间隔", "Longest wait before money is passed on"), in_prompt=True),
    Threshold("money_relay_share", 80, "percent", words("过账金额占来款的最低比例", "Lowest share of a receipt that is passed on")),
    Threshold("money_high_transfers", 3, "transfers", words("高等级所需的过账笔数", "Payments passed on for a high level")),
)  # fmt: skip
JOINS = {
    "declared": words("人员资料或研判人员已登记为同一人", "Declared as the same person, in a people file or by an analyst"),
    "subject_name": words("联系人的账户已登记；对象的账户仅姓名相同，未经核实", "The contact's account is declared; the subject's is matched by name alone, unverified"),
    "name": words("仅姓名相同，未经核实", "By name alone, unverified"),
}  # fmt: skip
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


Route = tuple[Holder, Holder, int, str]
"""A payer, a payee, the pair of their phones, and how those were joined to the accounts."""


def money_link(records: CaseRecords) -> Iterator[Finding]:
    case = records.case
    if not case.value("select exists (select from account where case_id = %(case_id)s)"):
        return
    tallies, period = records.calls, bounds(case, records.period)
    holders = _holders(case, tallies)
    routes = list(_routes(case, tallies, holders, period))
    if not routes:
        return
    accounts = sorted({account for payer, *_ in routes for account in payer.accounts})
    touching: dict[int, list[Payment]] = defaultdict(list)
    for payment in records.payments(accounts):
        for account in {payment.payer, payment.payee}:
            touching[account].append(payment)
    for (payer, payee, pair, join), usual in zip(routes, _usual_receipts(case, routes, period), strict=True):
        payments = sorted({payment for account in payer.accounts for payment in touching[account]})
        if finding := _judge(case, tallies, (payer, payee), pair, join, payments, usual):
            yield finding


def _holders(case: CaseScope, tallies: CallTallies) -> dict[int, Holder]:
    """By account."""
    people: dict[int, Holder] = {}
    for link in case.rows(LINKS):
        holder = people.setdefault(link["person_no"], Holder(link["name"]))
        holder.accounts.add(link["account"])
        phone = int(tallies.directory.leader[link["phone"]]) if tallies.by_person else link["phone"]
        holder.phones[phone] = link["declared"]
    return {account: holder for holder in people.values() for account in holder.accounts}


def _routes(
    case: CaseScope, tallies: CallTallies, holders: dict[int, Holder], period: dict[str, Any]
) -> Iterator[Route]:
    """Payers who talk to a subject whom they paid enough, with their best-attested pair of phones."""
    subjects = [no for no, holder in holders.items() if any(tallies.is_subject[p] for p in holder.phones)]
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
            (theirs, ours, int(tallies.calls[pair]), pair)
            for own, ours in payee.phones.items()
            for other, theirs in payer.phones.items()
            if (pair := tallies.pair(own, other)) is not None and tallies.calls[pair] >= limit("money_calls")
        ]
        if pairs:
            theirs, ours, _, pair = max(pairs)
            yield payer, payee, pair, "name" if not theirs else "declared" if ours else "subject_name"


def _relayed(paid: list[Payment], receipts: list[Payment]) -> dict[Payment, Payment]:
    """Each payment with the receipt that it passes on; none if the account is so busy that chance would match them."""
    wait, share = timedelta(days=limit("money_relay_days")), Decimal(str(limit("money_relay_share")))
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
    return funding if len(funding) >= 2 * by_chance and total_of(list(funding)) >= limit("money_total") else {}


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
    tallies: CallTallies,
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
    total, funding = total_of(paid), _relayed(paid, receipts)
    if total < limit("money_total"):
        return None
    # Among many small payments, a few always happen to resemble a receipt.
    if 2 * total_of(list(funding)) < total and total_of(list(funding)) < limit("money_total") * len(funding):
        funding = {}
    typical = float(total_of(list(funding) or paid)) / len(funding or paid)
    outsized = typical >= limit("money_ratio") * float(usual["median"] or 0)
    # Money that goes both ways is a loan or a shared purse.
    mutual = 2 * total_of(returned) >= total
    if not funding and (mutual or not outsized):
        return None

    source = source_of(paid)
    evidence: Cells = {"paidAmount": (f"{total:f}", source), "paidTransfers": (len(paid), source)}
    if funding:
        evidence["relayedTransfers"] = (len(funding), source_of(list(funding)))
        evidence["fundingAmount"] = (f"{total_of(list(funding.values())):f}", source_of(list(funding.values())))
    if usual["median"] is not None and len(usual["others"]) <= MOST_IN_SOURCE:
        owns = sorted(payee.accounts)
        baseline = Source(
            records="transfers", owns=owns, others=usual["others"], direction="in", **vars(tallies.period)
        )
        evidence["usualReceipt"] = (f"{usual['median']:f}", baseline)
    evidence["pairCalls"] = (int(tallies.calls[pair]), tallies.pair_source(pair))
    evidence["joinedBy"] = (JOINS[join].say(case.language), source)

    large, several = typical >= limit("money_total"), limit("money_high_transfers")
    notable = outsized and not mutual and join != "name" and (bool(funding) or (large and len(paid) >= several))
    level = graded(len(funding) >= several and large and join == "declared", notable)
    variant = "relayed" if funding else "direct"
    parties = {
        "payer": phone_handles(tallies, tallies.other[pair]),
        "payer_account": list(map(account_handle, sorted({p.payer for p in paid}))),
        "payee_account": list(map(account_handle, sorted({p.payee for p in paid}))),
        "payee": phone_handles(tallies, tallies.own[pair]),
    }
    return Finding(level, log(total) + len(funding), parties, evidence, variant)


# fmt: off
RELAYED_WORDING = Wording(
    type=words("白手套", "Money through an intermediary"),
    title=words("第三方资金经联系人 {otherPhone} 转给 {personPhone}", "Money from a third party reaches {personPhone} through contact {otherPhone}"),
    reason=words("{payerAccount} 向 {payeeAccount} 转入 {paidAmount}，其中 {relayedTransfers}紧随第三方的相近来款。关联依据：{joinedBy}。", "{payerAccount} paid {paidAmount} to {payeeAccount}, with {relayedTransfers} soon after a like receipt from a third party. Link between accounts and numbers: {joinedBy}."),
    innocent=words("代收代付、借款、还款和正常生意往来都有这种形态；同名者也未必是同一人。", "Collecting for somebody, a loan, a repayment and ordinary trade all look like this. People who share a name may be strangers."),
    checks=(
        words("用开户资料核实 {payerAccount} 与 {otherPhone} 属于同一人", "Confirm from the bank's records that {payerAccount} and {otherPhone} belong to the same person"),
        words("追查资金来源和转账事由，并比对转账前后的通话", "Trace where the money came from and why it was paid, and compare the calls around each payment"),
    ),
)
DIRECT_WORDING = replace(
    RELAYED_WORDING,
    title=words("联系人 {otherPhone} 向 {personPhone} 转入大额资金", "Contact {otherPhone} pays large sums to {personPhone}"),
    reason=words("{payerAccount} 向 {payeeAccount} 转入 {paidAmount}，现有流水未显示资金来源。关联依据：{joinedBy}。", "{payerAccount} paid {paidAmount} to {payeeAccount}. The records at hand do not show where it came from. Link between accounts and numbers: {joinedBy}."),
)
SIGNAL = SignalKind(
    name="money_link",
    label=words("资金往来", "Money link"),
    thing=Thing.MONEY,
    detect=money_link,
    thresholds=limit,
    roles=(
        Role("payer", OTHER_PHONE, "other"),
        Role("payer_account", column("payerAccount", "party", "付款账户", "Paying account")),
        Role("payee_account", column("payeeAccount", "party", "收款账户", "Receiving account")),
        Role("payee", PERSON_PHONE, "own"),
    ),
    columns=(
        PAIR_CALLS,
        column("paidAmount", "money", "该联系人转给对象的总额", "Total paid by the contact to the subject"),
        column("paidTransfers", "transfers", "该联系人转给对象的笔数", "Payments by the contact to the subject"),
        column("relayedTransfers", "transfers", "紧随第三方相近来款的转入", "Payments that closely follow a like receipt from a third party"),
        column("fundingAmount", "money", "这些第三方来款的总额", "Total of those receipts from third parties"),
        column("usualReceipt", "money", "对象其他收款的中位数", "Median of the subject's other receipts"),
        column("joinedBy", "label", "账户与号码的关联依据", "How the accounts were joined to the numbers"),
    ),
    wordings={"relayed": RELAYED_WORDING, "direct": DIRECT_WORDING},
    shape=Shape.FLOW,
    page="/transfers",
)
# fmt: on
