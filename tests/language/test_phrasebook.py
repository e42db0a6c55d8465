"""chinese.toml against the source, against pydantic, and against odd text."""

import ast
import json
import re
import time
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from pydantic_core._pydantic_core import list_all_errors

import casewise
from casewise.api.http import Function, routes_of
from casewise.api.language import PLACEHOLDER, Phrasebook, in_chinese, prefers_chinese, sections
from casewise.domain.validation import explain
from casewise.imports.options import Kind, known_titles
from tests.language.source import MESSAGE, VALUE, Source

FILE = "layers/common/casewise/api/chinese.toml"
ADVICE = f"""Add each line, with its Chinese, under [messages] in {FILE}.
In the Chinese, {{a}} copies a value, and {{a:zh}} translates one that is a message itself.
If only a model or an operator reads a module's messages, add it to UNSEEN in tests/language/source.py instead."""
SECTIONS = sections()
ENTRIES = {english: chinese for section in SECTIONS.values() for english, chinese in section.items()}
FIELDS = {field for kind in get_args(Kind) for field in known_titles().get(kind, {})}
# A field at the start of a message, a name in camelCase and a handle are the same in both languages.
NAMES = re.compile(r"(?:^|(?<=⟧))[\w.]+(?=⟨:)|\w*[a-z0-9][A-Z]\w*|\[[A-Z]\d*\]")
REWORDED = ("value_error", "extra_forbidden")


class Audit:
    """Translates into the numbers of the entries that are used, so that any word that remains was missed."""

    def __init__(self, entries):
        self.english = list(entries)
        marked = {english: self._marked(at, entries[english]) for at, english in enumerate(entries)}
        self.book, self.used = Phrasebook(marked | {"another error": "⟦⟧"}), set()

    @staticmethod
    def _marked(at, chinese):
        found = PLACEHOLDER.finditer(chinese)
        return f"⟦{at}⟧" + "".join(match[0] + ("⟨:" if match[1] == "field" else " ") for match in found)

    def missed(self, text):
        said = self.book.say(text.replace(VALUE, "7").replace(MESSAGE, "another error"))
        self.used |= {self.english[int(at)] for at in re.findall(r"⟦(\d+)⟧", said)}
        return re.findall("[A-Za-z]+", NAMES.sub("", said))


def untranslated(source, audit):
    """For each message that is not wholly translated, the line to add."""
    lines = []
    for text, place in sorted(source.messages().items(), key=lambda entry: entry[::-1]):
        if words := audit.missed(text):
            names = iter("abcdefghij")
            key = re.sub(re.escape(VALUE), lambda _, names=names: f"{{{next(names)}}}", text)
            lines.append(
                f"# {place}, left in English: {' '.join(words)[:60]}\n{json.dumps(key, ensure_ascii=False)} = "
            )
    return lines


@pytest.fixture(scope="module")
def source():
    return Source(Path(casewise.__file__).parent)


def test_every_message_in_the_source_has_a_translation(source):
    lines = untranslated(source, Audit(ENTRIES))

    assert not lines, "\n".join([ADVICE, *lines])


def test_every_translation_has_a_message(source):
    audit = Audit(ENTRIES)
    untranslated(source, audit)
    constants = {str(node.value).lower() for node in source.nodes if isinstance(node, ast.Constant)}
    pydantic = [Phrasebook({error["message_template_python"]: "found"}) for error in list_all_errors()]
    unused = [
        *(english for english in SECTIONS["messages"] if english not in audit.used),
        *(part for part in SECTIONS["parts"].keys() - FIELDS if "{" not in part and part.lower() not in constants),
        *(text for text in SECTIONS["pydantic"] if all(book.say(text) == text for book in pydantic)),
    ]

    assert not unused, f"Nothing says these any more. Reword or remove them in {FILE}:\n" + "\n".join(unused)


def test_a_new_message_is_found_through_helpers_and_the_line_to_add_is_given(tmp_path):
    (tmp_path / "new.py").write_text(
        "class Gone(CallerError): ...\n"
        "def gone(what, n): return Gone(f'id: the {what} left {n:,} days ago.')\n"
        "def read(days): raise gone('ship' if days else 'train', days)\n"
        "def log(): raise RuntimeError('Only an operator reads this.')\n"
    )

    assert [line.splitlines()[1] for line in untranslated(Source(tmp_path), Audit(ENTRIES))] == [
        '"id: the ship left {a} days ago." = ',
        '"id: the train left {a} days ago." = ',
    ]


def test_every_kind_of_file_and_every_field_has_a_chinese_name():
    assert not {*FIELDS, *get_args(Kind)} - ENTRIES.keys(), f"Add these under [parts] in {FILE}."


def test_a_translation_keeps_every_value_and_invents_none():
    for english, chinese in ENTRIES.items():
        given, shown = ({name for name, _ in PLACEHOLDER.findall(text)} for text in (english, chinese))
        assert shown <= given, english
        assert given - shown <= ({"s", "error", "model"} if english in SECTIONS["pydantic"] else set()), english


def test_whatever_validation_says_of_any_routes_input_is_translated():
    wrong = [None, True, -1, 0, 1.5, 10**30, "", " ", "?", "9" * 5000, "x" * 30_000, "2024-13-01", "2024-01-01T01:00"]
    wrong += [
        "0001-01-01",
        "\ud800",
        "inf",
        [],
        [None],
        [{}],
        ["a"] * 1001,
        {},
        dict.fromkeys(map(str, range(99)), "a"),
    ]
    routes = [route for function in get_args(Function) for route in routes_of(function)]
    said, lists = set(), set()
    for model in {route.parameters[name] for route in routes for name in ("body", "query") if name in route.parameters}:
        for value in wrong:
            try:
                model.model_validate(dict.fromkeys((field.alias for field in model.model_fields.values()), value))
            except ValidationError as error:
                said |= {problem["msg"] for problem in error.errors() if problem["type"] not in REWORDED}
                lists.add(explain(error))

    assert len(said) > 30
    assert not {text for text in said if in_chinese(text) == text}, f"Add these under [pydantic] in {FILE}."
    assert not {text for text in lists if re.search("should|required|no such", in_chinese(text))}


@pytest.mark.parametrize(
    ("header", "chinese"),
    [
        ("zh", True),
        ("zh-CN,zh;q=0.9,en;q=0.8", True),
        ("ZH-Hant-TW", True),
        ("en;q=0.5, zh; q=0.8", True),
        ("ja, zh;q=0.5", True),
        ("zh, en", True),
        ("en, zh", False),
        ("en-US,en;q=0.9,zh-CN;q=0.8", False),
        ("zh;q=0", False),
        ("*, zh;q=0.5", False),
        ("zha", False),
        ("zh;q=much", False),
        ("fr", False),
        ("", False),
    ],
)
def test_the_header_is_read_by_its_weights(header, chinese):
    assert prefers_chinese({"headers": {"accept-language": header}}) is chinese


PIECES = [
    "”: ",
    " “",
    ": ",
    "; ",
    ", ",
    ".",
    " is empty",
    "not a name",
    "Field required",
    "calls",
    "{why}",
    "\\1",
    "张",
]
odd_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)


@settings(max_examples=300)
@given(title=odd_text, cell=odd_text)
def test_a_users_text_comes_through_unchanged(title, cell):
    reason = f"T{title} “{cell}”: not a duration"
    whole = (
        f"No row could be read. Row 2: {reason}."
        " If a column was taken for the wrong field, set `mapping` (--map FIELD=TITLE)."
    )

    assert in_chinese(reason) == f"T{title} “{cell}”：不是有效的时长"
    assert f"第 2 行，{in_chinese(reason)}。" in in_chinese(whole)
    assert in_chinese(f"T{title} is empty") == f"T{title}为空"
    assert in_chinese(f"An administrator has disabled the model card {cell}.") == f"管理员已停用模型卡“{cell}”。"


def test_a_name_of_several_words_is_told_from_the_fault_after_it():
    assert (
        in_chinese("The URL of the model card My old card is not a URL.") == "模型卡“My old card”的地址不是有效的 URL。"
    )


def test_an_unknown_text_stays_whole_and_an_unknown_part_stays_in_its_place():
    assert in_chinese("limit: something new; and more, too.") == "limit: something new; and more, too."
    assert in_chinese("body: not valid JSON (EOF at line 1).") == "body：不是有效的 JSON（EOF at line 1）。"


@pytest.mark.parametrize("piece", [": ", "; ", ", ", " “”: ", "query: ", "a: Field required; ", " item", "x"])
@pytest.mark.parametrize("length", [600, 19_000, 6_000_000])
def test_long_and_repetitive_text_is_quick(piece, length):
    in_chinese("Load the file first.")
    text, started = piece * (length // len(piece)), time.process_time()

    for whole in (
        text,
        f"{text}: no such field",
        f"The URL of the model card {text}.",
        f"List should have at most {text}",
    ):
        assert in_chinese(whole)

    assert time.process_time() - started < 0.5
