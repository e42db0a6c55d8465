"""Writes a world as the files that operators, banks and hotels would hand over."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

import xlsxwriter

from bench.blind.cast import Cast
from bench.blind.world import Call, Line, Payment, Person, World

# Towers stand about 550 metres apart, and each operator has its own.
TOWER_SPACING = 0.005
TOWER_OFFSETS = {"移动": 0.0, "联通": 0.0017, "电信": 0.0034}
LOG_FILES = {"移动": ("csv", "gb18030"), "联通": ("xlsx", ""), "电信": ("csv", "utf-8-sig")}

Row = dict[str, str]


def write_case(world: World, cast: Cast, folder: Path) -> int:
    """Returns the number of records written."""
    logs: dict[Line, list[Row]] = defaultdict(list)
    for call in sorted(world.calls, key=lambda call: call.at):
        caller, callee = (s if isinstance(s, Line) else s.line_at(call.at) for s in (call.caller, call.callee))
        for own, other in ((caller, callee), (callee, caller)):
            if own.columns is not None and world.start <= call.at < world.end:
                logs[own].append(_call_row(call, own, other, outgoing=own is caller))
    total = 0
    for line, rows in logs.items():
        suffix, encoding = LOG_FILES[line.operator]
        heading = [f"中国联通通话详单 用户号码：{line.number}"] if line.operator == "联通" else []
        total += _write(folder / "话单" / f"{line.operator}_{line.number}.{suffix}", rows, heading, encoding)
    for person in cast.listed:
        if person.statement:
            total += _write_statement(world, person, folder / "银行流水")
    if world.has_stays:
        total += _write(folder / "住宿记录.xlsx", _stay_rows(world))
    _write(folder / "人员名单.xlsx", [_person_row(cast, person) for person in cast.listed])
    events = [{"日期": f"{world.start + timedelta(days=day):%Y-%m-%d}", "事件": label} for day, label in world.events]
    _write(folder / "招标事项.csv", events)
    return total


def _write(path: Path, rows: list[Row], heading: Sequence[str] = (), encoding: str = "utf-8-sig") -> int:
    if not rows:
        return 0
    table = [*([line] for line in heading), list(rows[0]), *(list(row.values()) for row in rows)]
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file).writerows(table)
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for index, cells in enumerate(table):
                sheet.write_row(index, 0, cells)
    return len(rows)


def _call_row(call: Call, own: Line, other: Line, outgoing: bool) -> Row:
    spot, offset = own.user.spot_at(call.at), TOWER_OFFSETS[own.operator]
    north, east = (round((degrees - offset) / TOWER_SPACING) for degrees in (spot.latitude, spot.longitude))
    # One call in six goes through the next tower.
    if zlib.crc32(f"{own.number}{call.at}".encode()) % 6 == 0:
        east += 1
    latitude, longitude = (f"{step * TOWER_SPACING + offset:.5f}" for step in (north, east))
    area = 1000 + zlib.crc32(f"{own.operator}{north // 20},{east // 20}".encode()) % 60_000
    cell = 10_000 + north % 20 * 200 + east % 20 * 10 + 1
    # The two ends' switches never agree to the second.
    at = call.at + timedelta(seconds=0 if outgoing else 1)
    way, imei = "主叫" if outgoing else "被叫", own.user.handset_at(call.at)
    if own.operator == "移动":
        row = {"本方号码": own.number, "对方号码": other.number, "起始时间": f"{at}", "通话时长": f"{call.seconds}"}
        row["呼叫类型"] = way[0] + "短" if call.is_text else way
        extras = {
            "name": {"本方姓名": own.user.name},
            "imei": {"IMEI": imei},
            "cell": {"LAC": f"{area}", "CI": f"{cell}"},
            "coordinates": {"经度": longitude, "纬度": latitude},
            "city": {"通话地点": spot.city},
        }
    elif own.operator == "联通":
        row = {"通话日期": f"{at:%Y/%m/%d}", "通话时间": f"{at:%H:%M:%S}", "对方号码": other.number, "呼叫类型": way}
        row |= {
            "通信类型": "短信" if call.is_text else "语音",
            "通话时长": f"{call.seconds // 60}分{call.seconds % 60}秒",
        }
        extras = {
            "imei": {"终端串号": imei[:14]},
            "cell": {"基站ID": f"{area}|{cell}"},
            "coordinates": {"基站经度": longitude, "基站纬度": latitude},
            "city": {"通信地点": spot.city + "市"},
        }
    else:
        row = {"己方号码": "86" + own.number, "对端号码": other.number, "通话开始时间": f"{at:%Y%m%d%H%M%S}"}
        row |= {"话单方向": way[0] + "短" if call.is_text else way, "时长": f"{timedelta(seconds=call.seconds)}"}
        extras = {
            "name": {"己方姓名": own.user.name},
            "imei": {"机身码": imei},
            "cell": {"己方位置区": f"{area:X}", "己方小区": f"{cell:X}"},
            "coordinates": {"经度": longitude, "纬度": latitude},
            "city": {"本机通话地": spot.city},
        }
    return row | {
        title: value for column, cells in extras.items() if own.shows(column) for title, value in cells.items()
    }


def _write_statement(world: World, holder: Person, folder: Path) -> int:
    entries = [p for p in world.payments if holder in (p.payer, p.payee) and world.start <= p.at < world.end]
    entries.sort(key=lambda payment: payment.at)
    balances = [0]
    for payment in entries:
        balances.append(balances[-1] + (payment.fen if payment.payee is holder else -payment.fen))
    opening = world.rng.randint(500_000, 9_000_000) - min(balances)
    rows = [_entry_row(holder, p, opening + balance) for p, balance in zip(entries, balances[1:], strict=True)]
    if holder.statement == "disclosure":
        return _write(folder / f"{holder.name}_交易明细.csv", rows, encoding="gb18030")
    heading = ["账户交易明细", f"户名：{holder.name}    账号：{holder.account}    币种：人民币"]
    if holder.statement == "counter":
        return _write(folder / f"{holder.name}_柜台流水.xlsx", rows, heading)
    return _write(folder / f"{holder.name}_网银下载.csv", rows[::-1], heading)


def _entry_row(holder: Person, payment: Payment, balance: int) -> Row:
    incoming = payment.payee is holder
    other = payment.payer if incoming else payment.payee
    name, account = (other.name, other.account) if other else ("", "")
    amount, left = f"{payment.fen / 100:.2f}", f"{balance / 100:.2f}"
    if other:
        summary = payment.memo if payment.memo in ("消费", "工资", "电费") else "转账"
    else:
        summary = "现金存入" if incoming else "ATM取款" if payment.fen <= 2_000_000 else "现金支取"
    remark = "" if payment.memo == summary else payment.memo
    if holder.statement == "disclosure":
        return {
            "交易卡号": holder.account,
            "账户开户名称": holder.name,
            "交易时间": f"{payment.at}",
            "收付标志": "进" if incoming else "出",
            "交易金额": amount,
            "交易余额": left,
            "交易对手账卡号": account,
            "对手户名": name,
            "现金标志": "转账" if other else "现金",
            "摘要说明": summary,
            "备注": remark,
        }
    if holder.statement == "counter":
        return {
            "交易日期": f"{payment.at:%Y%m%d}",
            "摘要": summary,
            "借方发生额": "" if incoming else amount,
            "贷方发生额": amount if incoming else "",
            "余额": left,
            "对方账号": account,
            "对方户名": name,
            "附言": remark,
        }
    return {
        "交易时间": f"{payment.at:%Y-%m-%d %H:%M}",
        "交易金额": amount if incoming else "-" + amount,
        "本次余额": left,
        "对方户名": name,
        "对方账号": account and f"{account[:4]}****{account[-4:]}",
        "摘要": summary,
        "附言": remark,
    }


def _id_number(person: Person) -> str:
    """No place has the area code 990101."""
    born = datetime(1965, 1, 1) + timedelta(days=int(person.account[-6:]) % 9000)
    digits = f"990101{born:%Y%m%d}{person.account[-3:]}"
    return digits + "10X98765432"[sum(int(digit) * 2 ** (17 - place) for place, digit in enumerate(digits)) % 11]


def _stay_rows(world: World) -> list[Row]:
    return [
        {
            "旅客姓名": stay.guest.name,
            "身份证号": _id_number(stay.guest),
            "旅馆名称": stay.hotel,
            "城市": stay.city + "市",
            "入住时间": f"{stay.start:%Y-%m-%d %H:%M}",
            "退房时间": f"{stay.end:%Y-%m-%d %H:%M}",
            "房间号": f"{stay.room:04}",
        }
        for stay in sorted(world.stays, key=lambda stay: stay.start)
    ]


def _person_row(cast: Cast, person: Person) -> Row:
    numbers = [line.number for line in person.lines + person.spare_lines if line.listed]
    return {
        "姓名": person.name,
        "身份证号": "" if person is cast.firm else _id_number(person),
        "手机号码": "" if person is cast.firm else "、".join(numbers),
        "银行账号": person.account if person.statement else "",
        "工作单位": person.employer,
        "关系人": person.relation[0],
        "关系": person.relation[1],
    }
