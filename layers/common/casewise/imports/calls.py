"""Rows of a call file to records."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import itemgetter

from casewise.db.rollup.blocks import INCOMING, OUTGOING
from casewise.domain.phrases import Phrase
from casewise.imports.layout import Section, fields_of, stem
from casewise.imports.owners import find_owner, given_owner, owner_name
from casewise.imports.staging import RowReader, Staging
from casewise.imports.values.cells import Memo, name_in, value
from casewise.imports.values.phones import bare, is_mobile, number_in
from casewise.imports.values.quantities import duration_in, is_hhmm, seconds_per_unit
from casewise.imports.values.times import Times

Ends = tuple[str, str | None, str, str | None, int]
"""A record's own number and name, its other number and name, and its direction if the columns imply one."""
Sides = tuple[list[int], Callable[..., list[Ends]]]
"""The columns that say who took part, and what makes a row's records of their cells."""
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
# No decoded text holds half of a surrogate pair. One string is found sooner than a tuple of them.
JOINT = "\ud800"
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


def _events(section: Section) -> tuple[int, int, Memo[str, Memo[str, tuple[int, bool]]]]:
    """The columns of the direction and the type, and what their cells mean, looked up in that order."""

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

    def read(way: str, kind: str) -> tuple[int, bool]:
        first, second = ways[way], types[kind]
        return first[0] or second[0], first[1] or second[1] or all_texts

    return way_at, type_at, Memo(lambda way: Memo(partial(read, way)))


def _identifier(cell: str) -> str | None:
    """A cell, device or SIM. A damaged one is left out, as the call itself is still good."""
    with suppress(ValueError):
        text = bare(value(cell))
        return text if text.strip("0") and text != "-1" and len(text) <= 128 else None
    return None


def _towers(section: Section) -> tuple[Callable[[list[str]], str], Memo[str, str | None]]:
    """`LAC|CI` in decimal where the file has both, so that two files agree on a cell."""
    cell_at, area_at = section.at("cell"), section.at("area")
    if cell_at in (area_at, -1):
        section.columns.pop("area", None)
        area_at = -1

    def written(cells: list[str]) -> str:
        return cells[cell_at] if area_at < 0 or "|" in cells[cell_at] else f"{cells[area_at]}|{cells[cell_at]}"

    def lettered(text: str) -> bool:
        parts = [value(part) for part in text.split("|")]
        return len(parts) == 2 and all(map(HEX.fullmatch, parts)) and not "".join(parts).isdigit()

    is_hex = cell_at >= 0 and any(map(lettered, {written(cells) for cells in islice(section.rows(), 5000)}))

    def tower(text: str) -> str | None:
        parts = [_identifier(part) or "" for part in value(text).split("|")]
        if not all(parts):
            return None
        if len(parts) == 2 and all(map(HEX.fullmatch, parts)):
            return "|".join(str(int(part, 16 if is_hex or lettered(text) else 10)) for part in parts)
        return "|".join(parts)

    return itemgetter(cell_at) if area_at < 0 else written, section.reader(cell_at, tower)


def _own_and_other(section: Section, number: Callable[[str], str]) -> Sides:
    own_at, other_at = section.at("ownNumber"), section.at("otherNumber")
    own_name_at, other_name_at = section.at("ownName"), section.at("otherName")
    if own_at < 0:
        owner = find_owner(section, "ownNumber", number, partial(is_mobile, region=section.region))
    else:
        owner = given_owner(section, number)
    name = owner_name(section) if own_at < 0 else None
    owns, others = section.reader(own_at, number), section.reader(other_at, number)
    own_names, other_names = section.reader(own_name_at, name_in), section.reader(other_name_at, name_in)

    def sides(own: str, own_name: str, other: str, other_name: str) -> list[Ends]:
        if not (owns[own] or owner):
            raise section.fault(own_at, own, Phrase("imports.not_a_number"))
        return [(owns[own] or owner, own_names[own_name] or name, others[other], other_names[other_name], 0)]

    return [own_at, own_name_at, other_at, other_name_at], sides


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

    def sides(caller: str, callee: str, own: str, *named: str) -> list[Ends]:
        caller, callee, own = callers[caller], callees[callee], owns[own] or owner
        caller_name, callee_name, own_name, other_name = [read[cell] for read, cell in zip(names, named, strict=True)]
        if not own:
            own_name = other_name = None
        found = []
        if caller and own in (caller, ""):
            found.append((caller, caller_name or own_name, callee, callee_name or other_name, OUTGOING))
        if callee and own in (callee, "") and callee != caller:
            found.append((callee, callee_name or own_name, caller, caller_name or other_name, INCOMING))
        if not found:
            raise ValueError(Phrase("imports.owner_not_in_call") if own else Phrase("imports.no_caller_or_callee"))
        return found

    return places + name_places, sides


def row_reader(section: Section, staging: Staging, times: Times) -> RowReader:
    number = partial(number_in, region=section.region)
    two_ended = section.has("caller") and section.has("callee")
    others = [section.titles[at] for columns in section.candidates.get("otherNumber", []) for at in columns]
    # Beside a caller and a callee, a column that is merely "number" may be a row's number or the owner's.
    vague = "otherNumber" not in section.mapping and all(fields_of("calls", title)["otherNumber"] for title in others)
    # On a phone bill, though, From and To are places.
    vague = vague and two_ended and any(map(str.isdigit, "".join(section.values(section.candidates["caller"][0][0]))))
    if others and not (two_ended and (vague or section.mapping.keys() & {"caller", "callee"})):
        places, sides = _own_and_other(section, number)
    else:
        places, sides = _caller_and_callee(section, number, times)
    start, (way_at, type_at, events), (tower, towers) = times.reader(), _events(section), _towers(section)
    duration_at, device_at, sim_at = section.at("duration"), section.at("device"), section.at("sim")
    title = section.title(duration_at)
    durations = section.reader(duration_at, partial(duration_in, unit=seconds_per_unit(title), hhmm=is_hhmm(title)))
    devices, sims = section.reader(device_at, _identifier), section.reader(sim_at, _identifier)
    parties = itemgetter(*places)
    pairs = Memo[str, tuple[tuple[int, int], ...]](
        lambda joined: tuple([(staging.pair(*ends[:4]), ends[4]) for ends in sides(*joined.split(JOINT))])
    )

    # This runs for each of millions of rows, so it only looks up what was worked out once for each distinct value.
    def read(sheet: int, row: int, cells: list[str]) -> None:
        at, grain = start(cells)
        direction, is_text = events[cells[way_at]][cells[type_at]]
        duration = durations[cells[duration_at]]
        cell, device, sim = towers[tower(cells)], devices[cells[device_at]], sims[cells[sim_at]]
        for pair, implied in pairs[JOINT.join(parties(cells))]:
            staging.add((at, row, pair, sheet, grain, implied or direction, is_text, duration, cell, device, sim))
            # A row that counts for both parties tells where only the caller was.
            cell = device = sim = None

    return read
