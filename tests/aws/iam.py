"""Holds each request that reaches moto to the role of the function that signed it."""

import io
import json
import re

from tests.aws.stack import FUNCTIONS

SECRETS = "arn:aws:secretsmanager:us-east-1:123456789012:secret:"
OBJECT_ACTIONS = {"GET": "Get", "HEAD": "Get", "PUT": "Put", "POST": "Put", "DELETE": "Delete"}


class Iam:
    """A function's access key is its name."""

    def __init__(self):
        self.stack = None
        self.allowed, self.denied = set(), []

    def __call__(self, request):
        credential = request.args.get("X-Amz-Credential") or request.headers.get("authorization", "")
        function = re.match(r"(?:.*Credential=)?(\w*)", credential)[1]
        if function not in FUNCTIONS:
            return True
        for action, resource in _needs(request):
            if not self.stack.allows(function, action, resource, {"s3:prefix": request.args.get("prefix", "")}):
                self.denied.append((function, action, resource))
                return False
            self.allowed.add((function, action))
        return True


def _needs(request):
    if target := request.headers.get("x-amz-target"):
        body = request.get_data()
        request.environ["wsgi.input"] = io.BytesIO(body)
        name = json.loads(body).get("SecretId") or json.loads(body)["Name"]
        return [(target.replace(".", ":"), name if name.startswith("arn:") else f"{SECRETS}{name}-AbCdEf")]
    path = request.path.strip("/")
    if "/" not in path:
        return [("s3:ListBucket" if "list-type" in request.args else "s3:Unknown", f"arn:aws:s3:::{path}")]
    needs = [(f"s3:{OBJECT_ACTIONS[request.method]}Object", f"arn:aws:s3:::{path}")]
    if source := request.headers.get("x-amz-copy-source"):
        needs.append(("s3:GetObject", f"arn:aws:s3:::{source.lstrip('/')}"))
    return needs
