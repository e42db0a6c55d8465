import json

import pytest
from pydantic import ValidationError

from casewise.model.history import estimate_tokens
from casewise.tools.registry import implemented


def test_the_tools_that_an_analysis_starts_with_stay_within_their_tokens():
    first = [
        (t.code, t.description.en, t.input_schemas["en"]) for t in implemented().values() if t.group in ("base", "call")
    ]
    assert estimate_tokens(json.dumps(first, separators=(",", ":"))) < 2600


def test_a_bound_that_the_schema_leaves_out_is_kept_and_named():
    tool = implemented()["get_call_records"]
    assert tool.input_schemas["en"]["properties"]["hours"] == {"type": "array", "items": {"type": "integer"}}
    with pytest.raises(ValidationError, match=r"(?s)hours.*less than or equal to 23"):
        tool.arguments.model_validate({"hours": [24]})
