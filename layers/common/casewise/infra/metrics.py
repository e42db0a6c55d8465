"""Metrics for CloudWatch, written to the log in its embedded format. Off Lambda there are none."""

import json
import os
import sys
from typing import Literal

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

Name = Literal["FirstToken", "Tokens", "ToolFailures", "WithheldClues", "RunFailures"]
NAMESPACE = "Casewise"


def record(name: Name, value: float) -> None:
    """FirstToken is in milliseconds, the others are counts."""
    function = os.environ.get("AWS_LAMBDA_FUNCTION_NAME")
    if not function:
        return
    metrics = EphemeralMetrics(namespace=NAMESPACE)
    metrics.add_dimension("FunctionName", function)
    metrics.add_metric(name, MetricUnit.Milliseconds if name == "FirstToken" else MetricUnit.Count, value)
    # One write, where print makes two, so that another thread's line cannot land inside this one.
    sys.stdout.write(json.dumps(metrics.serialize_metric_set()) + "\n")
    sys.stdout.flush()
