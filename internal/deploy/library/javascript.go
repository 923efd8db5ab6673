package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

var nodeModules = sync.OnceValue(func() set {
	return setOf(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
		domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
		stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)
})

// IsNodeModule reports whether Node itself has a module.
func IsNodeModule(name string) bool {
	root, _, _ := strings.Cut(name, "/")
	return nodeModules()[root]
}

func newJavaScript() *language {
	computing := setOf(`Array ArrayBuffer BigInt Boolean Buffer DataView Date Error Float32Array Float64Array Infinity Int8Array
		Int16Array Int32Array Intl JSON Map Math NaN Number Object RegExp Set String Symbol TextDecoder TextEncoder URL
		URLSearchParams Uint8Array Uint16Array Uint32Array WeakMap WeakSet AbortController AbortSignal Blob FormData Headers
		atob btoa console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape isFinite isNaN
		parseFloat parseInt performance process __dirname __filename`)
	pureModules := setOf("assert buffer fs fs/promises os path punycode querystring string_decoder url util zlib http https uuid context lodash")
	builtins := setOf(`global globalThis eval require Function Proxy Reflect Request Response ReadableStream WritableStream
		TransformStream EventTarget Event WebAssembly WeakRef navigator clearImmediate arguments SharedArrayBuffer Atomics
		BigInt64Array BigUint64Array Uint8ClampedArray DOMException File WebSocket Iterator awslambda`)
	for name := range computing {
		builtins[name] = true
	}
	return &language{
		builtins:    builtins,
		functions:   joinTables(intrinsics(), javaScriptFunctions(), objectFunctions(), promises(), nodeHTTP()),
		stringFuncs: javaScriptStringMethods(),
		listFuncs:   arrayMethods(),
		dictFuncs:   joinTables(objectMethods(), promiseMethods()),
		member:      javaScriptMember,
		isPure:      func(path string) bool { return computing[rootOf(path)] || pureModules[rootOf(path)] },
		family: func(path string) behaviour {
			switch module := rootOf(path); {
			case strings.HasPrefix(path, awsPrefix):
				return withFunctionMethods(awsMethod)
			case strings.HasPrefix(path, "aws-sdk"), strings.HasPrefix(path, "@aws-sdk/"), strings.HasPrefix(path, "@smithy/"):
				return nodeSDK
			case isNodeResponseModule(module) && lastOf(path) == "send":
				return sendFromNode
			case module == "fs", module == "zlib", module == "crypto":
				return pureWithCallback
			}
			return nil
		},
	}
}

func javaScriptFunctions() table {
	return table{
		string(ir.TypeOf):  splitting(typeOf),
		string(ir.Default): splitting(defaultExport),
		"JSON.stringify":   encodeJSON,
		"JSON.parse":       splitting(decodeJSON),
		"String":           splitting(toText),
		"Boolean":          toBool,
		"Buffer.from":      identity,
		"structuredClone":  deepCopy,
		"process.exit":     exit,
		"Date":             newDate,
		"RegExp":           newRegExp,
		"RegExp().test":    func(l *Library, c *eval.Call) eval.Results { return l.matches(c, heldBy(c.Self), c.Arg(0), "", "") },
		"RegExp().exec":    func(l *Library, c *eval.Call) eval.Results { return l.matches(c, heldBy(c.Self), c.Arg(0), "", "") },

		"context.getRemainingTimeInMillis": draws(eval.Deadline),
	}.
		with("context.", "done succeed fail", endInvocation).
		with("console.", "log info warn error debug trace dir", ignore).
		with("", "Number parseInt Number.parseInt", splitting(toNumber)).
		with("", "Error TypeError RangeError SyntaxError ReferenceError URIError EvalError AggregateError", newException).
		with("", "Date.now performance.now process.hrtime process.hrtime.bigint", draws(eval.Clock)).
		with("", `Math.random crypto.randomUUID crypto.randomBytes crypto.randomInt crypto.getRandomValues uuid uuid.v1 uuid.v4
			uuid.v7 uuid/v1 uuid/v4 nanoid.nanoid ulid.ulid shortid.generate randomstring.generate`, draws(eval.Random)).
		with("child_process.", "execSync execFileSync", subprocess).
		with("child_process.", "spawnSync", uncheckedSubprocess).
		with("child_process.", "exec execFile", func(l *Library, c *eval.Call) eval.Results {
			return l.deliver(c, func(c *eval.Call) eval.Results { return subprocess(l, c) })
		})
}

func javaScriptStringMethods() table {
	return table{
		"trim":       transform(strings.TrimSpace),
		"startsWith": testText(strings.HasPrefix),
		"endsWith":   testText(strings.HasSuffix),
		"includes":   contains,
		"indexOf":    findText,
		"split":      splitText,
		"replace":    replaceText(1),
		"replaceAll": replaceText(-1),
		"match":      func(l *Library, c *eval.Call) eval.Results { return l.matches(c, heldBy(c.Arg(0)), c.Self, "", "") },
		"toString":   func(l *Library, c *eval.Call) eval.Results { return c.Return(l.m.Concat(c.State, c.Self)) },
		"update":     pure, // of a hash
	}.
		with("", "toLowerCase toLocaleLowerCase", transform(strings.ToLower)).
		with("", "toUpperCase toLocaleUpperCase", transform(strings.ToUpper)).
		with("", "slice substring", slice).
		with("", "substr padStart padEnd charAt repeat trimStart trimEnd normalize toISOString digest", pureText).
		with("", "json text", pure).
		with("", "call apply bind", callFunctionMethod)
}

func javaScriptMember(l *Library, st *eval.State, owner eval.Value, name string) eval.Value {
	path := pathOf(owner)
	switch o := st.Object(owner); {
	case o != nil && o.Path == contextObject && name != "callbackWaitsForEmptyEventLoop" && l.language.functions["context."+name] != nil:
		return l.m.MemberOf(st, owner, name)
	case path == "" && (name == "length" && (o == nil || o.Kind == eval.List) || name == "size" && o != nil && !o.Declared):
		if _, isFunction := owner.(*eval.Closure); !isFunction {
			return l.lengthOf(st, owner)
		}
	case path == "":
	case path == "process" && name == "env":
		return l.environment
	case path == "require" && name == "main":
		return eval.Undefined
	case name == "default" || name == "promises" && path == "fs":
		return owner
	case path == "global" || path == "globalThis":
		return l.Builtin(st, name)
	case isNodeResponseModule(path) && !strings.Contains(path, "."):
		return l.responseModuleMember(name)
	}
	return nil
}

// heldBy returns what an Unknown wraps, or else the value itself.
func heldBy(v eval.Value) eval.Value {
	if u, ok := v.(*eval.Unknown); ok && u.Holds != nil {
		return u.Holds
	}
	return v
}

func newRegExp(l *Library, c *eval.Call) eval.Results {
	pattern := c.Arg(0)
	if flags, _ := eval.TextOf(c.Arg(1)); strings.Contains(flags, "i") {
		pattern = l.m.Concat(c.State, eval.String("(?i)"), pattern)
	}
	return c.Return(l.m.Unknown(eval.Unknown{Path: "RegExp()", Traits: eval.Truthy, Holds: pattern}))
}

func newDate(l *Library, c *eval.Call) eval.Results {
	if len(c.Args) == 0 {
		return draws(eval.Clock)(l, c)
	}
	return pure(l, c)
}

func toBool(l *Library, c *eval.Call) eval.Results {
	l.m.Coerce(c.State, c.Arg(0), eval.TestedAsTruth, c.Span)
	return l.m.Truth(c.State, c.Arg(0))
}

func typeOf(l *Library, c *eval.Call) eval.Results {
	v := c.Arg(0)
	l.m.Coerce(c.State, v, eval.ReadAsText, c.Span)
	name := "object"
	switch v := v.(type) {
	case *eval.Scalar:
		name = [...]string{"undefined", "object", "boolean", "number", "string"}[v.Kind]
	case *eval.Unknown:
		if !eval.IsText(v) {
			return c.Return(l.m.Derive(v, "typeof", eval.Unknown{Traits: eval.IsString | eval.Truthy}))
		}
		name = "string"
	case *eval.Closure, *eval.Bound, *eval.Native, *eval.Class:
		name = "function"
	}
	return c.Return(eval.String(name))
}

func defaultExport(l *Library, c *eval.Call) eval.Results {
	if module := c.Arg(0); c.State.Field(module, "default") != nil {
		return l.m.Attr(c.State, module, "default", c.Span)
	}
	return identity(l, c)
}

// pureWithCallback is a local operation that may report back through a callback.
func pureWithCallback(l *Library, c *eval.Call) eval.Results {
	if !eval.IsFunction(c.Arg(len(c.Args) - 1)) {
		return pure(l, c)
	}
	return l.deliver(c, func(c *eval.Call) eval.Results { return pure(l, c) })
}

// callFunctionMethod is f.call, f.apply and f.bind.
func callFunctionMethod(l *Library, c *eval.Call) eval.Results {
	bound := &eval.Bound{Func: c.Self, Self: c.Arg(0), Args: c.Args[min(1, len(c.Args)):]}
	call := &eval.Call{Machine: l.m, State: c.State, Span: c.Span, More: c.More}
	switch c.Callee.Member {
	case "bind":
		return c.Return(bound)
	case "apply":
		bound.Args, call.More = nil, c.Arg(1)
		if list := c.State.Object(c.Arg(1)); list != nil {
			bound.Args, call.More = list.Items, list.Extra
		}
	}
	return l.m.Apply(bound, call)
}

func withFunctionMethods(b behaviour) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if slices.Contains([]string{"call", "apply", "bind"}, c.Callee.Member) {
			return callFunctionMethod(l, c)
		}
		return b(l, c)
	}
}
