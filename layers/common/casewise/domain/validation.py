"""Validation errors in words. They are said by their type, because pydantic's own text is English and may change."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from casewise.domain.phrases import Phrase, entries, phrase_of

# The types that mean the same to a caller as another.
SAID_AS = {
    "bool_parsing": "bool_type",
    "int_parsing": "int_type",
    "float_parsing": "float_type",
    "decimal_type": "float_type",
    "decimal_parsing": "float_type",
    "date_parsing": "date_type",
    "date_from_datetime_parsing": "date_type",
    "tuple_type": "list_type",
    "set_type": "list_type",
    "model_type": "dict_type",
    "model_attributes_type": "dict_type",
    "enum": "literal_error",
}


def explain(error: ValidationError, name: str = "") -> Phrase:
    """Names each field at fault, and never repeats its value."""
    faults = []
    for problem in error.errors()[:5]:
        field = ".".join(map(str, problem["loc"]))[:100] or name
        faults.append(Phrase("common.about", subject=field, why=_why(problem)) if field else _why(problem))
    return Phrase("common.several", faults=faults)


def _why(problem: ErrorDetails) -> Phrase:
    kind, context = SAID_AS.get(problem["type"], problem["type"]), problem.get("ctx", {})
    if kind == "value_error":
        return phrase_of(context["error"])
    if kind == "literal_error":
        # pydantic lists the choices as `'a', 'b' or 'c'`.
        others, _, last = context["expected"].rpartition(" or ")
        if others:
            return Phrase("validation.one_of", others=others, last=last)
    if kind not in entries("pydantic"):
        return Phrase("validation.invalid", type=kind)
    return Phrase(f"pydantic.{kind}", **{name: str(value) for name, value in context.items()})
