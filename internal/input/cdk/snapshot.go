package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Snapshot is a value as it was at one moment. jsii copies arguments at the call, and so does
// this: it holds a fork of the state. The zero snapshot is unset.
type Snapshot struct {
	s     *Synthesis
	state *eval.State
	value eval.Value
	span  source.Span // where it was written, as nearly as is known
}

func (d Snapshot) with(v eval.Value) Snapshot {
	d.value = v
	return d
}

// maxPointers bounds a chain of pointers, which can be a cycle.
const maxPointers = 4

// alternatives returns each value that it can be, with pointers followed.
func (d Snapshot) alternatives() []Snapshot {
	if d.state == nil {
		return []Snapshot{d}
	}
	return d.appendAlternatives(nil, 0)
}

func (d Snapshot) appendAlternatives(all []Snapshot, depth int) []Snapshot {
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
func (d Snapshot) set() []Snapshot {
	return slices.DeleteFunc(d.alternatives(), func(d Snapshot) bool { return eval.IsNothing(d.value) })
}

func (d Snapshot) isUnset() bool { return len(d.set()) == 0 }

// one returns the value, or nil if it can be several.
func (d Snapshot) one() eval.Value {
	if all := d.alternatives(); len(all) == 1 {
		return all[0].value
	}
	return nil
}

// Text returns a string that is known.
func (d Snapshot) Text() (string, bool) { return eval.TextOf(d.one()) }

// Pattern returns what is known of a string, with eval.Gap for each part that is not.
func (d Snapshot) Pattern() string {
	if u, ok := d.one().(*eval.Unknown); ok && u.Text != "" {
		return u.Text
	}
	if text, ok := d.Text(); ok {
		return text
	}
	return eval.Gap
}

// is reports whether it is certain to be a boolean of that value.
func (d Snapshot) is(want bool) bool {
	scalar, ok := d.one().(*eval.Scalar)
	return ok && scalar.Kind == eval.BoolKind && scalar.IsTruthy() == want
}

// is reports whether a handle is the result of a static member, or with no member of a constructor.
func (h *handle) is(class, member string) bool { return h.class == class && h.member == member }

// handle returns what a value of the CDK stands for. It is never nil.
func (d Snapshot) handle() *handle {
	if set := d.set(); len(set) == 1 && d.s.handles[set[0].value] != nil {
		return d.s.handles[set[0].value]
	}
	return &handle{}
}

func (h *handle) arg(position int) Snapshot {
	if position < len(h.args) {
		return h.args[position]
	}
	return Snapshot{}
}

// object returns the struct, map or list; for several, one that covers them all. It may be nil.
func (d Snapshot) object() *eval.Object {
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

// field returns a field of a struct by its TypeScript name, however the app's language spells that.
func (d Snapshot) field(name string) Snapshot {
	if o := d.object(); o != nil {
		if i := slices.IndexFunc(o.Fields, func(f eval.Field) bool { return isSpelling(f.Name, name) }); i >= 0 {
			name = o.Fields[i].Name
		}
	}
	return d.entry(name)
}

// writes reports whether the app itself sets a field of a struct, which may have others from out of view.
func (d Snapshot) writes(name string) bool {
	o := d.object()
	return o != nil && slices.ContainsFunc(o.Fields, func(f eval.Field) bool { return isSpelling(f.Name, name) && !eval.IsNothing(f.Value) })
}

// isSpelling reports whether a name is that of a field in Go, Python or TypeScript.
func isSpelling(written, field string) bool {
	return strings.EqualFold(strings.ReplaceAll(written, "_", ""), field)
}

// entry returns the entry of a map.
func (d Snapshot) entry(key string) Snapshot {
	o := d.object()
	switch {
	case d.isUnset():
		return d.with(nil)
	case o == nil:
		return d.with(d.s.m.Unread(d.Origins()))
	}
	entry := d.with(o.Get(key))
	if entry.value == nil && o.Extra != nil {
		entry.value = d.s.Unread()
	}
	if written := writtenEntry(o, key); written != nil {
		entry.span = written.Value.Pos()
	}
	return entry
}

// writtenEntry returns the part of an object's literal that sets a key, or nil.
func writtenEntry(o *eval.Object, key string) *ir.Entry {
	if o.Literal == nil {
		return nil
	}
	for i, entry := range o.Literal.Entries {
		if written, ok := entry.Key.(*ir.String); ok && written.Value == key {
			return &o.Literal.Entries[i]
		}
	}
	return nil
}

// items returns the items of a list, and whether there may be more.
func (d Snapshot) items() (items []Snapshot, open bool) {
	o := d.object()
	if o == nil {
		return nil, !d.isUnset()
	}
	for _, item := range o.Items {
		items = append(items, d.with(item))
	}
	return items, o.Extra != nil
}

// Origins returns where the value came from.
func (d Snapshot) Origins() eval.Origins {
	if d.state == nil {
		return eval.Origins{}
	}
	return d.s.originsOf(d.state, d.value)
}

// or returns d unless it is unset, and else the fallback.
func (d Snapshot) or(fallback Snapshot) Snapshot {
	if d.isUnset() {
		return fallback
	}
	return d
}
