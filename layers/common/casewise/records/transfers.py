"""Payments, each from one account's statement."""

from decimal import Decimal

from casewise.db.agent_sql.views import SQL_DAY, SQL_TIME, View
from casewise.db.scope import CaseScope
from casewise.domain.categories import memo_category
from casewise.domain.facts import column
from casewise.domain.free_text import text_column
from casewise.domain.party_types import ACCOUNT
from casewise.domain.precision import HAS_TIME
from casewise.domain.types import words
from casewise.records.kind import Choice, Detail, Measure, RecordKind, Role, titled

FIELDS = {
    "ownAccount": titled(
        "本方账号",
        "Own account",
        "交易卡号|本方卡号",
        "交易账号|本方账号|own account",
        "查询卡号",
        "查询账号",
        "账号|卡号|account",
    ),
    "ownName": titled("本方姓名", "Own name", "交易户名|本方户名|own name", "账户开户名称", "户名|account name"),
    "otherAccount": titled(
        "对方账号",
        "Other account",
        "交易对手账卡号|交易对方账户|对方账号|对方账户|交易对方账号|other account|counterparty account",
        "对方卡号|交易对方卡号",
    ),
    "otherName": titled(
        "对方姓名",
        "Other name",
        "对手户名|对方户名|交易对方姓名|交易对方名称|对方姓名|other name|counterparty name",
        "counterparty",
    ),
    "payerAccount": titled(
        "付款账号", "Payer's account", "付款账号|付款方账号|付款人账号|转出账号|from account|payer account"
    ),
    "payerName": titled("付款户名", "Payer's name", "付款户名|付款方户名|付款人|付款人姓名|转出户名|payer name"),
    "payeeAccount": titled(
        "收款账号", "Payee's account", "收款账号|收款方账号|收款人账号|转入账号|to account|payee account"
    ),
    "payeeName": titled("收款户名", "Payee's name", "收款户名|收款方户名|收款人|收款人姓名|转入户名|payee name"),
    "start": titled("交易时间", "Date and time", "交易时间|datetime", "记账时间|timestamp"),
    "date": titled("日期", "Date", "交易日期|transaction date", "记账日期|booking date", "日期|date"),
    "time": titled("时刻", "Time of day", "时间|time"),
    "direction": titled(
        "方向",
        "Direction",
        "收付标志|借贷标志|借贷方向|direction",
        "收/支|收支|收支类型|借贷|借/贷|收支标志|debit/credit|dr/cr",
    ),
    "amount": titled("金额", "Amount", "交易金额|发生额|金额|amount"),
    "debit": titled(
        "支出金额",
        "Money out",
        "借方发生额|借方金额|支出金额|支出|debit",
        "记账金额(支出)|转出金额|debit amount|paid out|money out|withdrawals",
    ),
    "credit": titled(
        "收入金额",
        "Money in",
        "贷方发生额|贷方金额|收入金额|收入|credit",
        "记账金额(收入)|转入金额|credit amount|paid in|money in|deposits",
    ),
    "currency": titled("币种", "Currency", "交易币种|currency", "币种"),
    "memo": titled("摘要", "Memo", "摘要说明", "摘要|交易摘要", "附言", "memo", "description", "备注"),
    "serial": titled("流水号", "Serial", "交易流水号|serial", "流水号"),
    "status": titled("交易状态", "Status", "交易是否成功", "交易状态|交易结果|status"),
    "reversal": titled("冲正标志", "Reversal flag", "冲正标志|冲正标识"),
}
FLOWS = {False: words("收入", "in"), True: words("支出", "out")}


def _mark_reversed(tx: CaseScope) -> None:
    """Pairs each reversal with the latest entry that it takes back, in whichever file that came."""
    rows = tx.rows(
        f"""
        select import_no, sheet, row_no, own, other, amount, reversal from transfer
        where case_id = %(case_id)s and (own, other, abs(amount)) in (
            select own, other, abs(amount) from transfer where case_id = %(case_id)s and reversal
        )
        -- A reversal with a date alone may take back any entry of that day.
        order by booked_at + case when reversal and not {HAS_TIME} then interval '23:59:59' else interval '0' end,
                 reversal, import_no, sheet, row_no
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


def _match_twins(tx: CaseScope) -> None:
    """See sql/024_money.sql."""
    tx.rows("select match_twins(%(case_id)s) where exists (select from transfer where case_id = %(case_id)s)")


KIND = RecordKind(
    name="transfers",
    label=words("转账记录", "transfers"),
    one=words("转账", "transfer"),
    table="transfer",
    repeats="transfer_repeat",
    time="booked_at",
    fields=FIELDS,
    required=[[("amount",), ("debit", "credit")]],
    own=Role(
        "own",
        ACCOUNT,
        column("personAccount", "party", "本方账号", "Subject's account"),
        "ownAccount",
        "ownName",
        holder=column("personName", "party", "本方", "Subject"),
    ),
    other=Role(
        "other",
        ACCOUNT,
        column("otherAccount", "party", "对方账号", "Counterparty's account"),
        "otherAccount",
        "otherName",
        holder=column("otherName", "party", "对方", "Counterparty"),
        by_name=True,
    ),
    details=[
        Detail(
            "amount",
            "numeric",
            column=column("direction", "label", "方向", "Direction"),
            show=lambda record, case: FLOWS[record["amount"] < 0].say(case.language),
            order="amount < 0",
        ),
        Detail(
            "amount",
            "numeric",
            "amount",
            column=column("amount", "money", "金额", "Amount"),
            show=lambda record, case: f"{record['amount'].copy_abs():f}",
            order="abs(amount)",
        ),
        Detail("memo", "text", "memo", column=text_column("memo", "摘要", "Memo", category=memo_category)),
        Detail("serial", "text", "serial"),
        Detail("reversal", "bool"),
    ],
    same="amount, (booked_at at time zone %(zone)s)::date",
    agreeing="case when grain = 0 then date_part('second', booked_at) end,"
    " case when grain < 2 then floor(date_part('epoch', booked_at) / 60) end, hashtextextended(ltrim(serial, '0'), 0)",
    group="trans",
    tool="get_transfer_records",
    about=words(
        "逐笔列出转账及其摘要的类别，从早到晚。可指定人员或账户。",
        "Single transfers with the category of their memos, oldest first. Takes people or accounts.",
    ),
    view=View(
        "Bank transfers, each from one account's own statement. A transfer between two can appear once for each.",
        "转账 交易 资金 流水 银行 金额 收入 支出 money payment transaction",
        {
            "own": "text: the statement's account, such as '[A1]'",
            "other": "text: the other account, or null",
            "booked_at": SQL_TIME,
            "amount": "numeric: positive into the own account, negative out of it; null in a foreign currency",
            "day": SQL_DAY,
            "cash": "boolean: cash paid in or taken out",
            "refund": "boolean: gives back an earlier payment",
            "balance": "numeric: of the own account afterwards, in the row's currency, or null",
            "foreign_currency": "text: such as 'USD'; null in the case's own currency",
            "foreign_amount": "numeric: in foreign_currency, so always group by that",
        },
    ),
    via=words("转账", "transfers"),
    measures=[
        Measure(column("transfers", "transfers", "交易笔数", "Transfers"), "count(*)"),
        Measure(
            column("received", "money", "收入合计", "Received"),
            "coalesce(sum(amount) filter (where amount > 0 and currency = ''), 0)",
            {"direction": "in"},
        ),
        Measure(
            column("paid", "money", "支出合计", "Paid"),
            "coalesce(-sum(amount) filter (where amount < 0 and currency = ''), 0)",
            {"direction": "out"},
        ),
    ],
    filters={
        "direction": Choice(
            words("方向", "Direction"), {"out": (FLOWS[True], "amount < 0"), "in": (FLOWS[False], "amount >= 0")}
        )
    },
    own_page=True,
    # A payment that was taken back moved no money, but a report from before that was known still opens it.
    counted="(uncounted_in is null or uncounted_in > %(through)s::int)",
    both_ends="transfer_end",
    after_change=lambda tx, import_nos: _mark_reversed(tx),
    after_identity=_match_twins,
)
