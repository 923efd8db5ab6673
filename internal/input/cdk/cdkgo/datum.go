package cdkgo

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A datum is a value as it was at one moment. jsii copies arguments at the call, and so does
// this: it holds a fork of the state. The zero datum is unset.
type datum struct {
	s     *synthesis
	state *eval.State
	value eval.Value
	span  source.Span // where it was written, as nearly as is known
}

func (d datum) with(v eval.Value) datum {
	d.value = v
	return d
}

// maxPointers bounds a chain of pointers, which can be a cycle.
const maxPointers = 4

// alternatives returns each value that it can be, with pointers followed.
func (d datum) alternatives() []datum {
	if d.state == nil {
		return []datum{d}
	}
	return d.appendAlternatives(nil, 0)
}

func (d datum) appendAlternatives(all []datum, depth int) []datum {
	for _, v := range d.state.Alternatives(d.value) {
		if _, isPointer := v.(eval.Pointer); isPointer && depth < maxPointers {
			all = d.with(d.state.Deref(v)).appendAlternatives(all, depth+1)
		} else {
			all = append(all, d.with(v))
		}
	}
	return all
}

// set returns the alternatives that are not nil.
func (d datum) set() []datum {
	return slices.DeleteFunc(d.alternatives(), func(d datum) bool { return eval.IsNothing(d.value) })
}

func (d datum) isUnset() bool { return len(d.set()) == 0 }

// one returns the value, or nil if it can be several.
func (d datum) one() eval.Value {
	if all := d.alternatives(); len(all) == 1 {
		return all[0].value
	}
	return nil
}

func (d datum) text() (string, bool) { return eval.TextOf(d.one()) }

// pattern returns what is known of a string, with eval.Gap for each part that is not.
func (d datum) pattern() string {
	if u, ok := d.one().(*eval.Unknown); ok && u.Text != "" {
		return u.Text
	}
	if text, ok := d.text(); ok {
		return text
	}
	return eval.Gap
}

// is reports whether it is certain to be a boolean of that value.
func (d datum) is(want bool) bool {
	scalar, ok := d.one().(*eval.Scalar)
	return ok && scalar.Kind == eval.BoolKind && scalar.IsTruthy() == want
}

// handle returns what a value of the CDK stands for. It is never nil.
func (d datum) handle() *handle {
	if set := d.set(); len(set) == 1 && d.s.handles[set[0].value] != nil {
		return d.s.handles[set[0].value]
	}
	return &handle{}
}

func (h *handle) arg(position int) datum {
	if position < len(h.args) {
		return h.args[position]
	}
	return datum{}
}

// object returns the struct, map or list; for several, one that covers them all. It may be nil.
func (d datum) object() *eval.Object {
	if d.state == nil {
		return nil
	}
	if o := d.s.m.View(d.state, d.state.Deref(d.value)); o != nil {
		return o
	}
	var values []eval.Value
	for _, alternative := range d.alternatives() {
		values = append(values, alternative.value)
	}
	return d.s.m.View(d.state, d.s.m.Either(d.state, values...))
}

// field returns a field of a struct or an entry of a map.
func (d datum) field(name string) datum {
	o := d.object()
	switch {
	case d.isUnset():
		return d.with(nil)
	case o == nil:
		return d.with(d.s.m.Unread(d.origins()))
	}
	field := d.with(o.Get(name))
	if field.value == nil && o.Extra != nil {
		field.value = d.s.unread()
	}
	if entry := d.entry(o, name); entry != nil {
		field.span = entry.Value.Pos()
	}
	return field
}

// entry returns the part of the object's literal that sets a field, or nil.
func (d datum) entry(o *eval.Object, name string) *ir.Entry {
	literal := d.s.module.Trace.Literal(o.Span)
	if literal == nil {
		return nil
	}
	for i, entry := range literal.Entries {
		if key, ok := entry.Key.(*ir.String); ok && key.Value == name {
			return &literal.Entries[i]
		}
	}
	return nil
}

// items returns the items of a list, and whether there may be more.
func (d datum) items() (items []datum, open bool) {
	o := d.object()
	if o == nil {
		return nil, !d.isUnset()
	}
	for _, item := range o.Items {
		items = append(items, d.with(item))
	}
	return items, o.Extra != nil
}

func (d datum) origins() eval.Origins {
	if d.state == nil {
		return eval.Origins{}
	}
	return d.s.m.OriginsOf(d.state, d.value)
}

// or returns d unless it is unset, and else the fallback.
func (d datum) or(fallback datum) datum {
	if d.isUnset() {
		return fallback
	}
	return d
}
