package library

import (
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A reply is a response that is about to be sent.
type reply struct {
	via              string
	status, id, data eval.Value
	// fallback is the id that the library puts in place of an empty one.
	fallback eval.Value
}

// respond sends a response. Only the first on a path is logged: it is the one that counts.
func (l *Library) respond(c *eval.Call, r reply) eval.Results {
	if c.State.Is(Responded) {
		c.State.Marks |= Delivered
		return c.Return(nil)
	}
	sites := l.CallSites()
	return l.Merge(l.Split(c.State, r.status).Then(func(st *eval.State, status eval.Value) eval.Results {
		return l.Split(st, r.id).Then(func(st *eval.State, id eval.Value) eval.Results {
			id = st.Deref(id)
			if s, isScalar := id.(*eval.Scalar); id == nil || isScalar && !s.IsTruthy() {
				id = r.fallback
			}
			st.Memo = len(l.Log.Responses)
			l.Log.Responses = append(l.Log.Responses, &Response{r.via, c.Span, sites, StatusOf(status), id, r.data, st.Fork()})
			st.Marks |= Responded | Delivered
			return st.Gives(nil)
		})
	}))
}

// StatusOf reads the Status of a response.
func StatusOf(v eval.Value) Status {
	switch text, _ := eval.TextOf(v); text {
	case "SUCCESS":
		return Success
	case "FAILED":
		return Failed
	}
	return UnknownStatus
}

// OwnPUT names a response that the handler writes itself.
const OwnPUT = "its own PUT"

// respondWith sends a response whose body the handler has built.
func (l *Library) respondWith(c *eval.Call, via string, body eval.Value) eval.Results {
	return l.Cases(c.State, body, func(st *eval.State, body eval.Value) eval.Results {
		if text, ok := eval.PayloadOf[stdlib.JSONText](st.Deref(body)); ok {
			return l.respondWith(c.On(st), via, text.Document)
		}
		o, unread := st.Object(body), l.Unread(eval.Origins{})
		if o == nil {
			o = &eval.Object{Extra: unread}
		}
		field := func(name string) eval.Value {
			if v := o.Get(name); v != nil || o.Extra == nil {
				return v
			}
			return unread
		}
		return l.respond(c.On(st), reply{via: via, status: field("Status"), id: field("PhysicalResourceId"), data: field("Data")})
	})
}

// logStream returns the name of the log stream, which several libraries use as the default id.
func (l *Library) logStream() eval.Value { return l.fixed(origin.LogStream, "the log stream name") }

// fixed returns the one string that stands for a source.
func (l *Library) fixed(kind eval.OriginKind, name string) *eval.Unknown {
	from := l.Origin(eval.Source{Kind: kind, Name: name})
	return l.Derive(nil, name, eval.Unknown{From: from, Traits: eval.IsString | eval.Truthy})
}
