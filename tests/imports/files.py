"""Files as programs save them, and what a case holds once they are imported."""

import csv
import io
from datetime import datetime

import xlsxwriter
import xlwt

from casewise.db.rollup import blocks, pair_months

ANN, BOB, CAT, DAN = "13800001111", "13900002222", "13700003333", "13600004444"


def text(rows, encoding="utf-8", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode(encoding)


def xlsx(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "yyyy/m/d h:mm", "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return out.getvalue()


def xls(rows):
    book, out = xlwt.Workbook(encoding="utf-8"), io.BytesIO()
    sheet, dated = book.add_sheet("Sheet1"), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm:ss")
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell, *([dated] if isinstance(cell, datetime) else []))
    book.save(out)
    return out.getvalue()


def done(case, content, filename="file.csv", **options):
    receipt = case.upload(content, filename, **options)
    assert receipt["status"] == "DONE", receipt["message"]
    assert receipt["rowsRead"] == receipt["stored"] + receipt["duplicates"] + receipt["rejected"]
    return receipt


def counts(receipt):
    return receipt["stored"], receipt["duplicates"], receipt["rejected"]


def _rows(case, table, parties, time, columns):
    rows = case.scope.rows(
        f"""
        select a.number as own, coalesce(b.number, '') as other,
               to_char({time} at time zone 'Asia/Shanghai', 'YYYY-MM-DD HH24:MI:SS'), {columns}
        from {table} r join {parties} a on a.no = r.own left join {parties} b on b.no = r.other
        order by 3, 1, 2, {", ".join(map(str, range(4, 5 + columns.count(","))))}
        """
    )
    return [tuple(row.values()) for row in rows]


def calls(case, columns="direction, is_text, duration"):
    return _rows(case, "call_record", "phone", "started_at", columns)


def transfers(case, columns="amount::text, memo"):
    return _rows(case, "transfer", "account", "booked_at", columns)


def names(case):
    return {row["number"]: row["name"] for row in case.scope.rows("select * from party where name is not null")}


def figures(case):
    """Everything that an analysis reads, free of handles."""
    scope = case.scope
    number = {0: ""} | {row["no"]: row["number"] for row in scope.rows("select no, number from phone")}
    packed, months = blocks.load_calls(scope), pair_months.load(scope)
    owns, others = (ends[months.pair].tolist() for ends in (months.own, months.other))
    return (
        calls(case),
        names(case),
        sorted(zip(map(number.get, packed.own), map(number.get, packed.other), packed.local.tolist(), strict=True)),
        sorted(zip(map(number.get, owns), map(number.get, others), months.months, months.counts, strict=True)),
        {number[own]: covered for own, covered in blocks.load_coverage(scope).items()},
    )
