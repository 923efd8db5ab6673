package python

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func dumpJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.Keyword("default", "cls") == nil && Unencodable(l.Machine, c.State, c.Arg(0, "obj")) != "" {
		return NotSerializable(c, c.Arg(0, "obj"))
	}
	document := l.Snapshot(c.State, l.OrNothing(c.Arg(0, "obj")))
	if c.Keyword("default", "cls") == nil {
		return encodeJSON(l, c, document)
	}
	return convertForJSON(l, c, document, 0).Then(func(st *eval.State, v eval.Value) eval.Results {
		return encodeJSON(l, c.On(st), l.Snapshot(st, v))
	})
}

// convertForJSON replaces each object in a document that JSON has no form for by what the call's default makes of it.
func convertForJSON(l *stdlib.Library, c *eval.Call, v eval.Value, depth int) eval.Results {
	const maxDepth = 8
	st, convert := c.State, c.Keyword("default")
	isForeign := isSet(st, v) || classOf(st, v) != nil && objectOf(st, v, eval.Instance) != nil && !isNamedTuple(st, v)
	switch o := st.Object(v); {
	case isOpaque(v) && eval.IsFunction(convert):
		return l.Invoke(st, c.Span, convert, v)
	case o == nil, depth > maxDepth, !isForeign && !o.IsCollection():
		return st.Gives(v)
	case isForeign && eval.IsNothing(convert):
		return st.Gives(l.Widened(l.OriginsOf(st, v), c.Span, "what an encoder class makes of an object is not followed"))
	case isForeign:
		return l.Invoke(st, c.Span, convert, v).Then(func(st *eval.State, converted eval.Value) eval.Results {
			return convertForJSON(l, c.On(st), l.Snapshot(st, converted), depth+1)
		})
	}
	return replaceObjects(l, st, v, func(st *eval.State, inner eval.Value) eval.Results {
		return convertForJSON(l, c.On(st), inner, depth+1)
	})
}

// replaceObjects converts those members of a collection that are objects or opaque, and gives the collection.
func replaceObjects(l *stdlib.Library, st *eval.State, collection eval.Value, convert func(*eval.State, eval.Value) eval.Results) eval.Results {
	results := st.Gives(nil)
	for _, member := range l.Members(st, collection) {
		if _, isKnown := member.Key.(*eval.Scalar); isKnown && (st.Object(member.Value) != nil || isOpaque(member.Value)) {
			results = l.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results { return convert(st, member.Value) }).
				Then(func(st *eval.State, converted eval.Value) eval.Results {
					return l.SetMember(st, collection, member.Key, converted)
				}))
		}
	}
	return results.Giving(collection)
}

// loadJSON is json.loads, whose object_hook is given each object, the inner ones first.
func loadJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	hook := c.Keyword("object_hook")
	if eval.IsNothing(hook) || len(c.Args) != 1 {
		return stdlib.DecodeJSON(l, c)
	}
	document := l.Decoded(c.State, c.Arg(0))
	var convert func(st *eval.State, v eval.Value) eval.Results
	convert = func(st *eval.State, v eval.Value) eval.Results {
		o := st.Object(v)
		if o == nil {
			return st.Gives(v)
		}
		results := replaceObjects(l, st, v, convert)
		if o.Kind != eval.Dict {
			return results
		}
		return results.Then(func(st *eval.State, _ eval.Value) eval.Results { return l.Invoke(st, c.Span, hook, v) })
	}
	return convert(c.State, document)
}

// encodeJSON changes the document, which must be a copy.
func encodeJSON(l *stdlib.Library, c *eval.Call, document eval.Value) eval.Results {
	for _, inner := range l.Reach(c.State, document).Objects {
		if isNamedTuple(c.State, inner) {
			c.State.Store(inner, l.NewList(c.State, fieldValues(site(c), inner)...))
		} else if isTuple(c.State, inner) {
			c.State.Update(inner, func(o *eval.Object) { o.Class = nil })
		}
		if spelled := withTextKeys(l.Machine, c.State, inner); spelled != inner {
			c.State.Store(inner, spelled)
		}
	}
	return c.Return(l.Encoded(c.State, document))
}
