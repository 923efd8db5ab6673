package untyped

import (
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
)

// DecodeSettings gives what a decoder of JSON or YAML makes of a file's text. It returns nil for any other text.
//
// Names and paths in a JSON file are taken as they stand, since they lead to handlers. Switches,
// numbers and what is left empty are unknown: they are what is edited before a deployment, and
// must not rule a resource out. No setting is a digest of the file.
func (a *App) DecodeSettings(c cdk.Call, text eval.Value) eval.Results {
	if !a.OriginsOf(c.State, text).Has(eval.FileContent) {
		return nil
	}
	if known, ok := eval.TextOf(text); ok {
		return c.Return(a.namesIn(c.State, a.Standard.Decoded(c.State, eval.String(known))))
	}
	return c.Return(a.Synthesis.Unread())
}

// namesIn returns a decoded document in which only strings, and the collections that hold something, are known.
func (a *App) namesIn(st *eval.State, document eval.Value) eval.Value {
	if text, ok := eval.TextOf(document); ok && text != "" {
		return document
	}
	o := st.Object(document)
	switch {
	case o == nil || len(o.Items)+len(o.Fields) == 0:
		return a.Synthesis.Unread()
	case o.Kind == eval.List:
		items := make([]eval.Value, len(o.Items))
		for i, item := range o.Items {
			items[i] = a.namesIn(st, item)
		}
		return a.NewList(st, items...)
	}
	fields := make([]eval.Field, len(o.Fields))
	for i, field := range o.Fields {
		fields[i] = eval.Field{Name: field.Name, Value: a.namesIn(st, field.Value)}
	}
	return a.NewDict(st, fields...)
}
