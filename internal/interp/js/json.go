package js

import (
	"encoding/json"
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func stringifyJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	return Document(l, c, l.OrNothing(c.Arg(0)), stdlib.FirstOf(c.Arg(1))).Then(func(st *eval.State, document eval.Value) eval.Results {
		if s, ok := document.(*eval.Scalar); ok && s.Kind == eval.UndefinedKind {
			return st.Gives(s)
		}
		if c.Arg(1) == nil && !l.Patched && holdsBigInt(l, st, document) {
			return st.Crash(eval.Crashed, c.Span, "JSON.stringify cannot encode a BigInt", "TypeError")
		}
		call := c.On(st)
		call.Args = []eval.Value{document}
		return stdlib.EncodeJSON(l, call)
	})
}

func holdsBigInt(l *stdlib.Library, st *eval.State, document eval.Value) bool {
	isBigInt := func(v eval.Value) bool { return classOf(st, v) == bigIntClass }
	return slices.ContainsFunc(l.Reach(st, document).Objects, func(ref eval.Ref) bool {
		return slices.ContainsFunc(st.Object(ref).Fields, func(field eval.Field) bool { return slices.ContainsFunc(st.Alternatives(field.Value), isBigInt) })
	})
}

// Document gives what JSON.stringify encodes of a value: plain data, after toJSON, getters and the replacer, which may be nil.
func Document(l *stdlib.Library, c *eval.Call, v, replacer eval.Value) eval.Results {
	return encoder{l, c, replacer}.member(c.State, eval.Undefined, eval.String(""), v, 0)
}

type encoder struct {
	l        *stdlib.Library
	call     *eval.Call
	replacer eval.Value
}

// isPlain reports whether a value is encoded just as it is.
func (e encoder) isPlain(st *eval.State, v eval.Value) bool {
	return e.replacer == nil && !slices.ContainsFunc(e.l.Reach(st, v).Objects, func(ref eval.Ref) bool {
		o := st.Object(ref)
		return !o.IsCollection() || o.Class != nil || o.Path != "" || o.Get("toJSON") != nil || slices.ContainsFunc(o.Fields, isAccessor)
	})
}

func (e encoder) member(st *eval.State, holder, key, v eval.Value, depth int) eval.Results {
	const maxDepth = 3 // what lies deeper decides no verdict, and objects can hold themselves
	if depth > maxDepth || e.isPlain(st, v) {
		return st.Gives(v)
	}
	return e.l.Cases(st, v, func(st *eval.State, v eval.Value) eval.Results {
		if v == nil {
			return st.Gives(nil)
		}
		results := st.Gives(v)
		if st.Object(v) != nil && methodOf(e.l, st, v, "toJSON") != nil {
			results = e.l.Invoke(st, e.call.Span, methodOf(e.l, st, v, "toJSON"), key)
		}
		if eval.IsFunction(e.replacer) {
			results = results.Then(func(st *eval.State, v eval.Value) eval.Results {
				return e.l.Invoke(st, e.call.Span, &eval.Bound{Func: e.replacer, Self: holder}, key, v)
			})
		}
		return results.Then(e.l.Split).Then(func(st *eval.State, v eval.Value) eval.Results {
			if o := st.Object(v); o == nil || o.Path != "" && o.Kind == eval.Instance {
				return st.Gives(v)
			}
			return ownValues(e.l, e.call.On(st), v).Then(func(st *eval.State, own eval.Value) eval.Results { return e.object(st, own, depth) })
		})
	})
}

func (e encoder) object(st *eval.State, v eval.Value, depth int) eval.Results {
	o := *st.Object(v)
	if o.Kind != eval.List {
		o.Kind, o.Class = eval.Dict, nil
	}
	if keys, isList := knownItems(st, e.replacer); isList && !slices.ContainsFunc(keys, isUnknown) {
		o.Fields = slices.DeleteFunc(slices.Clone(o.Fields), func(field eval.Field) bool {
			return !slices.ContainsFunc(keys, func(key eval.Value) bool { return isSame(key, eval.String(field.Name)) })
		})
	}
	document, results := e.l.New(st, o), st.Gives(nil)
	for _, field := range o.Fields {
		results = e.l.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			return e.member(st, v, eval.String(field.Name), field.Value, depth+1).Then(func(st *eval.State, encoded eval.Value) eval.Results {
				st.SetField(document, field.Name, encoded)
				return st.Gives(nil)
			})
		}))
	}
	return results.Giving(document)
}

func parseJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	if len(c.Args) > 0 {
		c.Args[0] = TextIn(c.Args[0])
	}
	if s, isKnown := c.Arg(0).(*eval.Scalar); isKnown && !l.IgnoreApproximations && !json.Valid([]byte(s.String())) {
		l.NoteUse(c.State, s, eval.ReadAsText, c.Span)
		return c.State.Crash(eval.Crashed, c.Span, "what JSON.parse is given is not JSON", "SyntaxError")
	}
	// An array is read as its items with commas between them.
	if o := c.State.Object(c.Arg(0)); o != nil && o.Kind == eval.List && o.Path == "" && o.Class == nil && o.Extra == nil && !l.IgnoreApproximations &&
		(len(o.Items) != 1 || c.State.Object(o.Items[0]) != nil) {
		return c.State.Crash(eval.Crashed, c.Span, "JSON.parse is given an array, and not its JSON", "SyntaxError")
	}
	if u, isUnknown := c.Arg(0).(*eval.Unknown); isUnknown && u.Payload == nil {
		l.MayFail(c.State, c.Span, "JSON.parse", "SyntaxError")
	}
	return stdlib.DecodeJSON(l, c).Then(func(st *eval.State, document eval.Value) eval.Results {
		// The document is a copy of what was encoded, which JSON has no functions or undefined members of.
		isUndefined := func(field eval.Field) bool {
			s, ok := field.Value.(*eval.Scalar)
			return ok && s.Kind == eval.UndefinedKind || eval.IsFunction(field.Value)
		}
		for _, ref := range l.Reach(st, document).Objects {
			if o := st.Object(ref); o.Path == "" && slices.ContainsFunc(o.Fields, isUndefined) {
				st.Update(ref, func(o *eval.Object) { o.Fields = slices.DeleteFunc(o.Fields, isUndefined) })
			}
		}
		return st.Gives(document)
	})
}
