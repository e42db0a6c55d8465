"""Calls and texts, each from one number's own records."""

from casewise.db.scope import CaseScope
from casewise.domain.facts import column
from casewise.domain.free_text import text_column
from casewise.domain.party_types import HANDSET, PHONE, PLACE
from casewise.domain.types import words
from casewise.records.kind import Detail, RecordKind, Role, titled

FIELDS = {
    "ownNumber": titled(
        "本方号码",
        "Own number",
        "本方号码|己方号码|本机号码|用户号码|业务号码|我方号码|MSISDN|own number|owner number",
        "查询号码|计费号码|subscriber number",
    ),
    "otherNumber": titled(
        "对方号码",
        "Other number",
        "对方号码|对端号码|对方电话|correspondent_id|other number|other party",
        "number|phone number|contact number|phone",
    ),
    "caller": titled(
        "主叫号码",
        "Caller",
        "主叫号码|主叫方|From|src|OriginatingNumber|caller|calling number|caller_id",
        "主叫|source|sender|from number|A number",
    ),
    "callee": titled(
        "被叫号码",
        "Callee",
        "被叫号码|被叫方|To|dst|TerminatingNumber|callee|called number|callee_id",
        "被叫|target|destination|receiver|recipient|to number|B number",
    ),
    "ownName": titled("本方姓名", "Own name", "本方姓名|己方姓名|own name", "机主姓名|用户姓名"),
    "otherName": titled("对方姓名", "Other name", "对方姓名|对端姓名|other name", "对方机主|contact name|cached name"),
    "callerName": titled("主叫姓名", "Caller's name", "主叫姓名|caller name"),
    "calleeName": titled("被叫姓名", "Callee's name", "被叫姓名|callee name"),
    "start": titled(
        "起始时间",
        "Start",
        "起始时间|开始时间|通话起始时间|通话开始时间|截获时间|datetime|ConnDateTime|start|start time|calldate",
        "呼叫时间|发送时间|timestamp|started_at",
    ),
    "date": titled("日期", "Date", "通话日期|呼叫日期|start date", "日期|date"),
    "time": titled("时刻", "Time of day", "通话时间|call time", "时间|time"),
    "direction": titled(
        "方向",
        "Direction",
        "呼叫类型|通信方式|话单方向|事件类型名称|direction|呼叫方向|主被叫",
        "通话类型|call type|type",
    ),
    "duration": titled(
        "时长",
        "Duration",
        "billsec",
        "通话时长|通信时长|时长|拨打秒数|call_duration|duration|duration seconds",
        "duration s|duration sec|duration secs|duration ms|duration min|duration minutes",
        "seconds|minutes|ET",
    ),
    "recordType": titled(
        "通话或短信", "Call or text", "通信类型|interaction|record type", "业务类型|通话类型|call type|type"
    ),
    "area": titled("位置区", "Location area", "LAC|己方位置区|位置区", "小区号"),
    "cell": titled(
        "基站", "Cell", "CI|己方小区|小区|蜂窝号|cell id", "基站ID|antenna_id|Cell Tower|cell|基站号", "小区号"
    ),
    "device": titled("设备号", "Handset", "IMEI", "手机串号|机身码|己方机身码"),
    "sim": titled("SIM 卡号", "SIM", "IMSI", "己方卡号"),
}
TYPES = {False: words("通话", "call"), True: words("短信", "text")}
DIRECTIONS = {1: words("主叫", "outgoing"), 2: words("被叫", "incoming")}


def _refresh_rollup(tx: CaseScope, import_nos: list[int]) -> None:
    from casewise.db.rollup import blocks

    blocks.refresh(tx, import_nos)


KIND = RecordKind(
    name="calls",
    label=words("话单", "calls"),
    table="call_record",
    repeats="call_repeat",
    time="started_at",
    fields=FIELDS,
    required=[[("otherNumber",), ("caller", "callee")]],
    own=Role(
        "own",
        PHONE,
        column("personPhone", "party", "本方号码", "Subject's number"),
        "ownNumber",
        "ownName",
        holder=column("personName", "party", "本方", "Subject"),
    ),
    other=Role(
        "other",
        PHONE,
        column("otherPhone", "party", "对方号码", "Contact's number"),
        "otherNumber",
        "otherName",
        holder=column("otherName", "party", "对方", "Contact"),
        shows_nobody=True,
    ),
    more_roles=[
        Role(
            "place",
            PLACE,
            column("place", "party", "地点", "Place"),
            "cell",
            written=text_column("cell", "基站", "Cell", is_code=True),
        ),
        Role("handset", HANDSET, column("handset", "party", "手机终端", "Handset"), "device"),
    ],
    details=[
        Detail(
            "is_text",
            "bool",
            "recordType",
            column=column("kind", "label", "类型", "Kind"),
            show=lambda record, case: TYPES[record["is_text"]].say(case.language),
            preview=lambda is_text: "text" if is_text else "call",
        ),
        Detail(
            "direction",
            "int2",
            "direction",
            column=column("direction", "label", "方向", "Direction"),
            show=lambda record, case: DIRECTIONS[way].say(case.language) if (way := record["direction"]) else None,
            preview=("", "out", "in").__getitem__,
        ),
        Detail("duration", "int4", "duration", column=column("duration", "seconds", "时长", "Duration")),
        Detail("sim", "text"),
    ],
    same="(started_at at time zone %(zone)s)::date, is_text",
    agreeing="case when grain = 0 then date_part('second', started_at) end,"
    " case when grain < 2 then floor(date_part('epoch', started_at) / 60) end, nullif(direction, 0), duration",
    filters={
        ("direction", "out"): "direction = 1",
        ("direction", "in"): "direction = 2",
        ("kind", "text"): "is_text",
        ("kind", "call"): "not is_text",
    },
    other_as_written="dialled",
    after_change=_refresh_rollup,
)
