"""Prints, as JSON, the names that the running Python has. It runs on Python 2.7 too, so it defines no function."""

import importlib
import json
import pkgutil
import sys
import sysconfig
import traceback

# Importing these opens a window or a browser, prints, or takes long.
UNSAFE = ["antigravity", "this", "idlelib", "tkinter", "turtle", "turtledemo", "test", "lib2to3"]

library = sysconfig.get_paths()["stdlib"]
modules = list(sys.builtin_module_names) + [found[1] for found in pkgutil.iter_modules([library, library + "/lib-dynload"])]
builtins = importlib.import_module("builtins" if sys.version_info.major > 2 else "__builtin__")
rows = {"modules": modules, "builtins": dir(builtins), "members of dict": dir(dict)}
# The evaluator has one kind of value for each of these groups.
rows["members of str"] = sorted(set(dir(str) + dir(b"".decode()) + dir(bytes) + dir(bytearray)))
rows["members of list"] = sorted(set(dir(list) + dir(tuple) + dir(set) + dir(range(0)) + dir({}.keys()) + dir(iter([]))))

errors = {name: v for name, v in vars(builtins).items() if isinstance(v, type) and issubclass(v, BaseException)}
for name, error in errors.items():
    rows["bases of " + name] = [other for other in errors if issubclass(error, errors[other])]
    rows["attributes of " + name] = dir(error)

pending = [name for name in modules if name not in UNSAFE and name[0] != "_" and sys.version_info.major > 2]
while pending:
    name = pending.pop()
    try:
        module = importlib.import_module(name)
    except Exception:  # it belongs to another platform
        continue
    inner = [found[1] for found in pkgutil.iter_modules(getattr(module, "__path__", [])) if found[1][0] != "_"]
    rows["members of " + name] = ["*"] if "__getattr__" in vars(module) else dir(module) + inner
    if name in ("urllib", "http", "logging", "concurrent", "json"):
        pending += [name + "." + part for part in inner]
    # Such as datetime.datetime, which is easily taken for its module.
    if callable(getattr(module, name, None)):
        rows["members of " + name + "." + name] = dir(getattr(module, name))
rows["members of logging.Logger"] = dir(importlib.import_module("logging").getLogger("probe"))
rows["members of os.path"] = dir(importlib.import_module("os.path"))

# An error path is seldom tested, so find the calls of traceback that fail there.
for name in traceback.__all__:
    for label, count in (("nothing", 0), ("an exception", 1)):
        try:
            raise KeyError(name)
        except KeyError as handled:
            try:
                getattr(traceback, name)(*[handled][:count])
            except Exception as failure:
                rows["errors of traceback." + name + " given " + label] = [type(failure).__name__]

json.dump(rows, sys.stdout)
