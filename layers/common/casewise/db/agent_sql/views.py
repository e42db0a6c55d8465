"""The views that model SQL can read, in the words that a model is given. Each kind of record declares its own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    about: str
    keywords: str
    columns: dict[str, str]


TAG = "text: 'family', 'colleague', 'service' or null"
SQL_TIME = "timestamp: in the case's time zone; null where the file gave a date alone"
SQL_DAY = "date: never null, so use it for days and months"
PARTY_VIEWS = {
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
        {
            "person": "text: such as '[P1]'",
            "named": "boolean: the case knows a name",
            "tag": TAG,
            "organisation": "boolean: a firm or an office",
        },
    ),
    "relations": View(
        "Pairs of people with a declared relation.",
        "关系 亲属 家人 同事 relative tie",
        {"person": "text: such as '[P1]'", "other": "text: such as '[P2]'"},
    ),
}
