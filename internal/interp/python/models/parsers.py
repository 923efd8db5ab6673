# pydantic: BaseModel Field=FieldInfo PrivateAttr=FieldInfo ConfigDict=config ValidationError TypeAdapter parse_obj_as=convert_as
# pydantic: field_validator validator model_validator root_validator SecretStr validate_call validate_arguments=validate_call
# pydantic: field_serializer=serializer model_serializer=serializer computed_field=Computed
# pydantic.v1: BaseModel Field=FieldInfo ValidationError parse_obj_as=convert_as validator root_validator
# pydantic.alias_generators: to_pascal to_camel
"""pydantic. Constraints are not read: data may pass them, or be refused."""

import json
from enum import Enum
from typing import Any

from evaluator import Function, ancestors, annotations, approximate, blank, call_back, is_known, loosened, may_fail, parameters, unknown

MISSING = object()
UNSET = "%unset "  # before a field's name: the default that it took. vars() leaves such an attribute out


class ValidationError(ValueError):
    def __getattr__(self, name: str) -> Any:
        return unknown(self)


class FieldInfo:
    def __init__(self, default: Any = MISSING, *, default_factory: Any = None, alias: Any = None, **options: Any) -> None:
        self.default, self.factory = MISSING if default is ... else default, default_factory
        self.read_as, self.written_as = options.get("validation_alias", alias), options.get("serialization_alias", alias)
        self.is_excluded = options.get("exclude", False)


class SecretStr:
    def __init__(self, value: Any) -> None:
        self._value = value

    def get_secret_value(self) -> Any:
        return self._value

    def __str__(self) -> str:
        return "**********"


class Hook:
    """A validator of some fields, or with none of the whole model."""

    def __init__(self, fields: tuple[str, ...], mode: str) -> None:
        self.fields, self.mode = fields, mode

    def __call__(self, function: Function) -> "Hook":
        self.function = function
        return self


def field_validator(*fields: str, mode: str = "after", **options: Any) -> Hook:
    return Hook(fields, mode)


def validator(*fields: str, pre: bool = False, **options: Any) -> Hook:
    return Hook(fields, "before" if pre else "after")


def model_validator(*, mode: str) -> Hook:
    return Hook((), mode)


def root_validator(function: Any = None, *, pre: bool = False, **options: Any) -> Hook:
    hook = Hook((), "before" if pre else "values")
    return hook(function) if function else hook


def serializer(first: Any = None, *fields: str, **options: Any) -> Hook:
    return Hook((), "dump")


class Computed(Hook):
    def __init__(self, function: Any = None, **options: Any) -> None:
        self.fields, self.mode, self.function = (), "dump", function

    def __get__(self, owner: Any, cls: Any) -> Any:
        return getattr(self.function, "fget", self.function)(owner)


def hooks_of(cls: Any) -> list[Hook]:
    return [member for owner in ancestors(cls) for member in vars(owner).values() if is_known(member) and isinstance(member, Hook)]


def config(**options: Any) -> dict[str, Any]:
    return options


def to_pascal(name: str) -> str:
    return name.title().replace("_", "")


def to_camel(name: str) -> str:
    return name[:1] + to_pascal(name)[1:]


def setting(cls: Any, name: str) -> Any:
    return getattr(cls, "model_config", {}).get(name, getattr(getattr(cls, "Config", None), name, None))


def field_of(cls: Any, name: str, metadata: list[Any]) -> FieldInfo:
    declared = getattr(cls, name, MISSING)
    field = declared if is_known(declared) and isinstance(declared, FieldInfo) else FieldInfo(declared)
    for extra in metadata:
        if is_known(extra) and isinstance(extra, FieldInfo):
            field.read_as, field.written_as = field.read_as or extra.read_as, field.written_as or extra.written_as
    generate = setting(cls, "alias_generator")
    if generate is not None and field.read_as is None:
        field.read_as = field.written_as = generate(name)
    return field


def convert_as(kind: Any, value: Any) -> Any:
    if value is None or kind is None or kind is str or kind is dict or kind is Any:
        return value
    if not is_known(kind):
        return as_bool(value) if kind is bool else loosened(value) if is_known(value) and isinstance(value, dict) else unknown(value)
    if isinstance(kind, list):
        return [convert_as(kind[0], item) for item in value]
    if kind is SecretStr:
        return SecretStr(value)
    if issubclass(kind, BaseModel):
        return value if is_known(value) and isinstance(value, BaseModel) else kind.model_validate(value)
    return kind(value) if issubclass(kind, Enum) else unknown(value)


def as_bool(value: Any) -> Any:
    return str(value).lower() in ("true", "1", "yes", "on", "t", "y") if is_known(value) else unknown(value)


def run_hooks(cls: Any, hooks: list[Hook], field: str | None, mode: str, value: Any) -> Any:
    for hook in hooks:
        if hook.mode == mode and (field in hook.fields or "*" in hook.fields and field or not hook.fields and not field):
            try:
                value = call_back(hook.function, cls, value, unknown()) if field or mode != "after" else hook.function(value)
            except (ValueError, AssertionError):
                raise ValidationError() from None
    return value


def configured(cls: Any, value: Any) -> Any:
    if setting(cls, "use_enum_values") and is_known(value) and isinstance(value, Enum):
        return value.value
    if (setting(cls, "str_to_lower") or setting(cls, "str_to_upper")) and is_known(value) and isinstance(value, str):
        return unknown(value)
    return value


def fill(self: Any, data: Any) -> None:
    cls = type(self)
    hooks = hooks_of(cls)
    if any(hook.mode in ("wrap", "plain") for hook in hooks):
        approximate("a validator that replaces pydantic's own is not followed")
    data = run_hooks(cls, hooks, None, "before", data)
    for name, describe in annotations(cls).items():
        if name == "model_config":
            continue
        kind, is_optional, *metadata = describe()
        field = field_of(cls, name, metadata)
        if not is_known(field.read_as):
            approximate("the alias of a pydantic field is not followed")
        if not is_known(data) or not is_known(field.read_as):
            setattr(self, name, convert_as(kind, unknown(data)))
        elif (key := field.read_as if field.read_as in data else name) in data:
            value = convert_as(kind, run_hooks(cls, hooks, name, "before", data[key]))
            setattr(self, name, run_hooks(cls, hooks, name, "after", configured(cls, value)))
        elif field.factory is not None:
            setattr(self, name, field.factory())
            setattr(self, UNSET + name, getattr(self, name))
        elif field.default is MISSING and not is_optional and not name.startswith("_"):
            raise ValidationError()
        else:
            if field.default is MISSING and not name.startswith("_"):
                approximate("pydantic 2 requires an Optional field that has no default, and pydantic 1 does not")
            setattr(self, name, None if field.default is MISSING else field.default)
            setattr(self, UNSET + name, getattr(self, name))
    if is_known(data) and setting(cls, "extra") == "allow":
        self.__dict__.update({**data, **vars(self)})
    may_fail("pydantic", ValidationError())
    self.__dict__.update(run_hooks(cls, hooks, None, "values", vars(self)))
    run_hooks(cls, hooks, None, "after", self)
    self.model_post_init(None)


def plain(value: Any, **options: Any) -> Any:
    if is_known(value) and isinstance(value, BaseModel):
        return value.model_dump(**options)
    return value.value if is_known(value) and isinstance(value, Enum) else value


class BaseModel:
    def __init__(self, /, **data: Any) -> None:
        fill(self, data)

    def model_post_init(self, context: Any) -> None:
        pass

    @classmethod
    def model_validate(cls, data: Any, **options: Any) -> Any:
        made = blank(cls)
        fill(made, data)
        return made

    @classmethod
    def model_validate_json(cls, text: str, **options: Any) -> Any:
        return cls.model_validate(json.loads(text))

    def model_dump(self, *, by_alias: bool = False, exclude_none: bool = False, exclude: Any = None, include: Any = None, **options: Any) -> Any:
        cls, dumped = type(self), {}
        by_alias = by_alias or setting(cls, "serialize_by_alias")
        only_set = options.get("exclude_unset", False)
        if options.get("exclude_defaults") or any(hook.mode == "dump" for hook in hooks_of(cls)):
            approximate("what pydantic's serializers and exclude_defaults leave of a model is not followed")
            return unknown(self)
        for name, describe in annotations(cls).items():
            value = getattr(self, name)
            is_left_out = name == "model_config" or name in (exclude or ()) or include and name not in include
            is_left_out = is_left_out or only_set and hasattr(self, UNSET + name) and getattr(self, UNSET + name) == value
            if not is_left_out and not (exclude_none and is_known(value) and value is None):
                field = field_of(cls, name, describe()[2:])
                if not field.is_excluded:
                    dumped[by_alias and field.written_as or name] = plain(value, by_alias=by_alias, exclude_none=exclude_none, exclude_unset=only_set)
        return dumped

    def model_dump_json(self, **options: Any) -> str:
        return json.dumps(self.model_dump(**options))

    def model_copy(self, *, update: Any = None, **options: Any) -> Any:
        made = blank(type(self))
        made.__dict__.update(vars(self), **(update or {}))
        for name in annotations(type(self)):
            if hasattr(self, UNSET + name) and name not in (update or {}):
                setattr(made, UNSET + name, getattr(self, UNSET + name))
        return made

    parse_obj, parse_raw, dict, json, copy = model_validate, model_validate_json, model_dump, model_dump_json, model_copy


class TypeAdapter:
    def __init__(self, kind: Any, **options: Any) -> None:
        self.kind = kind

    def validate_python(self, value: Any, **options: Any) -> Any:
        return convert_as(self.kind, value)


def validate_call(function: Any = None, **options: Any) -> Any:
    def checked(*args: Any, **kwargs: Any) -> Any:
        declared = parameters(function)
        if declared is None:
            approximate("the annotations by which pydantic converts the arguments are not followed")
        kinds = {name: describe()[0] if describe else None for name, describe in declared or []}
        may_fail("pydantic", ValidationError())
        converted = [convert_as(kind, value) for kind, value in zip(kinds.values(), args, strict=False)]
        return function(*converted, *args[len(converted) :], **{name: convert_as(kinds.get(name), value) for name, value in kwargs.items()})

    return validate_call if function is None else checked
