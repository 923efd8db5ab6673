package library

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// Encoded returns the JSON text of a document. The text is unknown, but can be decoded again.
func (l *Library) Encoded(st *eval.State, document eval.Value) *eval.Unknown {
	return l.m.Unknown(eval.Unknown{From: l.m.OriginsOf(st, document), Traits: eval.IsString | eval.Truthy, Holds: document})
}

func encodeJSON(l *Library, c *eval.Call) eval.Results {
	document := l.orNothing(c.Arg(0, "obj"))
	if l.Language == ir.Python && c.Arg(-1, "default", "cls") == nil && l.holdsException(c.State, document) {
		return notSerializable(c)
	}
	return c.Return(l.Encoded(c.State, l.m.Snapshot(c.State, document)))
}

// holdsException reports whether json.dumps would meet an exception object. Only an error path has one.
func (l *Library) holdsException(st *eval.State, values ...eval.Value) bool {
	return st.Faulted() && l.m.Reach(st, values...).Exceptions
}

func notSerializable(c *eval.Call) eval.Results {
	return c.State.Crash(eval.Crashed, c.Span, "an exception object cannot be turned into JSON", "TypeError")
}

func decodeJSON(l *Library, c *eval.Call) eval.Results {
	l.m.Coerce(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	// A reviver or hook can make anything of the document.
	if l.m.Reach(c.State, c.Arguments()...).Functions != nil {
		return c.Return(l.m.Data(l.inputs(c)))
	}
	return c.Return(l.decoded(c.State, c.Arg(0)))
}

// decoded returns the document in JSON text, which is unknown if the text is.
func (l *Library) decoded(st *eval.State, text eval.Value) eval.Value {
	from := l.m.OriginsOf(st, text)
	if u, ok := text.(*eval.Unknown); ok && u.Holds != nil && u.Path == "" {
		return l.m.Snapshot(st, u.Holds)
	}
	if known, ok := eval.TextOf(text); ok {
		l.m.Spend(len(known) / 16)
		if v := l.parseJSON(st, jsontext.NewDecoder(strings.NewReader(known)), from); v != nil {
			return v
		}
	}
	return l.m.Data(from)
}

// parseJSON returns nil if the text is not JSON.
func (l *Library) parseJSON(st *eval.State, decoder *jsontext.Decoder, from eval.Origins) eval.Value {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil
	}
	switch kind := token.Kind(); kind {
	case '"':
		return eval.String(token.String()).With(from)
	case 't', 'f':
		return eval.Bool(token.Bool()).With(from)
	case 'n':
		return eval.Null
	case '[', '{':
		var items []eval.Value
		for next := decoder.PeekKind(); next != ']' && next != '}'; next = decoder.PeekKind() {
			item := l.parseJSON(st, decoder, from)
			if item == nil {
				return nil
			}
			items = append(items, item)
		}
		if _, err := decoder.ReadToken(); err != nil {
			return nil
		}
		if kind == '[' {
			return l.m.NewList(st, items...)
		}
		var fields []eval.Field
		for i := 0; i+1 < len(items); i += 2 {
			name, _ := eval.TextOf(items[i])
			fields = append(fields, eval.Field{Name: name, Value: items[i+1]})
		}
		return l.m.NewDict(st, fields...)
	default:
		return l.m.Unknown(eval.Unknown{From: from, Traits: eval.NotNull})
	}
}
