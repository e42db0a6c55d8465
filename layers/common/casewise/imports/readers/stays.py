"""Hotel and travel records, which also list the bookings that nobody used."""

import re
from collections.abc import Callable

from casewise.domain.cells import value
from casewise.domain.phrases import Phrase
from casewise.imports.batch import Batch, Records
from casewise.imports.codes import coded
from casewise.imports.layout import Section
from casewise.imports.readers import declared
from casewise.imports.statements.remarks import YES
from casewise.imports.values.times import Times
from casewise.records.kind import RecordKind

UNUSED = re.compile(
    r"(?<![未不可无])(?:退票|退订|退款|取消|作废|废票)|^已?退$|已改签|未(?:使用|入住|乘|登机|成行|支付|出票)"
    r"|(?<!not )(?:cancel+ed|refunded)|void|unused|no.?show"
)
ASKS_IF_UNUSED = re.compile("退票|取消")


def _status_check(section: Section, at: int, answered: Callable[[str], str | None]) -> Callable[[str], None]:
    is_flag = bool(ASKS_IF_UNUSED.search(section.title(at)))

    def check(cell: str) -> None:
        status = value(cell).casefold()
        if not answered(cell) and (UNUSED.search(status) or (is_flag and status in YES)):
            raise ValueError(Phrase("intake.booking_unused"))

    return check


def _flight(airline: str, service: str | None) -> str | None:
    """Two airlines may fly the same number."""
    return value(airline) + service if service and service.isdigit() else service


def column_reader(kind: RecordKind, section: Section, times: Times) -> declared.ColumnReader:
    plain, airline_at = declared.column_reader(kind, section, times), section.at("carrier")
    places = section.every("status")
    # A code that every row has sets none of them apart. Answers are kept by field, so one column can be asked about.
    in_codes = [
        at
        for at in places
        if len(values := set(section.values(at))) > 1
        and all(re.fullmatch("[0-9A-Z]{1,2}", text) for text in values)
        and not ASKS_IF_UNUSED.search(section.title(at))
    ][:1]
    answers = {at: coded(section, at, "status", lambda _: False) for at in in_codes}
    checks = {at: section.reader(at, _status_check(section, at, answers.get(at, lambda _: None))) for at in places}

    def read(batch: Batch) -> list[Records]:
        for at, check in checks.items():
            batch.read(check, at)
        return [
            records | {"service": batch.each(_flight, batch.columns[airline_at], records["service"])}
            for records in plain.read(batch)
        ]

    return declared.ColumnReader(plain.start, read)
