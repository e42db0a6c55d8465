"""A small case with every kind of record, and ways to ask about it."""

import json

import pytest

from casewise.tools.registry import implemented
from tests.support.client import as_csv

TRANSFER_TITLES = ["交易卡号", "交易户名", "交易时间", "收付标志", "交易金额", "对方账号", "对方户名", "摘要"]


class Desk:
    """Calls tools on one case, and finds the handles of its parties."""

    def __init__(self, case):
        self.case, self.scope = case, case.scope

    def run(self, code, context=None, **arguments):
        tool = implemented()[code]
        args = tool.arguments.model_validate_json(json.dumps(arguments))
        return tool.function(self.scope, args, *[context] * tool.needs_run)

    def cells(self, code, *names, **arguments):
        return [tuple(row.cells[name] for name in names) for row in self.run(code, **arguments).rows]

    def handle(self, text):
        return self.scope.value(
            "select '[N' || no || ']' from phone where number = %(text)s"
            " union all select '[A' || no || ']' from account where number = %(text)s"
            " union all select '[P' || no || ']' from person where name = %(text)s",
            text=text,
        )

    def no(self, text):
        return int(self.handle(text)[2:-1])

    def evidence(self, **source):
        return self.case.post("/evidence", source=source, limit=100)

    def add(self, kind, content, filename):
        receipt = self.case.upload(content, filename, kind=kind)
        assert (receipt["status"], receipt["rejected"]) == ("DONE", 0), receipt
        return receipt

    def add_transfers(self, rows):
        return self.add("transfers", as_csv(rows, TRANSFER_TITLES), "bank.csv")

    def add_people(self, rows):
        return self.add("people", as_csv(rows, ["姓名", "手机号码", "银行账号", "关系人", "关系"]), "people.csv")

    def add_documents(self, *texts):
        for n, text in enumerate(texts):
            self.add("document", text.encode(), f"note{n}.txt")


@pytest.fixture
def desk_in(ann):
    return lambda **fields: Desk(ann.new_case(**{"language": "en"} | fields))


@pytest.fixture
def desk(desk_in):
    return desk_in()
