package library

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

func goJSON() table {
	marshal := func(l *Library, c *eval.Call) eval.Results {
		return c.Return(l.shaped(c, l.Encoded(c.State, l.marshal(c.State, c.Arg(0), 0))))
	}
	unmarshal := func(l *Library, c *eval.Call, text, target eval.Value) eval.Results {
		st := c.State
		document := l.decoded(st, st.Deref(text))
		if o := st.Object(target); o != nil && o.Type != nil {
			document = l.unmarshal(st, document, o.Type, c.Span, 0)
		}
		st.Store(target, document)
		return c.Return(eval.Null)
	}
	holding := func(path string) behaviour {
		return func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.m.Unknown(eval.Unknown{Path: path, Traits: eval.Truthy, Holds: c.Arg(0)}))
		}
	}
	return table{
		"encoding/json.Marshal":       marshal,
		"encoding/json.MarshalIndent": marshal,
		"encoding/json.NewDecoder":    holding("encoding/json.Decoder"),
		"encoding/json.NewEncoder":    holding("encoding/json.Encoder"),
		"encoding/json.Unmarshal": splitting(func(l *Library, c *eval.Call) eval.Results {
			return unmarshal(l, c, c.Arg(0), c.Arg(1))
		}),
		"encoding/json.Decoder.Decode": func(l *Library, c *eval.Call) eval.Results {
			return unmarshal(l, c, heldBy(c.Self), c.Arg(0))
		},
		"encoding/json.Encoder.Encode": func(l *Library, c *eval.Call) eval.Results {
			c.State.Store(heldBy(c.Self), l.Encoded(c.State, l.marshal(c.State, c.Arg(0), 0)))
			return c.Return(eval.Null)
		},
	}
}

// maxTypeDepth bounds how deep values are converted; types can be recursive.
const maxTypeDepth = 8

// marshal returns the document that encoding/json makes of a value.
func (l *Library) marshal(st *eval.State, v eval.Value, depth int) eval.Value {
	l.m.Spend(1)
	v = st.Deref(v)
	if choice, ok := v.(*eval.OneOf); ok {
		alternatives := make([]eval.Value, len(choice.Alternatives))
		for i, alternative := range choice.Alternatives {
			alternatives[i] = l.marshal(st, alternative, depth)
		}
		return choice.Selector.Of(alternatives...)
	}
	o := st.Object(v)
	switch {
	case o == nil || o.Kind == eval.List:
		return v
	case depth > maxTypeDepth || o.Kind == eval.Instance && o.Type == nil || o.Type != nil && o.Type.Methods["MarshalJSON"] != nil:
		return l.m.Unread(l.m.OriginsOf(st, v))
	case o.Kind == eval.Dict:
		return l.m.Snapshot(st, v)
	}
	t := shapeOf(o.Type)
	if t.Kind != ir.StructType {
		return l.m.Unread(l.m.OriginsOf(st, v))
	}
	document := l.m.New(st, eval.Object{Extra: o.Extra, Span: o.Span})
	for _, field := range t.Fields {
		inner := l.marshal(st, l.orNothing(o.Get(field.Name)), depth+1)
		s, isScalar := inner.(*eval.Scalar)
		switch {
		case field.Embedded && (field.JSON == field.Name || field.JSON == ""):
			l.m.Extend(st, document, inner)
		case field.JSON != "" && (!field.OmitEmpty || !isScalar || s.IsTruthy()):
			st.SetField(document, field.JSON, inner)
		}
	}
	return document
}

// unmarshal returns the value of a type that encoding/json makes of a document.
func (l *Library) unmarshal(st *eval.State, document eval.Value, declared *ir.Type, span source.Span, depth int) eval.Value {
	l.m.Spend(1)
	if declared == nil {
		return l.orNothing(document)
	}
	t, o := shapeOf(declared), l.m.View(st, document)
	switch {
	case t.Name == "encoding/json.RawMessage":
		return l.Encoded(st, l.orNothing(document))
	case depth > maxTypeDepth || t.Methods["UnmarshalJSON"] != nil:
		return l.m.Unread(l.m.OriginsOf(st, document))
	case t.Kind == ir.BoolType || t.Kind == ir.NumberType:
		l.m.Coerce(st, document, eval.AssertedAsNative, span)
	case t.Kind == ir.StructType:
		return l.unmarshalStruct(st, document, declared, span, depth)
	case t.Kind == ir.ListType && o != nil && o.Kind == eval.List:
		list := eval.Object{Kind: eval.List, Extra: o.Extra}
		for _, item := range o.Items {
			list.Items = append(list.Items, l.unmarshal(st, item, t.Elem, span, depth+1))
		}
		return l.m.New(st, list)
	}
	return l.orNothing(document)
}

func (l *Library) unmarshalStruct(st *eval.State, document eval.Value, declared *ir.Type, span source.Span, depth int) eval.Value {
	o := l.m.View(st, document)
	if o == nil {
		o = &eval.Object{}
		if !eval.IsNothing(document) {
			o.Extra = document
		}
	}
	instance := eval.Object{Kind: eval.Instance, Type: declared}
	for _, field := range shapeOf(declared).Fields {
		var v eval.Value
		for _, candidate := range o.Fields {
			if strings.EqualFold(candidate.Name, field.JSON) {
				v = candidate.Value
			}
		}
		switch {
		case field.Embedded && (field.JSON == field.Name || field.JSON == ""):
			v = l.unmarshal(st, document, field.Type, span, depth+1)
		case v == nil && o.Extra != nil:
			v = l.m.Data(l.m.OriginsOf(st, o.Extra))
		case v == nil && field.Type != nil && field.Type.Kind != ir.StructType:
			v = eval.Undefined
		case field.Quoted:
			v = l.m.Data(l.m.OriginsOf(st, v))
		default:
			v = l.unmarshal(st, v, field.Type, span, depth+1)
		}
		instance.Fields = append(instance.Fields, eval.Field{Name: field.Name, Value: v})
	}
	return l.m.New(st, instance)
}
