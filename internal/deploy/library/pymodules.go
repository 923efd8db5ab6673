package library

import (
	"github.com/crlint/crlint/internal/interp/eval"
)

// suppressor is the path of what contextlib.suppress returns; it holds the classes.
const suppressor = "contextlib.suppress()"

func pythonModules() table {
	return table{
		"cfnresponse.send":  sendResponse,
		"json.dumps":        encodeJSON,
		"json.loads":        splitting(decodeJSON),
		"copy.copy":         asMethod(shallowCopy),
		"copy.deepcopy":     deepCopy,
		"functools.wraps":   decoratorFactory,
		"functools.partial": partial,
		"asyncio.run":       identity,
		"os._exit":          exit,
		"typing.cast":       func(l *Library, c *eval.Call) eval.Results { return c.Return(l.orNothing(c.Arg(1))) },
		"os.getenv": func(l *Library, c *eval.Call) eval.Results {
			c.Self = l.environment
			return getOrDefault(l, c)
		},
		"contextlib.suppress": func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.m.Unknown(eval.Unknown{Path: suppressor, Holds: l.m.NewList(c.State, c.Args...)}))
		},
		"contextlib.contextmanager": func(l *Library, c *eval.Call) eval.Results { return c.Return(l.m.Symbol("contextmanager")) },
		"traceback.print_last": func(_ *Library, c *eval.Call) eval.Results {
			return c.State.Crash(eval.Crashed, c.Span, "traceback.print_last fails outside an interactive session", "ValueError")
		},
		"re.match":     matchPattern("^(?:", ")"),
		"re.search":    matchPattern("", ""),
		"re.fullmatch": matchPattern("^(?:", ")$"),

		"collections.OrderedDict": newDict,
		"dataclasses.asdict":      asMethod(fieldsAsDict),
		"threading.Thread":        newThread,
		"thread.start":            startThread,
		"executor.submit":         submitWork,
		"executor.map":            mapInPython,
		"dataclasses.field": func(l *Library, c *eval.Call) eval.Results {
			if factory := c.Arg(-1, "default_factory"); factory != nil {
				return l.m.Invoke(c.State, c.Span, factory)
			}
			return c.Return(firstOf(c.Arg(-1, "default"), l.m.Data(eval.Origins{})))
		},
		"future.result": futureResult,

		"context.get_remaining_time_in_millis": draws(eval.Deadline),
	}.
		// A timer or an alarm is a last resort. It does not fire once the handler has returned.
		with("", "threading.Timer signal.signal thread.join executor.shutdown asyncio.sleep socket.setdefaulttimeout", ignore).
		with("", "concurrent.futures.as_completed concurrent.futures.wait", identity).
		with("", "concurrent.futures.ThreadPoolExecutor", gives("executor")).
		with("itertools.", "count cycle", func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.m.Unknown(eval.Unknown{From: l.inputs(c), Traits: eval.Truthy | eval.Endless}))
		}).
		with("", "urllib.parse.urlparse urllib.parse.urlsplit urlparse.urlparse", parseURL).
		with("logging.", "debug info warning warn error exception critical log", ignore).
		with("", "dataclasses.dataclass functools.lru_cache functools.cache abc.abstractmethod typing.final typing.override enum.unique", decorator).
		with("", `time.time time.time_ns time.monotonic time.perf_counter time.ctime datetime.datetime.now
			datetime.datetime.utcnow datetime.datetime.today datetime.date.today`, draws(eval.Clock)).
		with("time.", "gmtime localtime", clockUnlessGiven(0)).
		with("time.", "strftime", clockUnlessGiven(1)).
		with("", "uuid.uuid1 uuid.uuid4 uuid.uuid7 os.urandom", draws(eval.Random)).
		with("subprocess.", "check_call check_output", subprocess).
		with("", "subprocess.run subprocess.call subprocess.Popen subprocess.getoutput os.system os.popen", uncheckedSubprocess).
		with("", "pip.main pip._internal.main pip._internal.cli.main.main", uncheckedSubprocess)
}

// clockUnlessGiven is a function that uses the present time unless it is given one.
func clockUnlessGiven(position int) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if c.Arg(position) != nil {
			return pure(l, c)
		}
		return draws(eval.Clock)(l, c)
	}
}

func matchPattern(prefix, suffix string) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if len(c.Arguments()) != 2 {
			return pure(l, c)
		}
		return l.matches(c, c.Arg(0), c.Arg(1), prefix, suffix)
	}
}

func fieldsAsDict(l *Library, c *eval.Call) eval.Results {
	dict := l.fromEntries(c.State, c.Self)
	// Fields that keep their default are on the class.
	l.m.Extend(c.State, dict, l.m.Unread(eval.Origins{}))
	return c.Return(dict)
}

func partial(l *Library, first *eval.Call) eval.Results {
	if len(first.Args) == 0 {
		return foreign(l, first)
	}
	return first.Return(&eval.Native{Call: func(c *eval.Call) eval.Results {
		call := *c
		call.Named = append(call.Named[:len(call.Named):len(call.Named)], first.Named...)
		return l.m.Apply(&eval.Bound{Func: first.Args[0], Args: first.Args[1:]}, &call)
	}})
}

func newThread(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.m.New(c.State, eval.Object{Kind: eval.Instance, Path: "thread", Fields: c.Named}))
}

// startThread runs the thread at once. An exception ends only the thread.
func startThread(l *Library, c *eval.Call) eval.Results {
	call := &eval.Call{Machine: l.m, State: c.State, Span: c.Span, More: l.m.Unread(eval.Origins{})}
	if args := c.State.Object(c.State.Field(c.Self, "args")); args != nil {
		call.Args = args.Items
	}
	return l.m.Apply(c.State.Field(c.Self, "target"), call).Each(func(r eval.Result) eval.Results {
		if r.Exit == eval.Throw {
			r.Exit = eval.Normal
		}
		return eval.Results{r}
	})
}

// submitWork runs the work at once, and keeps its outcome for the future's result.
func submitWork(l *Library, c *eval.Call) eval.Results {
	call := *c
	call.Args = c.Args[min(1, len(c.Args)):]
	return l.m.Apply(c.Arg(0), &call).Each(func(r eval.Result) eval.Results {
		if r.Exit == eval.Halt {
			return eval.Results{r}
		}
		return r.State.Gives(l.m.New(r.State, eval.Object{Kind: eval.Instance, Path: "future", Fields: []eval.Field{
			{Name: "%failed", Value: eval.Bool(r.Exit == eval.Throw)}, {Name: "%outcome", Value: r.Value},
		}}))
	})
}

func futureResult(_ *Library, c *eval.Call) eval.Results {
	if c.State.Field(c.Self, "%failed") == eval.True {
		return c.State.Throws(c.State.Field(c.Self, "%outcome"))
	}
	return c.Return(c.State.Field(c.Self, "%outcome"))
}

func mapInPython(l *Library, c *eval.Call) eval.Results {
	return l.mapMembers(c, c.Arg(1), func(st *eval.State, member eval.Member) eval.Results {
		return l.m.Invoke(st, c.Span, c.Arg(0), member.Value)
	})
}

func (l *Library) callOwnMethod(c *eval.Call, owner eval.Value, name string, args ...eval.Value) eval.Results {
	return l.m.Attr(c.State, owner, name, c.Span).Then(func(st *eval.State, method eval.Value) eval.Results {
		return l.m.Invoke(st, c.Span, method, args...)
	})
}

func isOwnInstance(st *eval.State, v eval.Value) bool {
	o := st.Object(v)
	return o != nil && o.Class != nil
}

func enterWith(l *Library, c *eval.Call) eval.Results {
	manager := c.Arg(0)
	if isOwnInstance(c.State, manager) {
		return l.callOwnMethod(c, manager, "__enter__")
	}
	// The program's own generator can do anything around the block.
	if pathOf(manager) == "contextmanager()" {
		c.State.Marks |= eval.Unsure
	}
	return c.Return(manager)
}

func exitWith(l *Library, c *eval.Call) eval.Results {
	manager, exception := c.Arg(0), l.orNothing(c.Arg(1))
	switch {
	case isOwnInstance(c.State, manager):
		return l.callOwnMethod(c, manager, "__exit__", exception, exception, exception)
	case pathOf(manager) == suppressor && !eval.IsNothing(exception):
		return l.m.Split(c.State, exception).Then(func(st *eval.State, exception eval.Value) eval.Results {
			return l.m.Catches(st, heldBy(manager), exception)
		})
	}
	return c.Return(eval.False)
}
