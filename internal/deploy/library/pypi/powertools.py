# aws_lambda_powertools.utilities.data_classes: event_source CloudFormationCustomResourceEvent=Request
# aws_lambda_powertools.utilities.data_classes.event_source: event_source
# aws_lambda_powertools.utilities.data_classes.cloudformation_custom_resource_event: CloudFormationCustomResourceEvent=Request
# aws_lambda_powertools.utilities.data_classes.common: DictWrapper
# aws_lambda_powertools.utilities.validation: validate validator
# aws_lambda_powertools.middleware_factory: lambda_handler_decorator
# aws_lambda_powertools.utilities.parameters: get_parameter get_secret
# aws_lambda_powertools: Logger Tracer=Observer Metrics=Observer
# aws_lambda_powertools.logging: Logger
# aws_lambda_powertools.tracing: Tracer=Observer
# aws_lambda_powertools.metrics: Metrics=Observer
"""Powertools for AWS Lambda. Its parser is in powertools_parser.py."""

import json
import logging
from functools import update_wrapper
from typing import Any

import boto3

from evaluator import Function, may_fail, unknown


def lambda_handler_decorator(middleware: Any = None, **tracing: Any) -> Any:
    if middleware is None:
        return lambda_handler_decorator

    def decorate(handler: Any = None, **options: Any) -> Any:
        if handler is None:
            return lambda handler: decorate(handler, **options)
        return update_wrapper(lambda event, context: middleware(handler, event, context, **options), handler)

    return decorate


@lambda_handler_decorator
def event_source(handler: Function, event: Any, context: Any, data_class: Any) -> Any:
    return handler(data_class(event), context)


def validate(event: Any, schema: Any, *args: Any, **options: Any) -> Any:
    may_fail("the schema's validator", Exception())
    return event


@lambda_handler_decorator
def validator(handler: Function, event: Any, context: Any, **options: Any) -> Any:
    return handler(event, context)


class DictWrapper:
    def __init__(self, data: Any, json_deserializer: Any = None) -> None:
        self.raw_event = self._data = data
        self.get, self.keys, self.values = data.get, data.keys, data.values

    def items(self) -> Any:
        return self._data.items()

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def __iter__(self) -> Any:
        return iter(self._data)


def required(key: str) -> property:
    return property(lambda self: self._data[key])


class Request(DictWrapper):
    request_type = required("RequestType")
    service_token = required("ServiceToken")
    response_url = required("ResponseURL")
    stack_id = required("StackId")
    request_id = required("RequestId")
    logical_resource_id = required("LogicalResourceId")
    resource_type = required("ResourceType")
    physical_resource_id = property(lambda self: self._data.get("PhysicalResourceId", ""))
    resource_properties = property(lambda self: self._data.get("ResourceProperties", {}))
    old_resource_properties = property(lambda self: self._data.get("OldResourceProperties", {}))


def unchanged(function: Any = None, *args: Any, **options: Any) -> Any:
    """A decorator, with brackets or without."""
    return unchanged if function is None else function


class Observer:
    """Only watches the handler."""

    def __init__(self, *args: Any, **options: Any) -> None:
        self.provider = unknown()

    capture_lambda_handler = capture_method = log_metrics = staticmethod(unchanged)

    def __getattr__(self, name: str) -> Function:
        return lambda *args, **kwargs: unknown()


class Logger(Observer):
    debug, info, warning, error = staticmethod(logging.debug), staticmethod(logging.info), staticmethod(logging.warning), staticmethod(logging.error)
    exception, critical = staticmethod(logging.exception), staticmethod(logging.critical)

    def inject_lambda_context(self, lambda_handler: Any = None, log_event: Any = None, **options: Any) -> Any:
        if lambda_handler is None:
            return lambda handler: self.inject_lambda_context(handler, log_event)

        def logged(event: Any, context: Any) -> Any:
            logging.info(event)
            return lambda_handler(event, context)

        return update_wrapper(logged, lambda_handler) if log_event is True else lambda_handler


def transformed(text: str, transform: str | None) -> Any:
    return json.loads(text) if transform == "json" else text


def get_parameter(name: str, transform: str | None = None, decrypt: bool = False, **options: Any) -> Any:
    return transformed(boto3.client("ssm").get_parameter(Name=name, WithDecryption=decrypt)["Parameter"]["Value"], transform)


def get_secret(name: str, transform: str | None = None, **options: Any) -> Any:
    return transformed(boto3.client("secretsmanager").get_secret_value(SecretId=name)["SecretString"], transform)
