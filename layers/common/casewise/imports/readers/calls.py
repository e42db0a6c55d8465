"""The columns of a call file: who took part, which way and of what type, and on which cell."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from casewise.db.rollup.blocks import INCOMING, OUTGOING
from casewise.domain.cells import Memo, name_in, value
from casewise.domain.numbering_plan import is_mobile
from casewise.domain.numbers import bare, number_in
from casewise.domain.party_types import HANDSET
from casewise.domain.phrases import Phrase
from casewise.imports.batch import Batch, Records
from casewise.imports.layout import Section, fields_of, stem
from casewise.imports.owners import find_owner, given_owner, owner_name
from casewise.imports.readers.declared import ColumnReader, party_column
from casewise.imports.values.quantities import duration_in, is_hhmm, seconds_per_unit
from casewise.imports.values.times import Times
from casewise.parties.mentions import Mention
from casewise.records.kind import RecordKind

Ends = tuple[Mention | None, Mention | None, int]
"""A record's own side, its other side, and the direction that the columns imply."""
Sides = Callable[[Batch], list[tuple[Sequence[Mention | None], Sequence[Mention | None], Sequence[int] | None]]]
"""The columns of the same, once for each party whose record a row can be."""
NO_RECORD: Ends = (None, None, 0)
TEXT = re.compile(r"短信|彩信|短消息|[主被][短彩]|^(?:发送|接收)$|text|sms|mms|message|^sent$")
NOT_A_CALL = re.compile(r"上网|流量|位置更新|开机|关机|附着|寻呼|切换|gprs|data|internet")
FORWARDED = re.compile(r"呼转|转移|前转|forward")
OUT = re.compile(
    r"主[叫短彩]|呼出|拨出|去电|已拨|发送|发短信|发出|^发$|originating"
    r"|\b(?:out(?:going|bound)?|(?:sms)?moc?|sent|dial+ed|o)\b"
)
IN = re.compile(
    r"被[叫短彩]|呼入|来电|已接(?!通)|未接(?!通)|拒接|接听|接收|收短信|^收$|terminating"
    r"|\b(?:in(?:coming|bound|box)?|(?:sms)?mtc?|received|missed|rejected|blocked|voicemail|i)\b"
)
CALL = re.compile(
    r"通话|接通|语音|电话|视频|本地|市话|长途|漫游|国内|国际|省内|省际|港澳台|网内|集团|亲情|虚拟网|普通"
    r"|call|voice|video|volte|vpmn"
)
ANDROID = {"1": INCOMING, "2": OUTGOING, "3": INCOMING, "4": INCOMING, "5": INCOMING, "6": INCOMING, "7": INCOMING}
HEX = re.compile(r"(?:0x)?[0-9a-f]{1,10}", re.IGNORECASE)
MESSAGE_TITLES = {"body", "短信内容"}


def _event(cell: str, *, android: bool = False, texts: bool = False, any_label: bool = False) -> tuple[int, bool]:
    """The direction, or 0, and whether it is a text. Operators put either in either column."""
    text = value(cell).casefold().replace("_", " ")
    if android and bare(text) in ANDROID:
        if texts and bare(text) not in ("1", "2"):
            raise ValueError(Phrase("imports.unsent_text"))
        return ANDROID[bare(text)], texts
    if NOT_A_CALL.search(text):
        raise ValueError(Phrase("imports.neither_call_nor_text"))
    forwarded, is_text = FORWARDED.search(text), bool(TEXT.search(text))
    direction = 0 if forwarded else OUTGOING if OUT.search(text) else INCOMING if IN.search(text) else 0
    if text and not (direction or forwarded or is_text or CALL.search(text) or any_label):
        raise ValueError(Phrase("imports.unknown_call_type"))
    return direction, is_text


def _says(cell: str, *, direction: bool) -> bool:
    with suppress(ValueError):
        return bool(_event(cell)[0] or not direction)
    return False


def _events(section: Section) -> tuple[int, int, Memo[tuple[str, str], tuple[int, bool]]]:
    """The columns of the direction and the type, and what their cells mean together."""

    def android(at: int) -> bool:
        return stem(section.title(at)) == "type"

    way_at = section.at("direction", partial(_says, direction=True))
    way_at = section.at("direction") if way_at < 0 else way_at
    type_at = section.at("recordType", partial(_says, direction=False))
    type_at = section.at("recordType") if type_at < 0 and way_at < 0 else type_at
    messages = not section.has("duration") and not MESSAGE_TITLES.isdisjoint(map(stem, section.titles))
    # Where the direction already says that a row is a call, the other column is an operator's name for a tariff.
    tariffs = type_at != way_at and any(re.search("[主被]叫", text) for text in section.values(way_at))
    ways = section.reader(way_at, partial(_event, android=android(way_at), texts=messages))
    types = section.reader(type_at, partial(_event, android=android(type_at), texts=messages, any_label=tariffs))
    heading = section.sheet.name if TEXT.search(section.sheet.name.casefold()) else ""
    heading = (heading or " ".join(section.above) or section.filename).casefold()
    about_texts = messages or bool(TEXT.search(heading) and not CALL.search(heading))
    all_texts = about_texts and not section.has("duration") and type_at < 0
    if all_texts:
        section.note(Phrase("imports.read_as_texts"))

    def read(cells: tuple[str, str]) -> tuple[int, bool]:
        first, second = ways[cells[0]], types[cells[1]]
        return first[0] or second[0], first[1] or second[1] or all_texts

    return way_at, type_at, Memo(read)


def _identifier(cell: str) -> str | None:
    """A cell, device or SIM. A damaged one is left out, as the call itself is still good."""
    with suppress(ValueError):
        text = bare(value(cell))
        return text if text.strip("0") and text != "-1" and len(text) <= 128 else None
    return None


def _towers(section: Section) -> Callable[[Batch], list[Mention | None]]:
    """`LAC|CI` in decimal where the file has both, so that two files agree on a cell."""
    cell_at, area_at = section.at("cell"), section.at("area")
    if cell_at in (area_at, -1):
        section.columns.pop("area", None)
        area_at = -1

    def written(area: str, cell: str) -> str:
        return cell if area_at < 0 or "|" in cell else f"{area}|{cell}"

    def lettered(text: str) -> bool:
        parts = [value(part) for part in text.split("|")]
        return len(parts) == 2 and all(map(HEX.fullmatch, parts)) and not "".join(parts).isdigit()

    is_hex = cell_at >= 0 and any(
        map(lettered, {written(r[area_at], r[cell_at]) for r in islice(section.rows(), 5000)})
    )

    def tower(text: str) -> str | None:
        parts = [_identifier(part) or "" for part in value(text).split("|")]
        if not all(parts):
            return None
        if len(parts) == 2 and all(map(HEX.fullmatch, parts)):
            return "|".join(str(int(part, 16 if is_hex or lettered(text) else 10)) for part in parts)
        return "|".join(parts)

    places = Memo[tuple[str, str], Mention | None](lambda cells: _party(tower(written(*cells))))
    return lambda batch: batch.read(places, area_at, cell_at)


def _party(number: str | None) -> Mention | None:
    return Mention(number) if number else None


def _own_and_other(kind: RecordKind, section: Section, number: Callable[[str], str]) -> Sides:
    if section.has("ownNumber"):
        owner = Mention(given_owner(section, number))
    else:
        found = find_owner(section, "ownNumber", number, partial(is_mobile, region=section.region))
        owner = Mention(found, owner_name(section))
    owns, others = party_column(section, kind.own, default=owner), party_column(section, kind.other)
    return lambda batch: [(owns(batch), others(batch), None)]


def _on_every_row(section: Section, ends: Callable[[list[str]], tuple[str, str]], times: Times) -> str:
    common: set[str] | None = None
    start = times.reader()
    for cells in section.rows():
        with suppress(ValueError):
            if (numbers := set(ends(cells)) - {""}) and not (common and common <= numbers):
                start(cells)
                common = numbers if common is None else common & numbers
                if not common:
                    break
    return common.pop() if common and len(common) == 1 else ""


def _caller_and_callee(section: Section, number: Callable[[str], str], times: Times) -> Sides:
    places = [section.at(name) for name in ("caller", "callee", "ownNumber")]
    callers, callees, owns = (section.reader(at, number) for at in places)
    name_places = [section.at(name) for name in ("callerName", "calleeName", "ownName", "otherName")]
    names = [section.reader(at, name_in) for at in name_places]

    def ends(cells: list[str]) -> tuple[str, str]:
        return callers[cells[places[0]]], callees[cells[places[1]]]

    owner = given_owner(section, number)
    if not owner and places[2] < 0:
        owner = _on_every_row(section, ends, times)
        section.note(Phrase("imports.owner_on_every_row", owner=owner) if owner else Phrase("imports.counted_for_both"))

    def records(cells: tuple[str, ...]) -> tuple[Ends, Ends]:
        caller, callee, own = callers[cells[0]], callees[cells[1]], owns[cells[2]] or owner
        caller_name, callee_name, own_name, other_name = [read[c] for read, c in zip(names, cells[3:], strict=True)]
        if not own:
            own_name = other_name = None

        def side(number: str, name: str | None) -> Mention:
            return Mention(number, name, subject=not own)

        found: list[Ends] = []
        if caller and own in (caller, ""):
            found.append((side(caller, caller_name or own_name), side(callee, callee_name or other_name), OUTGOING))
        if callee and own in (callee, "") and callee != caller:
            found.append((side(callee, callee_name or own_name), side(caller, caller_name or other_name), INCOMING))
        if not found:
            raise ValueError(Phrase("imports.owner_not_in_call") if own else Phrase("imports.no_caller_or_callee"))
        return found[0], (*found, NO_RECORD)[1]

    known = Memo(records)

    def sides(batch: Batch) -> list[Any]:
        rows = [both or (NO_RECORD, NO_RECORD) for both in batch.read(known, *places, *name_places)]
        return [tuple(zip(*ends, strict=True)) for ends in zip(*rows, strict=True)]

    return sides


def column_reader(kind: RecordKind, section: Section, times: Times) -> ColumnReader:
    number = partial(number_in, region=section.region)
    two_ended = section.has("caller") and section.has("callee")
    others = [section.titles[at] for columns in section.candidates.get("otherNumber", []) for at in columns]
    # Beside a caller and a callee, a column that is merely "number" may be a row's number or the owner's.
    vague = "otherNumber" not in section.mapping and all(fields_of(kind.name, title)["otherNumber"] for title in others)
    # On a phone bill, though, From and To are places.
    vague = vague and two_ended and any(map(str.isdigit, "".join(section.values(section.candidates["caller"][0][0]))))
    if others and not (two_ended and (vague or section.mapping.keys() & {"caller", "callee"})):
        sides = _own_and_other(kind, section, number)
    else:
        sides = _caller_and_callee(section, number, times)
    start, (way_at, type_at, events), towers = times.reader(), _events(section), _towers(section)
    duration_at, device_at, sim_at = section.at("duration"), section.at("device"), section.at("sim")
    title = section.title(duration_at)
    durations = section.reader(duration_at, partial(duration_in, unit=seconds_per_unit(title), hhmm=is_hhmm(title)))
    handsets = section.reader(
        device_at, lambda cell: _party(HANDSET.canonical(_identifier(cell) or "", section.region))
    )
    sims = section.reader(sim_at, _identifier)

    def read(batch: Batch) -> list[Records]:
        ways, texts = zip(*(event or (0, False) for event in batch.read(events, way_at, type_at)), strict=True)
        common: Records = {"is_text": texts, "duration": batch.read(durations, duration_at)}
        whereabouts: Records = {
            "place": towers(batch),
            "handset": batch.read(handsets, device_at),
            "sim": batch.read(sims, sim_at),
        }
        found = []
        for owns, others, implied in sides(batch):
            found.append({"own": owns, "other": others, "direction": implied or ways, **common, **whereabouts})
            # A row that counts for both parties tells where only the caller was.
            whereabouts = dict.fromkeys(whereabouts, [None] * len(owns))
        return found

    return ColumnReader(start, read)
