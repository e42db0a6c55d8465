"""What a file can hold: records of a declared kind, a list of people, or a document."""

from dataclasses import dataclass, replace
from functools import cache

from casewise.domain.types import Words, words
from casewise.records.call_fields import WHEREABOUTS
from casewise.records.kind import WHEN, Field, titled
from casewise.records.kinds import record_kinds

PEOPLE = {
    "name": titled("姓名", "Name", "姓名|人员姓名|name|full name", "户名|机主姓名|person"),
    "number": titled(
        "号码",
        "Number",
        "手机号码|手机号|手机|电话|电话号码|联系电话|联系方式|号码|固定电话|phone|phones|phone number|mobile|"
        "number|numbers",
    ),
    "account": titled(
        "账号", "Account", "银行账号|银行卡号|银行账户|银行卡|账号|卡号|账户|account|accounts|bank account|card"
    ),
    "idNumber": titled("证件号", "ID number", "身份证号|身份证号码|证件号码|证件号|id number"),
    "relatedName": titled(
        "关系人", "Related person", "关系人|关系人姓名|关联人|related name|related to|related person"
    ),
    "relatedNumber": titled(
        "关系人号码", "Related person's number", "关系人号码|关系人电话|关系人手机|related number|related phone"
    ),
    "relation": titled("关系", "Relation", "关系|关系类型|relation|relationship"),
    "tag": titled("标签", "Tag", "标签|tag"),
    "organisation": titled(
        "工作单位", "Employer", "工作单位|所在单位|任职单位|单位名称|单位|employer|organisation|organization|company"
    ),
}


def _also(name: str, titles: str) -> Field:
    return replace(WHEREABOUTS[name], titles=[*WHEREABOUTS[name].titles, titles.split("|")])


# In a table of cells these plain titles are the cell's. In a call file they may be the other side's.
PLACES = WHEREABOUTS | {
    "area": _also("area", "area"),
    "address": _also("address", "地址|详细地址|安装地址|站址|位置|address|site address|location"),
    "city": _also("city", "城市|地市|所属地市|所在城市|市|city|main city"),
}


@dataclass(frozen=True)
class FileKind:
    label: Words
    fields: dict[str, Field]
    required: list[list[tuple[str, ...]]]


@cache
def file_kinds() -> dict[str, FileKind]:
    timed: list[tuple[str, ...]] = [(name,) for name in WHEN]
    beside_a_name: list[tuple[str, ...]] = [
        (name,) for name in ("number", "account", "relatedName", "idNumber", "tag", "organisation")
    ]
    return {
        **{name: FileKind(kind.label, kind.fields, [*kind.required, timed]) for name, kind in record_kinds().items()},
        "people": FileKind(words("人员名单", "people"), PEOPLE, [[("name",)], beside_a_name]),
        "places": FileKind(
            words("基站表", "places"),
            PLACES,
            [[("cell",)], [("address",), ("latitude", "longitude"), ("position",), ("city",)]],
        ),
        "document": FileKind(words("案卷", "document"), {}, []),
    }
