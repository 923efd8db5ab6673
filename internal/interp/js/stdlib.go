package js

import (
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

var nodeModules = sync.OnceValue(func() stdlib.Set {
	return stdlib.SetOf(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
		domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
		stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)
})

// IsNodeModule reports whether Node itself has a module.
func IsNodeModule(name string) bool {
	root, _, _ := strings.Cut(name, "/")
	return nodeModules()[root]
}

// Language returns JavaScript with what Node provides.
var Language = sync.OnceValue(newLanguage)

func newLanguage() *stdlib.Language {
	computing := stdlib.SetOf(`Array ArrayBuffer BigInt Boolean Buffer DataView Date Error Float32Array Float64Array Infinity Int8Array
		Int16Array Int32Array Intl JSON Map Math NaN Number Object RegExp Set String Symbol TextDecoder TextEncoder URL
		URLSearchParams Uint8Array Uint16Array Uint32Array WeakMap WeakSet AbortController AbortSignal Blob FormData Headers
		atob btoa console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape isFinite isNaN
		parseFloat parseInt performance process __dirname __filename`)
	pureModules := stdlib.SetOf("assert buffer fs fs/promises os path punycode querystring string_decoder url util zlib http https uuid lodash")
	builtins := stdlib.SetOf(`global globalThis eval require Function Proxy Reflect Request Response ReadableStream WritableStream
		TransformStream EventTarget Event WebAssembly WeakRef navigator clearImmediate arguments SharedArrayBuffer Atomics
		BigInt64Array BigUint64Array Uint8ClampedArray DOMException File WebSocket Iterator fetch ` + ImportMeta)
	for name := range computing {
		builtins[name] = true
	}
	return &stdlib.Language{
		Semantics:     semantics{},
		AsResult:      func(_ *stdlib.Library, _ *eval.Call, v eval.Value) eval.Value { return v },
		Deliver:       deliver,
		Globals:       builtins,
		Functions:     stdlib.JoinTables(stdlib.Intrinsics(), globalFunctions(), objectFunctions(), promises()),
		StringMethods: stringMethods(),
		ListMethods:   arrayMethods(),
		DictMethods:   stdlib.JoinTables(objectMethods(), promiseMethods()),
		Member:        member,
		IsPure:        func(path string) bool { return computing[stdlib.RootOf(path)] || pureModules[stdlib.RootOf(path)] },
		Family: func(path string) stdlib.Behaviour {
			if module := stdlib.RootOf(path); module == "fs" || module == "zlib" || module == "crypto" {
				return pureWithCallback
			}
			return nil
		},
	}
}

func globalFunctions() stdlib.Table {
	return stdlib.Table{
		string(ir.TypeOf):  stdlib.Splitting(typeOf),
		string(ir.Default): stdlib.Splitting(defaultExport),
		"JSON.stringify":   stdlib.EncodeJSON,
		"JSON.parse":       stdlib.Splitting(stdlib.DecodeJSON),
		"String":           stdlib.Splitting(stdlib.ToText),
		"Boolean":          stdlib.ToBool,
		"Buffer.from":      stdlib.Identity,
		"structuredClone":  stdlib.DeepCopy,
		"process.exit":     stdlib.Exit,
		"Date":             newDate,
		"RegExp":           newRegExp,
		"RegExp().test": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Matches(c, patternOf(c.Self), c.Arg(0), "", "")
		},
		"RegExp().exec": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Matches(c, patternOf(c.Self), c.Arg(0), "", "")
		},
	}.
		With("console.", "log info warn error debug trace dir", stdlib.Ignore).
		With("", "Number parseInt Number.parseInt", stdlib.Splitting(stdlib.ToNumber)).
		With("", "Error TypeError RangeError SyntaxError ReferenceError URIError EvalError AggregateError", newError).
		With("", "Date.now performance.now process.hrtime process.hrtime.bigint", stdlib.Draws(eval.Clock)).
		With("", `Math.random crypto.randomUUID crypto.randomBytes crypto.randomInt crypto.getRandomValues uuid uuid.v1 uuid.v4
			uuid.v7 uuid/v1 uuid/v4 nanoid.nanoid ulid.ulid shortid.generate randomstring.generate`, stdlib.Draws(eval.Random))
}

func stringMethods() stdlib.Table {
	return stdlib.Table{
		"trim":       stdlib.Transform(strings.TrimSpace),
		"startsWith": stdlib.TestText(strings.HasPrefix),
		"endsWith":   stdlib.TestText(strings.HasSuffix),
		"includes":   stdlib.Contains,
		"indexOf":    stdlib.FindText,
		"split":      stdlib.SplitText,
		"replace":    stdlib.ReplaceText(1),
		"replaceAll": stdlib.ReplaceText(-1),
		"match": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Matches(c, patternOf(c.Arg(0)), c.Self, "", "")
		},
		"toString": func(l *stdlib.Library, c *eval.Call) eval.Results { return c.Return(l.Concat(c.State, c.Self)) },
		"update":   stdlib.Pure, // of a hash
	}.
		With("", "toLowerCase toLocaleLowerCase", stdlib.Transform(strings.ToLower)).
		With("", "toUpperCase toLocaleUpperCase", stdlib.Transform(strings.ToUpper)).
		With("", "slice substring", stdlib.Slice).
		With("", "substr padStart padEnd charAt repeat trimStart trimEnd normalize toISOString digest", stdlib.PureText).
		With("", "json text", stdlib.Pure).
		With("", "call apply bind", CallFunctionMethod)
}

func member(l *stdlib.Library, st *eval.State, owner eval.Value, name string) eval.Value {
	path := stdlib.PathOf(owner)
	switch o := st.Object(owner); {
	case path == "" && (name == "length" && (o == nil || o.Kind == eval.List) || name == "size" && o != nil && !o.Supplied):
		if _, isFunction := owner.(*eval.Closure); !isFunction {
			return l.Size(st, owner)
		}
	case path == "":
	case path == "process" && name == "env":
		return l.Environment
	case path == "require" && name == "main":
		return eval.Undefined
	case name == "default" || name == "promises" && path == "fs":
		return owner
	case path == "global" || path == "globalThis":
		return l.Builtin(st, name)
	}
	return nil
}

// regExp is the payload of a regular expression.
type regExp struct{ pattern eval.Value }

func (r regExp) Contents() eval.Value { return r.pattern }

// patternOf returns the source of a regular expression. A string is its own.
func patternOf(v eval.Value) eval.Value {
	if r, ok := eval.PayloadOf[regExp](v); ok {
		return r.pattern
	}
	return v
}

func newError(_ *stdlib.Library, c *eval.Call) eval.Results {
	return c.Return(&eval.Exception{Classes: []string{c.Callee.Path, "Exception"}})
}

func newRegExp(l *stdlib.Library, c *eval.Call) eval.Results {
	pattern := c.Arg(0)
	if flags, _ := eval.TextOf(c.Arg(1)); strings.Contains(flags, "i") {
		pattern = l.Concat(c.State, eval.String("(?i)"), pattern)
	}
	return c.Return(l.Unknown(eval.Unknown{Path: "RegExp()", Traits: eval.Truthy, Payload: regExp{pattern}}))
}

func newDate(l *stdlib.Library, c *eval.Call) eval.Results {
	if len(c.Args) == 0 {
		return stdlib.Draws(eval.Clock)(l, c)
	}
	return stdlib.Pure(l, c)
}

func typeOf(l *stdlib.Library, c *eval.Call) eval.Results {
	v := c.Arg(0)
	l.NoteUse(c.State, v, eval.ReadAsText, c.Span)
	name := "object"
	switch v := v.(type) {
	case *eval.Scalar:
		name = [...]string{"undefined", "object", "boolean", "number", "string"}[v.Kind]
	case *eval.Unknown:
		if !eval.IsText(v) {
			return c.Return(l.Derive(v, "typeof", eval.Unknown{Traits: eval.IsString | eval.Truthy}))
		}
		name = "string"
	case *eval.Closure, *eval.Bound, *eval.Native, *eval.Class:
		name = "function"
	}
	return c.Return(eval.String(name))
}

func defaultExport(l *stdlib.Library, c *eval.Call) eval.Results {
	if module := c.Arg(0); c.State.Field(module, "default") != nil {
		return l.Attr(c.State, module, "default", c.Span)
	}
	return stdlib.Identity(l, c)
}

// pureWithCallback is a local operation that may report back through a callback.
func pureWithCallback(l *stdlib.Library, c *eval.Call) eval.Results {
	if !eval.IsFunction(c.Arg(len(c.Args) - 1)) {
		return stdlib.Pure(l, c)
	}
	return l.Deliver(c, func(c *eval.Call) eval.Results { return stdlib.Pure(l, c) })
}

// CallFunctionMethod is f.call, f.apply and f.bind.
func CallFunctionMethod(l *stdlib.Library, c *eval.Call) eval.Results {
	bound := &eval.Bound{Func: c.Self, Self: c.Arg(0), Args: c.Args[min(1, len(c.Args)):]}
	call := &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span, More: c.More}
	switch c.Callee.Member {
	case "bind":
		return c.Return(bound)
	case "apply":
		bound.Args, call.More = nil, c.Arg(1)
		if list := c.State.Object(c.Arg(1)); list != nil {
			bound.Args, call.More = list.Items, list.Extra
		}
	}
	return l.Apply(bound, call)
}
