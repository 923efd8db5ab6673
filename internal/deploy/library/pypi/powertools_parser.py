# aws_lambda_powertools.utilities.parser: BaseModel Field ValidationError field_validator model_validator parse event_parser
# aws_lambda_powertools.utilities.parser.models: CloudFormationCustomResourceBaseModel=Request CloudFormationCustomResourceCreateModel=Request
# aws_lambda_powertools.utilities.parser.models: CloudFormationCustomResourceUpdateModel=UpdateRequest CloudFormationCustomResourceDeleteModel=DeleteRequest
"""The parser that Powertools builds on pydantic."""

from functools import update_wrapper
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, field_validator, model_validator  # noqa: F401 - exported above
from pydantic.alias_generators import to_pascal

from evaluator import approximate, unknown


def parse(event: Any, model: Any, envelope: Any = None) -> Any:
    if envelope is not None:
        return unknown(event, approximate("an envelope of Powertools is not followed"))
    return TypeAdapter(model).validate_python(event)


def event_parser(handler: Any = None, model: Any = None, envelope: Any = None) -> Any:
    if handler is None:
        return lambda handler: event_parser(handler, model, envelope)

    def parsing(event: Any, context: Any) -> Any:
        if model is None:
            return handler(unknown(event, approximate("a model that Powertools takes from an annotation is not followed")), context)
        return handler(parse(event, model, envelope), context)

    return update_wrapper(parsing, handler)


def request_key(name: str) -> str:
    return to_pascal(name).replace("Url", "URL")


class Request(BaseModel):
    model_config = {"alias_generator": request_key}
    request_type: str
    service_token: str
    response_url: str
    stack_id: str
    request_id: str
    logical_resource_id: str
    resource_type: str
    resource_properties: Any = None


class DeleteRequest(Request):
    physical_resource_id: str


class UpdateRequest(DeleteRequest):
    old_resource_properties: Any = None
