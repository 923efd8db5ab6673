package library

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// The SDK's middleware and axios's interceptors stand between a call and what the handler gets back.
// Each client has a list of them, and the model npm/hooks.js runs them around the request.

// hooksOf returns the list of a client, which is empty on a path that has added nothing. Nil stands for axios itself.
func (l *Library) hooksOf(st *eval.State, client eval.Value) eval.Ref {
	if _, ok := l.hooks[client]; !ok {
		l.hooks[client] = l.NewList(st)
	}
	return l.hooks[client]
}

func (l *Library) addHook(st *eval.State, client, hook eval.Value) {
	st.Update(l.hooksOf(st, client), func(o *eval.Object) { o.Kind, o.Items = eval.List, append(o.Items, hook) })
}

// withHooks performs a request through the hooks of its client, which a function of the model knows how to call.
func (l *Library) withHooks(c *eval.Call, client eval.Value, function string, input eval.Value, perform func(*eval.Call) eval.Results) eval.Results {
	hooks, hasHooks := l.hooks[client]
	if !hasHooks || len(c.State.Object(hooks).Items) == 0 || stdlib.Callbacks(c) != nil {
		return perform(c)
	}
	send := &eval.Native{Call: func(inner *eval.Call) eval.Results { return perform(c.On(inner.State)) }}
	return l.Load(c.State, nodeModel("hooks")).Then(func(st *eval.State, exports eval.Value) eval.Results {
		return l.Invoke(st, c.Span, st.Field(exports, function), hooks, l.OrNothing(input), send, l.Data(eval.Origins{}))
	})
}

// ownerOf returns what a value was read from, some members back.
func ownerOf(v eval.Value, members int) eval.Value {
	for ; members > 0; members-- {
		if u, ok := v.(*eval.Unknown); ok {
			v = u.Owner
		}
	}
	return v
}

// addMiddleware is a method of the middlewareStack of a client of SDK v3.
func addMiddleware(l *Library, c *eval.Call) eval.Results {
	l.editsInputs = true
	if !eval.IsFunction(c.Arg(0)) {
		return pure(l, c)
	}
	l.addHook(c.State, ownerOf(c.Self, 1), c.Arg(0))
	return c.Return(eval.Undefined)
}

// callSDK performs a request of a client of either SDK.
func (l *Library) callSDK(c *eval.Call, r request) eval.Results {
	results := l.withHooks(c, r.client, "middleware", r.parameters, func(c *eval.Call) eval.Results { return l.awsCall(c, r) })
	if own, _ := eval.PayloadOf[client](r.client); own.givesPlainPromises {
		return js.AsPlainPromises(results)
	}
	return results
}

// axiosInstance returns the key of a client's hooks.
func axiosInstance(client eval.Value) eval.Value {
	defaults, _ := eval.PayloadOf[clientDefaults](client)
	return defaults.options
}

// addInterceptor is use, of axios.interceptors.request or axios.interceptors.response.
func addInterceptor(l *Library, c *eval.Call) eval.Results {
	stage := stdlib.LastOf(stdlib.PathOf(c.Self))
	l.addHook(c.State, axiosInstance(ownerOf(c.Self, 2)), l.NewList(c.State, eval.String(stage), l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1))))
	return ignore(l, c)
}
