"""The phrasebook against the source: keys, parameters and both languages stay in step."""

import ast
import json
import pickle
import re
from pathlib import Path
from string import Formatter
from uuid import UUID

import pytest
from pydantic import TypeAdapter, ValidationError
from pydantic_core._pydantic_core import list_all_errors

import casewise
from casewise.domain.phrases import PHRASEBOOK, Phrase, entries, verbatim
from casewise.domain.types import Model, words
from casewise.domain.validation import SAID_AS, explain

ENTRIES = {f"{p.stem}.{name}": entry for p in PHRASEBOOK.glob("*.toml") for name, entry in entries(p.stem).items()}


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.fixture(scope="module")
def uses():
    """Each `Phrase("topic.name", ...)` in the package: its place, the keys that it can mean, and its parameters."""
    found = []
    for path in Path(casewise.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("Phrase"), [ast.Constant(key)], keywords):
                    keys = {key} & ENTRIES.keys()
                case ast.Call(ast.Name("Phrase"), [ast.JoinedStr([ast.Constant(start), *_])], keywords):
                    keys = {key for key in ENTRIES if key.startswith(start)}
                case _:
                    continue
            found.append((f"{path.name}:{node.lineno}", keys, {keyword.arg for keyword in keywords}))
    return found


def test_every_entry_has_both_languages_with_the_same_parameters():
    assert not [key for key, entry in ENTRIES.items() if entry.keys() != {"en", "zh"}]
    assert not [key for key, entry in ENTRIES.items() if placeholders(entry["en"]) != placeholders(entry["zh"])]


def test_no_chinese_entry_is_left_in_english():
    worded = {key: entry["zh"] for key, entry in ENTRIES.items() if re.search("[a-z]+ [a-z]", entry["en"])}

    assert not [key for key, chinese in worded.items() if chinese.isascii()]


def test_every_phrase_in_the_source_has_an_entry_and_gives_its_parameters(uses):
    assert not [place for place, keys, _ in uses if not keys]
    assert not [
        (place, key)
        for place, keys, given in uses
        for key in keys
        if None not in given and given != placeholders(ENTRIES[key]["en"])
    ]


def test_every_entry_is_used(uses):
    used = {key for _, keys, _ in uses for key in keys}

    assert not [key for key in ENTRIES if key not in used and not key.startswith("common.")]


def test_parameters_may_be_phrases_labels_and_lists_and_a_users_text_is_left_alone():
    about = Phrase("common.about", subject=[words("金额", "Amount"), "{x}"], why=Phrase("requests.failed", id=7))
    phrase = Phrase("common.several", faults=[about, "no"])

    for copy in (phrase, Phrase.load(json.loads(json.dumps(phrase.stored()))), pickle.loads(pickle.dumps(phrase))):
        assert copy.say("en") == "Amount, {x}: Request 7 failed.; no"
        assert copy.say("zh") == "金额、{x}：服务器处理请求时出错。请求编号：7；no"


def test_a_model_stores_keys_and_answers_in_words():
    class Notes(Model):
        notes: list[Phrase]

    stored = Notes(notes=[Phrase("requests.failed", id=7), verbatim("As 0.1.0 wrote {it}.")]).model_dump_json()

    assert Notes.model_validate_json(stored).model_dump(mode="json", context={"language": "zh"}) == {
        "notes": ["服务器处理请求时出错。请求编号：7", "As 0.1.0 wrote {it}."]
    }


def test_validation_entries_match_pydantics_types_and_their_context():
    contexts = {error["type"]: error["example_context"] or {} for error in list_all_errors()}

    assert SAID_AS.keys() <= contexts.keys()
    for kind, entry in entries("pydantic").items():
        for source in (kind, *(other for other in SAID_AS if SAID_AS[other] == kind)):
            assert placeholders(entry["en"]) <= contexts[source].keys()


def test_a_fault_of_a_type_without_an_entry_is_still_said():
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(UUID).validate_python("no")

    assert explain(raised.value, "id").say("zh") == "id：取值无效（uuid_parsing）"
