import json

import pytest
from pydantic import ValidationError

from casewise.model.history import estimate_tokens
from casewise.tools.registry import implemented


def test_the_tools_that_an_analysis_starts_with_stay_within_their_tokens():
    first = [
        (t.code, t.description.en, t.input_schemas["en"]) for t in implemented().values() if t.group in ("base", "call")
    ]
    assert estimate_tokens(json.dumps(first, separators=(",", ":"))) < 2900


def test_a_tool_states_the_limits_that_a_model_may_run_into():
    tool = implemented()["get_call_records"]
    arguments = tool.input_schemas["en"]["properties"]
    assert arguments["hours"]["items"] == {"type": "integer", "maximum": 23}
    assert arguments["limit"]["maximum"] == 60
    assert "10 s and 100 rows" in implemented()["execute_sql"].description.en
    with pytest.raises(ValidationError, match=r"(?s)hours.*less than or equal to 23"):
        tool.arguments.model_validate({"hours": [24]})
