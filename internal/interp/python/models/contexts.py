# contextlib: contextmanager asynccontextmanager=contextmanager ContextDecorator AbstractContextManager=Plain AbstractAsyncContextManager=Plain
# contextlib: ExitStack AsyncExitStack=ExitStack suppress=Suppress closing=Closing nullcontext=NullContext
"""contextlib."""

from functools import update_wrapper
from typing import Any

from evaluator import Function, approximate, finish, is_known, produce, refuse


class Plain:
    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> Any:
        return None


class ContextDecorator:
    def __call__(self: Any, function: Function) -> Function:
        def managed(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        return update_wrapper(managed, function)


class GeneratorManager(ContextDecorator):
    def __init__(self, start: Function) -> None:
        self.start = start

    def __around__(self, block: Function) -> None:
        entered = []

        def enter(value: Any) -> Any:
            entered.append(True)
            return block(value)

        produce(self.start(), enter)
        if not entered:
            refuse("RuntimeError", "the generator of a context manager does not yield")

    def __enter__(self) -> Any:
        return approximate("a generator is entered as a context manager outside a with statement")

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        pass


def contextmanager(function: Function) -> Function:
    return update_wrapper(lambda *args, **kwargs: GeneratorManager(lambda: function(*args, **kwargs)), function)


class Suppress(Plain):
    def __init__(self, *classes: Any) -> None:
        self.classes = classes

    def __exit__(self, kind: Any, error: Any, trace: Any) -> Any:
        return kind is not None and issubclass(kind, self.classes)


class NullContext(Plain):
    def __init__(self, enter_result: Any = None) -> None:
        self.thing = enter_result

    def __enter__(self) -> Any:
        return self.thing


class Closing(NullContext):
    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        self.thing.close()


class ExitStack(Plain):
    """Keeps a chain, not a list, so that a step that only some paths add is run on just those."""

    def __init__(self) -> None:
        self.steps: Any = None

    def push(self, step: Any) -> Any:
        self.steps = (step if callable(step) else step.__exit__, self.steps)
        return step

    def callback(self, function: Function, /, *args: Any, **kwargs: Any) -> Function:
        self.steps = (lambda kind, error, trace: [finish(function(*args, **kwargs)), None][1], self.steps)
        return function

    def enter_context(self, manager: Any) -> Any:
        if not is_known(manager):
            return manager
        entered = manager.__enter__()
        self.steps = (manager.__exit__, self.steps)
        return entered

    def enter_async_context(self, manager: Any) -> Any:
        if not is_known(manager) or isinstance(manager, GeneratorManager):
            return self.enter_context(manager)
        entered = finish(manager.__aenter__())
        self.steps = (manager.__aexit__, self.steps)
        return entered

    def pop_all(self) -> "ExitStack":
        other = ExitStack()
        other.steps, self.steps = self.steps, None
        return other

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, kind: Any, error: Any, trace: Any) -> Any:
        pending = error
        while self.steps is not None:
            step, self.steps = self.steps
            try:
                if finish(step(None if pending is None else type(pending), pending, trace)):
                    pending = None
            except BaseException as raised:
                pending = raised
        if pending is not None and pending is not error:
            raise pending
        return pending is None

    push_async_callback, aclose = callback, close
