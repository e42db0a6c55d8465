"""Validation errors in words."""

from pydantic import ValidationError


def explain(error: ValidationError, name: str = "") -> str:
    """Names each field at fault, and never repeats its value."""
    problems = []
    for problem in error.errors()[:5]:
        field = ".".join(map(str, problem["loc"]))[:100] or name
        message = "no such field" if problem["type"] == "extra_forbidden" else problem["msg"]
        if problem["type"] == "value_error":
            message = str(problem["ctx"]["error"])
        problems.append(f"{field}: " * bool(field) + message)
    return "; ".join(problems)
