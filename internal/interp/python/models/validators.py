# jsonschema: validate=check_schema ValidationError=SchemaError
# jsonschema: Draft4Validator=Validator Draft6Validator=Validator Draft7Validator=Validator Draft201909Validator=Validator Draft202012Validator=Validator
# jsonschema.exceptions: ValidationError=SchemaError
# fastjsonschema: validate=validate_fast compile=Converter JsonSchemaException=SchemaError JsonSchemaValueException=SchemaError
# voluptuous: Schema=Converter Invalid=SchemaError MultipleInvalid=SchemaError
# schema: Schema=Converter SchemaError
# cerberus: Validator=Cerberus
# marshmallow: Schema=Marshmallow ValidationError=SchemaError
"""Libraries that check data against a schema. The schema is not read: the data may pass, or be refused."""

from typing import Any

from evaluator import is_known, loosened, may_fail, snake_case, unknown


class SchemaError(Exception):
    def __getattr__(self, name: str) -> Any:
        return unknown(self)


def check_schema(instance: Any, schema: Any = None, *args: Any, **options: Any) -> None:
    may_fail("the schema's validator", SchemaError())


class Validator:
    def __init__(self, *args: Any, **options: Any) -> None:
        pass

    @staticmethod
    def check_schema(schema: Any) -> None:
        pass

    def validate(self, instance: Any) -> Any:
        check_schema(instance)

    def is_valid(self, instance: Any) -> Any:
        return unknown()

    iter_errors = is_valid


class Converter(Validator):
    def validate(self, instance: Any) -> Any:
        check_schema(instance)
        return loosened(instance)

    __call__ = validate


def validate_fast(definition: Any, data: Any, *args: Any, **options: Any) -> Any:
    return Converter().validate(data)


class Cerberus:
    def __init__(self, *args: Any, **options: Any) -> None:
        self.errors = self.document = unknown()

    def normalized(self, document: Any, *args: Any, **options: Any) -> Any:
        self.document = loosened(document)
        return self.document

    def validate(self, document: Any, *args: Any, **options: Any) -> Any:
        self.normalized(document)
        return unknown()

    validated, __call__ = normalized, validate


class Marshmallow:
    def __init__(self, *args: Any, **options: Any) -> None:
        pass

    def load(self, data: Any, **options: Any) -> Any:
        check_schema(data)
        # Fields are renamed by data_key, nearly always to snake case. Any other key is unknown.
        loaded = loosened(data)
        if is_known(loaded):
            loaded.update({snake_case(key): value for key, value in loaded.items() if is_known(key)})
        return loaded

    def dump(self, data: Any, **options: Any) -> Any:
        return unknown(data)

    def validate(self, data: Any, **options: Any) -> Any:
        return unknown()
