"""The other ways to write a name that a record gives with a title, a remark or its words in another order."""

import re

from casewise.domain.handles import fold

_CHINESE_TITLES = (
    "司机|秘书|助理|会计|出纳|经理|总监|老板|老总|董事长|局长|处长|科长|所长|院长|校长|行长|厂长|队长|市长|县长|区长"
    "|镇长|乡长|村长|部长|厅长|主任|书记|主席|律师|医生|老师|教授|师傅|警官|先生|女士|小姐|同志|同学|同事|朋友"
)
_ENGLISH_JOBS = "driver|secretary|director|manager|accountant|lawyer"
_ENGLISH_TITLES = f"mr|mrs|ms|miss|mx|dr|prof|professor|sir|dame|rev|judge|capt|jr|sr|ii|iii|phd|md|esq|{_ENGLISH_JOBS}"
TITLE_HEADS = sorted({title[:2] for title in f"{_CHINESE_TITLES}|{_ENGLISH_TITLES}".split("|")})
"""A name may be stored behind any of these, so names that start with them are always looked up."""
_PLAIN_SURNAMES = (
    "王李张刘陈杨赵吴徐孙朱郭罗郑梁宋韩邓冯曹彭董潘袁蔡蒋杜魏吕卢姚沈姜崔谭汪廖韦贾邹孟邱侯尹薛闫阎郝龚邵覃"
    "張劉陳楊趙吳孫羅鄭韓鄧馮蔣呂盧譚韋賈鄒龔"
)
"""Few ordinary words start with these."""
_SURNAMES = (
    f"{_PLAIN_SURNAMES}黄周马胡何林高谢唐许曾肖萧田余于叶程苏丁任钟陆范石金夏付傅方熊白秦江段雷龙黎史陶贺毛顾万武钱"
    "戴严欧莫孔向常汤康易乔赖文施洪庄温黃馬謝許蕭葉蘇鍾陸龍賀顧萬錢嚴歐湯喬賴莊溫"
)
_DOUBLE_SURNAMES = ("欧阳", "司马", "上官", "诸葛", "司徒", "夏侯")
_REMARK = re.compile(r"[(\[【][^)\]】]*[)\]】]?| ?[0-9]{7}.*| [-–] .*")
_HAN = re.compile("[\u3400-\u9fff]+")
_OTHER_SCRIPT_REMARK = re.compile(r"(?<=[^\x00-\u2e7f])[-/].*")
_CHINESE_TITLE = re.compile(f"[副总]?(?:{_CHINESE_TITLES})")
_NO_PERSON = re.compile("^高级|^常务|公司|集团|银行|中心|有限|超市|...[店厂局院所部处会馆场站校区]$")
_ENGLISH_TITLE = re.compile(_ENGLISH_TITLES)
_WORD = re.compile(r"[^\s.,/]+")
MOST_WORDS = 6


def other_spellings(name: str) -> set[str]:
    """王五 for 王五(司机) or 司机 王五, Susan Clarke for Dr. Susan Clarke, and Maria Garcia for GARCIA/MARIA ELENA."""
    folded = fold(name)
    bare = _REMARK.sub(" ", folded).strip()
    found = {*(_chinese(bare) or [_OTHER_SCRIPT_REMARK.sub("", bare)]), *_alphabetic(_HAN.sub(" ", bare))}
    return found - {"", folded}


def _chinese(name: str) -> list[str]:
    """The one part that looks most like a person's name. The others describe the person, and fit many.

    An import drops the spaces between Chinese characters, so a title or a length must tell where a name ends.
    """
    if "的" in name:
        # 张三的司机 is somebody else than 张三.
        return []
    parts = [part for run in _HAN.findall(name) for part in _CHINESE_TITLE.split(run) if len(part) > 1]
    parts = [part for part in parts if not _NO_PERSON.search(part)]
    if names := [part for part in parts if _is_chinese_name(part)]:
        # In 张三秘书王敏 the title belongs to the name behind it.
        return names[-1:] if _CHINESE_TITLE.search(name) else names[:1]
    return [part[:3] for part in parts if part[0] in _PLAIN_SURNAMES and 5 <= len(part) <= 7][:1]


def _is_chinese_name(part: str) -> bool:
    return 3 <= len(part) <= 4 if part.startswith(_DOUBLE_SURNAMES) else len(part) <= 3 and part[0] in _SURNAMES


def _alphabetic(name: str) -> set[str]:
    def words_in(text: str) -> list[str]:
        return [word for word in _WORD.findall(text) if not _ENGLISH_TITLE.fullmatch(word) and word[0].isalpha()]

    words = words_in(name)
    if len(words) == 1:
        # The letters beside a Chinese name are a remark, as in 张三 CEO, and "Taxi Driver" holds no name at all.
        is_name = len(words[0]) > 2 and name == name.strip() and not re.search(_ENGLISH_JOBS, name)
        return set(words) if is_name else set()
    if not 1 < len(words) <= MOST_WORDS:
        return set()
    before, after = (words_in(side) for side in re.split("[,/]", f"{name},", maxsplit=1))
    family, given = (before, after) if before and after else (words[-1:], words[:-1])
    found = {" ".join(words[at:] + words[:at]) for at in range(len(words))}
    for first in {" ".join(given), given[0]}:
        last = " ".join(family)
        found |= {f"{first} {last}", f"{last} {first}", f"{last}, {first}", f"{last}/{first}"}
    # "A Li" turned round would be found in "Lia".
    return found if min(map(len, (words[0], words[-1]))) > 1 else {" ".join(words)}
