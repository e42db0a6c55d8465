"""What stands where a record gives no number, or a number has no name.

The Chinese is also the value that the API fixes, which a caller gets unless it asks for English.
"""

from typing import Annotated

from pydantic import AfterValidator, Field

from casewise.domain.types import Language, words

UNKNOWN_NUMBER_WORDS = words("未知号码", "Unknown number")
UNKNOWN_NAME_WORDS = words("未知对手", "Unnamed")
_PLACEHOLDERS = {text: pair for pair in (UNKNOWN_NUMBER_WORDS, UNKNOWN_NAME_WORDS) for text in (pair.zh, pair.en)}


def placeholder_in(language: Language, text: str) -> str:
    """A real name or number stays as it is."""
    return _PLACEHOLDERS[text].say(language) if text in _PLACEHOLDERS else text


NameOrNumber = Annotated[str, Field(max_length=128), AfterValidator(lambda text: placeholder_in("zh", text))]
"""A caller may send a placeholder back in either language."""
