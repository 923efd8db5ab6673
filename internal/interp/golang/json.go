package golang

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

func jsonFunctions() stdlib.Table {
	encode := func(l *stdlib.Library, c *eval.Call) eval.Results {
		return c.Return(l.AsResult(c, l.Encoded(c.State, Marshal(l, c.State, c.Arg(0)))))
	}
	decode := func(l *stdlib.Library, c *eval.Call, text, target eval.Value) eval.Results {
		st := c.State
		document := l.Decoded(st, st.Deref(text))
		if o := st.Object(target); o != nil && o.Type != nil {
			document = Unmarshal(l, st, document, o.Type, c.Span)
		}
		st.Store(target, document)
		return c.Return(eval.Null)
	}
	holding := func(path string) stdlib.Behaviour {
		return func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.Unknown(eval.Unknown{Path: path, Traits: eval.Truthy, Payload: stream{c.Arg(0)}}))
		}
	}
	return stdlib.Table{
		"encoding/json.Marshal":       encode,
		"encoding/json.MarshalIndent": encode,
		"encoding/json.NewDecoder":    holding("encoding/json.Decoder"),
		"encoding/json.NewEncoder":    holding("encoding/json.Encoder"),
		"encoding/json.Unmarshal": stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
			return decode(l, c, c.Arg(0), c.Arg(1))
		}),
		"encoding/json.Decoder.Decode": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return decode(l, c, streamOf(c.Self), c.Arg(0))
		},
		"encoding/json.Encoder.Encode": func(l *stdlib.Library, c *eval.Call) eval.Results {
			c.State.Store(streamOf(c.Self), l.Encoded(c.State, Marshal(l, c.State, c.Arg(0))))
			return c.Return(eval.Null)
		},
	}
}

// stream is the payload of a Decoder or an Encoder.
type stream struct{ readerOrWriter eval.Value }

func (s stream) Contents() eval.Value { return s.readerOrWriter }

func streamOf(coder eval.Value) eval.Value {
	s, _ := eval.PayloadOf[stream](coder)
	return s.readerOrWriter
}

// shapeOf returns the fields of a type that is out of view, where they are known.
func shapeOf(l *stdlib.Library, t *ir.Type) *ir.Type {
	if known := l.Structs[t.Name]; known != nil {
		return known
	}
	return t
}

// isFlattened reports whether JSON has the fields of an embedded struct in place of the struct.
func isFlattened(field ir.Field) bool {
	return field.Embedded && (field.JSON == field.Name || field.JSON == "")
}

// maxJSONDepth bounds how deep values are converted; types can be recursive.
const maxJSONDepth = 8

// Marshal returns the document that encoding/json makes of a value.
func Marshal(l *stdlib.Library, st *eval.State, v eval.Value) eval.Value {
	return marshal(l, st, v, 0)
}

func marshal(l *stdlib.Library, st *eval.State, v eval.Value, depth int) eval.Value {
	l.Spend(1)
	v = st.Deref(v)
	if choice, ok := v.(*eval.OneOf); ok {
		alternatives := make([]eval.Value, len(choice.Alternatives))
		for i, alternative := range choice.Alternatives {
			alternatives[i] = marshal(l, st, alternative, depth)
		}
		return choice.Selector.Of(alternatives...)
	}
	o := st.Object(v)
	switch {
	case o == nil || o.Kind == eval.List:
		return v
	case depth > maxJSONDepth || o.Kind == eval.Instance && o.Type == nil || o.Type != nil && o.Type.Methods["MarshalJSON"] != nil:
		return l.Unread(l.OriginsOf(st, v))
	case o.Kind == eval.Dict:
		return l.Snapshot(st, v)
	}
	t := shapeOf(l, o.Type)
	if t.Kind != ir.StructType {
		return l.Unread(l.OriginsOf(st, v))
	}
	document := l.New(st, eval.Object{Extra: o.Extra, Span: o.Span})
	for _, field := range t.Fields {
		inner := marshal(l, st, l.OrNothing(o.Get(field.Name)), depth+1)
		s, isScalar := inner.(*eval.Scalar)
		switch {
		case isFlattened(field):
			l.Extend(st, document, inner)
		case field.JSON != "" && (!field.OmitEmpty || !isScalar || s.IsTruthy()):
			st.SetField(document, field.JSON, inner)
		}
	}
	return document
}

// Unmarshal returns the value of a type that encoding/json makes of a document.
func Unmarshal(l *stdlib.Library, st *eval.State, document eval.Value, declared *ir.Type, span source.Span) eval.Value {
	return unmarshal(l, st, document, declared, span, 0)
}

func unmarshal(l *stdlib.Library, st *eval.State, document eval.Value, declared *ir.Type, span source.Span, depth int) eval.Value {
	l.Spend(1)
	if declared == nil {
		return l.OrNothing(document)
	}
	t, o := shapeOf(l, declared), l.View(st, document)
	switch {
	case t.Name == "encoding/json.RawMessage":
		return l.Encoded(st, l.OrNothing(document))
	case depth > maxJSONDepth || t.Methods["UnmarshalJSON"] != nil:
		return l.Unread(l.OriginsOf(st, document))
	case t.Kind == ir.BoolType || t.Kind == ir.NumberType:
		l.NoteUse(st, document, eval.AssertedAsNative, span)
	case t.Kind == ir.StructType:
		return unmarshalStruct(l, st, document, declared, span, depth)
	case t.Kind == ir.ListType && o != nil && o.Kind == eval.List:
		list := eval.Object{Kind: eval.List, Extra: o.Extra}
		for _, item := range o.Items {
			list.Items = append(list.Items, unmarshal(l, st, item, t.Elem, span, depth+1))
		}
		return l.New(st, list)
	}
	return l.OrNothing(document)
}

func unmarshalStruct(l *stdlib.Library, st *eval.State, document eval.Value, declared *ir.Type, span source.Span, depth int) eval.Value {
	o := l.View(st, document)
	if o == nil {
		o = &eval.Object{}
		if !eval.IsNothing(document) {
			o.Extra = document
		}
	}
	instance := eval.Object{Kind: eval.Instance, Type: declared}
	for _, field := range shapeOf(l, declared).Fields {
		var v eval.Value
		for _, candidate := range o.Fields {
			if strings.EqualFold(candidate.Name, field.JSON) {
				v = candidate.Value
			}
		}
		switch {
		case isFlattened(field):
			v = unmarshal(l, st, document, field.Type, span, depth+1)
		case v == nil && o.Extra != nil:
			v = l.Data(l.MemberOf(st, l.Data(l.OriginsOf(st, o.Extra)), field.JSON).From)
		case v == nil && field.Type != nil && field.Type.Kind != ir.StructType:
			v = eval.Undefined
		case field.Quoted:
			v = l.Data(l.OriginsOf(st, v))
		default:
			v = unmarshal(l, st, v, field.Type, span, depth+1)
		}
		instance.Fields = append(instance.Fields, eval.Field{Name: field.Name, Value: v})
	}
	return l.New(st, instance)
}
