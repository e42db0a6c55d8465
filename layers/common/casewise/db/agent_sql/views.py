"""The views that model SQL can read, in the words that a model is given."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    about: str
    keywords: str
    columns: dict[str, str]


TAG = "text: 'family', 'colleague', 'service' or null"
TIME = "timestamp: in the case's time zone; null where the file gave a date alone"
DAY = "date: never null, so use it for days and months"
VIEWS = {
    "calls": View(
        "Calls and texts, each from one subject's own records. A call between two subjects can appear once for each.",
        "通话 话单 通联 短信 电话 时长 主叫 被叫 时间 夜间 sms night",
        {
            "own": "text: the subject's phone, such as '[N1]'",
            "other": "text: the other phone; '[N0]' where unknown",
            "started_at": TIME,
            "duration": "int: seconds, or null",
            "direction": "text: 'out', 'in' or null",
            "is_text": "boolean: a text message and no call",
            "day": DAY,
        },
    ),
    "transfers": View(
        "Bank transfers, each from one account's own statement. A transfer between two can appear once for each.",
        "转账 交易 资金 流水 银行 金额 收入 支出 money payment transaction",
        {
            "own": "text: the statement's account, such as '[A1]'",
            "other": "text: the other account, or null",
            "booked_at": TIME,
            "amount": "numeric: positive into the own account, negative out of it; null in a foreign currency",
            "day": DAY,
            "cash": "boolean: cash paid in or taken out",
            "refund": "boolean: gives back an earlier payment",
            "balance": "numeric: of the own account afterwards, in the row's currency, or null",
            "foreign_currency": "text: such as 'USD'; null in the case's own currency",
            "foreign_amount": "numeric: in foreign_currency, so always group by that",
        },
    ),
    "phones": View(
        "Phone numbers and who holds them.",
        "号码 手机 电话 机主 标签",
        {"phone": "text: such as '[N1]'", "person": "text: such as '[P1]', or null", "tag": TAG},
    ),
    "accounts": View(
        "Bank accounts and who holds them.",
        "账户 账号 银行卡 卡号 户主 card",
        {"account": "text: such as '[A1]'", "person": "text: such as '[P1]', or null"},
    ),
    "people": View(
        "People. Their names cannot be read.",
        "人员 对象 姓名 标签 subject",
        {"person": "text: such as '[P1]'", "named": "boolean: the case knows a name", "tag": TAG},
    ),
    "relations": View(
        "Pairs of people with a declared relation.",
        "关系 亲属 家人 同事 relative tie",
        {"person": "text: such as '[P1]'", "other": "text: such as '[P2]'"},
    ),
}
