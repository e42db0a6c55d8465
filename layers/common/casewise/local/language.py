"""The language of the command's help and messages."""

import os
import re
import sys

from casewise.domain.phrases import Phrase
from casewise.domain.types import Language

LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


def chosen_language() -> Language | None:
    """`--language`, read ahead of the other options because their help is worded before they are parsed."""
    given = re.search(r"\0--language[\0=](zh|en)(?:\0|$)", "\0".join(sys.argv))
    return None if given is None else "zh" if given[1] == "zh" else "en"


def terminal_language() -> Language:
    locale = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), "")
    return chosen_language() or ("zh" if locale.startswith("zh") else "en")


def say(phrase: Phrase) -> str:
    return phrase.say(terminal_language())
