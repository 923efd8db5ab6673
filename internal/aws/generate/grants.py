"""Writes the table of what each of the CDK's grants allows, by synthesizing it: grants.py ARCHIVE."""

import importlib
import inspect
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from archive import Table, record, write
from permissions import as_list

cdk: Any = importlib.import_module("aws_cdk")


def module(name: str) -> Any:
    return importlib.import_module("aws_cdk." + name)


def inline_function() -> Table:
    lambdas = module("aws_lambda")
    return {"runtime": lambdas.Runtime.PYTHON_3_13, "handler": "index.handler", "code": lambdas.Code.from_inline("pass")}


def table_with_index() -> Table:
    dynamodb = module("aws_dynamodb")
    return {"partition_key": dynamodb.Attribute(name="id", type=dynamodb.AttributeType.STRING), "stream": dynamodb.StreamViewType.KEYS_ONLY}


# Each class, with the props that it needs. None is encrypted with a customer's key.
CLASSES: dict[str, Callable[[Any], Table]] = {
    "aws_dynamodb.Table": lambda _: table_with_index(),
    "aws_dynamodb.TableV2": lambda _: {"partition_key": table_with_index()["partition_key"]},
    "aws_ecr.Repository": lambda _: {},
    "aws_events.EventBus": lambda _: {},
    "aws_iam.Role": lambda _: {"assumed_by": module("aws_iam").AccountRootPrincipal()},
    "aws_kinesis.Stream": lambda _: {"encryption": module("aws_kinesis").StreamEncryption.UNENCRYPTED},
    "aws_kms.Key": lambda _: {},
    "aws_lambda.Function": lambda _: inline_function(),
    "aws_logs.LogGroup": lambda _: {},
    "aws_s3.Bucket": lambda _: {},
    "aws_s3_assets.Asset": lambda _: {"path": __file__},
    "aws_secretsmanager.Secret": lambda _: {},
    "aws_sns.Topic": lambda _: {},
    "aws_sqs.Queue": lambda _: {},
    "aws_ssm.StringParameter": lambda _: {"string_value": "a"},
    "aws_stepfunctions.StateMachine": lambda stack: {
        "definition_body": module("aws_stepfunctions").DefinitionBody.from_chainable(module("aws_stepfunctions").Pass(stack, "Pass"))
    },
}


def camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def takes_only_grantee(method: Any) -> bool:
    parameters = inspect.signature(method).parameters.values()
    is_variadic = any(p.kind == p.VAR_POSITIONAL for p in parameters)
    required = [p.name for p in parameters if p.default is p.empty]
    return not is_variadic and required in (["grantee"], ["identity"])


def grants(target: Any) -> Iterator[tuple[str, Any]]:
    """Yields the methods such as grantRead, and those of the property "grants", which are named as "grants.read"."""
    owners = [(target, "", "grant_"), (getattr(target, "grants", None), "grants.", "")]
    for owner, prefix, start in owners:
        for name in dir(owner) if owner else []:
            if name.startswith(start) and name[0] != "_" and inspect.ismethod(method := getattr(owner, name)) and takes_only_grantee(method):
                yield prefix + camel(name), method


def text(value: Any, template: Any) -> str:
    """Spells a reference to a resource as a gap that holds its type and attribute."""
    if isinstance(value, str):
        return value
    if "Fn::Join" in value:
        return str(value["Fn::Join"][0].join(text(part, template) for part in value["Fn::Join"][1]))
    name, attribute = value.get("Fn::GetAtt") or (value.get("Ref", "..."), "")
    return "${" + (template["Resources"][name]["Type"] + "." + attribute if name in template["Resources"] else name) + "}"


def class_table(name: str, outdir: str) -> Table:
    app = cdk.App(outdir=outdir, context={"@aws-cdk/aws-iam:minimizePolicies": False})
    stack, iam = cdk.Stack(app, "Stack"), module("aws_iam")
    package, _, own_name = name.rpartition(".")
    target = getattr(module(package), own_name)(stack, "Target", **CLASSES[name](stack))
    policies = {}
    for i, (member, method) in enumerate(grants(target)):
        role = iam.Role(stack, f"Grantee{i}", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
        try:
            method(role)
        except RuntimeError:  # it does not apply to a resource with these props
            continue
        if policy := role.node.try_find_child("DefaultPolicy"):
            policies[member] = stack.resolve(stack.get_logical_id(policy.node.default_child))
    template = app.synth().get_stack_by_name("Stack").template
    return {
        member: [
            record(actions=as_list(statement["Action"]), resources=[text(arn, template) for arn in as_list(statement["Resource"])])
            for statement in template["Resources"][policy]["Properties"]["PolicyDocument"]["Statement"]
        ]
        for member, policy in policies.items()
    }


def main(archive: Path) -> None:
    with tempfile.TemporaryDirectory() as outdir:
        write(archive, {"aws-cdk-lib." + name: class_table(name, f"{outdir}/{name}") for name in CLASSES})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
