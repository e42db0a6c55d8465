"""The template as CloudFormation would see it: transformed by SAM, then evaluated for some parameters."""

import json
import re
import subprocess
import tomllib
from fnmatch import fnmatchcase
from functools import cache

from scripts.programs import ROOT, TOOLS

FUNCTIONS = ["records", "sessions", "catalog", "stream", "cleanup", "migrate"]
STAGES = ["dev", "staging", "prod"]
NOTHING = object()
TRANSFORM = """
import json, sys
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse

template = yaml_parse(sys.stdin.read())
for resource in template["Resources"].values():
    for key in {"CodeUri", "ContentUri"} & resource.get("Properties", {}).keys():
        resource["Properties"][key] = "s3://artifacts/" + resource["Properties"][key]
json.dump(transform(template, {}, None), sys.stdout)
"""


@cache
def transformed():
    source = (ROOT / "template.yaml").read_bytes()
    return json.loads(subprocess.check_output([TOOLS / "sam/bin/python", "-c", TRANSFORM], input=source))


def listed(value):
    return value if isinstance(value, list) else [value]


class Stack:
    """`known` gives parameters, and the values of resources. Any other resource's value is made from its name."""

    def __init__(self, stage="dev", region="us-east-1", **known):
        config = tomllib.loads((ROOT / "samconfig.toml").read_text())[stage]
        self.name = config["global"]["parameters"]["stack_name"]
        self.template = transformed()
        declared = self.template["Parameters"]
        overrides = dict(pair.split("=", 1) for pair in config["deploy"]["parameters"]["parameter_overrides"])
        assert overrides.keys() <= declared.keys()
        self.values = {name: str(parameter["Default"]) for name, parameter in declared.items()} | overrides | known
        for name, parameter in declared.items():
            if parameter["Type"] == "CommaDelimitedList":
                self.values[name] = self.values[name].split(",")
        self.values |= {
            "AWS::NoValue": NOTHING,
            "AWS::Partition": "aws",
            "AWS::Region": region,
            "AWS::AccountId": "123456789012",
            "AWS::StackName": self.name,
            "AWS::StackId": f"arn:aws:cloudformation:{region}:123456789012:stack/{self.name}/id-of-{stage}",
        }
        self.declared = self._present(self.template["Resources"])
        self.resources = {
            name: {**resource, "Properties": self.evaluate(resource.get("Properties", {}))}
            for name, resource in self.declared.items()
        }
        self.outputs = {k: self.evaluate(v["Value"]) for k, v in self._present(self.template["Outputs"]).items()}

    def _present(self, section):
        return {
            name: item for name, item in section.items() if "Condition" not in item or self.holds(item["Condition"])
        }

    def __getitem__(self, name):
        return self.resources[name]["Properties"]

    def of_type(self, kind):
        return {name: item["Properties"] for name, item in self.resources.items() if item["Type"] == kind}

    def holds(self, condition):
        return self.evaluate(self.template["Conditions"][condition])

    def value(self, name):
        if name in self.values:
            return self.values[name]
        assert name.partition(".")[0] in self.declared, f"{name} is used where it does not exist"
        return f"{self.name}-{name.lower()}"

    def evaluate(self, node):
        if isinstance(node, list):
            return [value for item in node if (value := self.evaluate(item)) is not NOTHING]
        if not isinstance(node, dict):
            return node
        match node:
            case {"Ref": name}:
                return self.value(name)
            case {"Fn::GetAtt": path}:
                return self.value(".".join(listed(path)))
            case {"Fn::If": [condition, then, otherwise]}:
                return self.evaluate(then if self.holds(condition) else otherwise)
            case {"Condition": str(condition)}:
                return self.holds(condition)
            case {"Fn::Sub": arguments}:
                text, own = [*listed(arguments), {}][:2]
                return re.sub(r"\$\{(.+?)}", lambda m: self.evaluate(own.get(m[1], {"Ref": m[1]})), text)
        values = {key: value for key, item in node.items() if (value := self.evaluate(item)) is not NOTHING}
        match values:
            case {"Fn::Equals": [left, right]}:
                return left == right
            case {"Fn::Not": [truth]}:
                return not truth
            case {"Fn::And": truths}:
                return all(truths)
            case {"Fn::Join": [between, parts]}:
                return between.join(parts)
            case {"Fn::Split": [between, text]}:
                return text.split(between)
            case {"Fn::Select": [index, items]}:
                return items[index]
            case {"Fn::GetAZs": _}:
                return ["a", "b"]
        assert not any(key.startswith("Fn::") for key in values), values
        return values

    def function(self, name):
        return self[f"{name.title()}Function"]

    def statements(self, function):
        role = self[self.declared[f"{function.title()}Function"]["Properties"]["Role"]["Fn::GetAtt"][0]]
        managed = {self.value(name): policy for name, policy in self.of_type("AWS::IAM::ManagedPolicy").items()}
        policies = [managed[arn] for arn in role["ManagedPolicyArns"]] + role.get("Policies", [])
        return [statement for policy in policies for statement in policy["PolicyDocument"]["Statement"]]

    def allows(self, function, action, resource, context=None):
        """Whether IAM would let the function's code do it."""
        source = f"arn:aws:lambda:{self.values['AWS::Region']}:123456789012:function:{function}"
        context = {"lambda:SourceFunctionArn": source, **(context or {})}
        effects = {
            statement["Effect"]
            for statement in self.statements(function)
            if any(fnmatchcase(action, pattern) for pattern in statement["Action"])
            and any(fnmatchcase(resource, pattern) for pattern in listed(statement["Resource"]))
            and all(
                operator in ("StringLike", "ArnLike") and fnmatchcase(context.get(key, ""), pattern)
                for operator, tests in statement.get("Condition", {}).items()
                for key, pattern in tests.items()
            )
        }
        return effects == {"Allow"}
