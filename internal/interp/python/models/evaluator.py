"""What the evaluator does for a model. Its behaviours are in model.go; this file only gives their types.

A model says what a library does that can change a verdict, and leaves out the rest. It is evaluated, never run.
"""

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]

finish: Callable[[Any], Any]
"""Awaits a value."""

produce: Callable[[Any, Function], None]
"""Runs a generator, and calls the function at each yield."""

annotations: Callable[[Any], dict[str, Function]]
"""The annotated names of a class and its bases. Each function gives the class, whether None is allowed, and the metadata."""

ancestors: Callable[[Any], list[Any]]
"""A class and those of its bases that are in view."""

is_known: Callable[[Any], bool]
"""Whether a value is more than an unknown."""

unknown: Function
"""A value that derives from the arguments."""

loosened: Callable[[Any], Any]
"""A copy of some data that may have more keys, and converted values."""

approximate: Callable[[str], Any]
"""Records that the path is not followed exactly, and why."""

may_fail: Callable[[str, BaseException], None]
"""Lets the named library refuse its input, where the program is ready for that."""

snake_case: Callable[[str], str]
"""Turns ResponseURL into response_url."""

blank: Callable[[Any], Any]
"""An instance of a class on which no constructor has run."""

call_back: Function
"""Calls a function with as many of the arguments as it takes."""

parameters: Callable[[Any], list[tuple[str, Function | None]] | None]
"""The name and annotation of each parameter of a function, or None if they were not kept."""

parameter_class: Callable[[Any], Any]
"""The class that a decorated function's first annotation names, or None for anything but a function."""

copy_properties: Callable[[Any, Any], None]
"""Gives the first function the attributes of the second."""

refuse: Callable[[str, str], None]
"""Raises a built-in exception for a mistake in the program, and says what that is."""
