"""Reads clean UTF-8 files with the usual titles."""

import csv
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

from casewise.db import rollup
from casewise.db.scope import CaseScope, Record
from casewise.domain.handles import fold
from casewise.imports import receipts
from casewise.imports.phones import canonical, is_service


def read(tx: CaseScope, claimed: Record, path: Path, found: receipts.Findings) -> None:
    tx.rows("select from cases where case_id = %(case_id)s for no key update")
    no, zone, kind = receipts.take_number(tx, claimed["id"]), ZoneInfo(claimed["timezone"]), claimed["kind"]
    seen: dict[tuple[str, str, str], int] = {}

    def add(table: str, column: str, value: str) -> int:
        return int(
            tx.value(
                f"insert into {table} (case_id, no, {column}) select %(case_id)s, coalesce(max(no), 0) + 1, %(v)s"
                f" from {table} where case_id = %(case_id)s returning no",
                v=value,
            )
        )

    def person(name: str, reuse: bool) -> int:
        known = reuse and tx.value("select min(no) from person where name = %(n)s", n=name)
        p = known or add("person", "name", name)
        tx.rows("insert into known_name values (%(case_id)s, %(p)s, %(f)s) on conflict do nothing", p=p, f=fold(name))
        return int(p)

    def party(table: str, number: str, name: str) -> int:
        if not number:
            return 0
        if (table, number, name) not in seen:
            text = canonical(number, tx.region) if table == "phone" else number
            n = tx.value(f"select no from {table} where number = %(n)s", n=text) or add(table, "number", text)
            if table == "phone" and is_service(text, tx.region):
                tx.rows("update phone set service = true where no = %(n)s", n=n)
            if name and (kind == "people" or not tx.value(f"select person_no from {table} where no = %(n)s", n=n)):
                tx.rows(f"update {table} set person_no = %(p)s where no = %(n)s", n=n, p=person(name, kind == "people"))
            seen[table, number, name] = n
        return seen[table, number, name]

    def when(text: str) -> datetime:
        at = datetime.fromisoformat(text)
        return at if at.tzinfo else at.replace(tzinfo=zone)

    text, out = path.read_text("utf-8-sig"), []
    if kind == "document":
        tx.rows(
            "insert into passage (case_id, import_no, no, body) values (%(case_id)s, %(no)s, 1, %(b)s)", no=no, b=text
        )
        return
    for at, row in enumerate(csv.DictReader(text.splitlines()), 2):

        def get(*titles: str, row: dict[str, str] = row) -> str:
            return next((row[t] for t in titles if row.get(t)), "")

        found.rows_read = found.stored = at - 1
        if kind == "calls":
            way = get("呼叫类型")
            out.append(
                (
                    tx.id,
                    when(get("起始时间")),
                    no,
                    at,
                    party("phone", get("本方号码"), get("本方姓名")),
                    party("phone", get("对方号码"), get("对方姓名")),
                    get("通话时长") or None,
                    0,
                    {"主": 1, "被": 2}.get(way[:1], 0),
                    "短" in way,
                    get("基站ID") or None,
                )
            )
        elif kind == "transfers":
            sign = -1 if get("收付标志", "借贷标志") in ("出", "借", "D") else 1
            out.append(
                (
                    tx.id,
                    when(get("交易时间", "交易日期")),
                    no,
                    at,
                    party("account", get("交易卡号", "交易账号", "本方账号"), get("交易户名", "户名", "账户开户名称")),
                    party("account", get("对方账号", "交易对手账卡号"), get("对方户名", "对手户名")),
                    0,
                    sign * Decimal(get("交易金额")),
                    get("摘要", "摘要说明") or None,
                    get("交易流水号", "流水号") or None,
                )
            )
        else:
            p = person(get("姓名"), True)
            party("phone", get("手机号码", "手机号", "电话", "号码"), get("姓名"))
            party("account", get("银行账号", "账号"), get("姓名"))
            if get("关系人"):
                tx.rows(
                    "insert into relation values (%(case_id)s, %(no)s, %(p)s, %(o)s, %(l)s) on conflict do nothing",
                    no=no,
                    p=p,
                    o=person(get("关系人"), True),
                    l=get("关系"),
                )
    if out:
        table = "call_record" if kind == "calls" else "transfer"
        tx.connection.cursor().executemany(f"insert into {table} values ({','.join(['%s'] * len(out[0]))})", out)
    found.sheets = [""]
    rollup.refresh(tx, [no])
