package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// An ObjectKind is the shape of an Object.
type ObjectKind uint8

// The kinds of object. A JavaScript object literal and a Go map are Dicts; an instance of a
// class, a Go struct and a library's stateful object are Instances.
const (
	Dict ObjectKind = iota
	List
	Instance
	Promise
)

// An Object is a snapshot of something mutable. Change it through its State, never in place.
type Object struct {
	Kind   ObjectKind
	Fields []Field
	Items  []Value
	// Extra stands for the fields or further items that are out of view. It is nil if all are known.
	Extra Value
	Class Value    // a *Class, or the Ref of a JavaScript prototype
	Type  *ir.Type // in Go
	Path  string   // of a library's object: its methods are Path.name
	// Supplied marks an input from the host: a missing key is the omission of Config.Supplier.
	Supplied bool
	// Lock says which writes the object refuses.
	Lock    Lock
	Span    source.Span // of the literal that made it
	Literal *ir.Record  // that literal, if it is one of a dict or struct

	// Window is set on a list that shares its items with part of another.
	Window *Window

	versions *OneOf // of a merged list: its exact *Object on each path
}

// A Lock is a limit on the writes to an object.
type Lock uint8

// The locks.
const (
	Sealed Lock = iota + 1 // it takes no new field
	Frozen                 // no field changes either
)

// noteWrite records a write that an object refuses. Whether that throws depends on the mode of the code.
func (m *Machine) noteWrite(st *State, o *Object, name string) {
	if o.Lock == Frozen || o.Lock == Sealed && o.Get(name) == nil {
		m.Approximate(st, source.Span{}, "an object that is sealed or frozen is written to")
	}
}

// A Window says where the items of a list lie in another, which sees what is written to them.
type Window struct {
	List  Ref
	Start int
}

// A Field is a named member of an Object, or a named argument.
type Field struct {
	Name  string
	Value Value
}

// Get returns a field, or nil.
func (o *Object) Get(name string) Value { return fieldOf(o.Fields, name) }

func fieldOf(fields []Field, name string) Value {
	for i := range fields {
		if fields[i].Name == name {
			return fields[i].Value
		}
	}
	return nil
}

// put sets a field of an object that is not yet in any state.
func (o *Object) put(name string, v Value) {
	for i := range o.Fields {
		if o.Fields[i].Name == name {
			o.Fields[i].Value = v
			return
		}
	}
	o.Fields = append(o.Fields, Field{name, v})
}

// New stores a new object.
func (m *Machine) New(st *State, o Object) Ref {
	m.Spend((len(o.Fields) + len(o.Items)) / 8)
	ref := Ref{m.allocate(1)}
	o.versions, o.Lock = nil, 0
	st.heap.set(ref.at, &o)
	return ref
}

// NewList stores a list of known items.
func (m *Machine) NewList(st *State, items ...Value) Ref {
	return m.New(st, Object{Kind: List, Items: items})
}

// NewDict stores a dict of known fields.
func (m *Machine) NewDict(st *State, fields ...Field) Ref {
	return m.New(st, Object{Kind: Dict, Fields: fields})
}

var emptyObject = &Object{}

// Object returns the object that a value refers to on this path, or nil.
func (st *State) Object(v Value) *Object {
	ref, ok := st.Resolve(v).(Ref)
	if !ok {
		return nil
	}
	if o, ok := st.heap.get(ref.at).(*Object); ok {
		return st.version(o)
	}
	return emptyObject
}

// Field returns a field of the object that a value refers to, or nil.
func (st *State) Field(v Value, name string) Value {
	if o := st.Object(v); o != nil {
		return st.Resolve(o.Get(name))
	}
	return nil
}

// Update replaces an object with a changed copy. The copy's slices are its own.
func (st *State) Update(ref Ref, change func(*Object)) {
	o := *st.Object(ref)
	o.Fields, o.Items, o.versions = slices.Clone(o.Fields), slices.Clone(o.Items), nil
	change(&o)
	st.heap.set(ref.at, &o)
}

// SetField sets a field of an object; a nil value removes it.
func (st *State) SetField(ref Ref, name string, v Value) {
	st.Update(ref, func(o *Object) {
		if v == nil {
			o.Fields = slices.DeleteFunc(o.Fields, func(f Field) bool { return f.Name == name })
		} else {
			o.put(name, v)
		}
	})
}

// Append adds an item to a list.
func (m *Machine) Append(st *State, ref Ref, item Value) {
	m.Spend(len(st.Object(ref).Items) / 8)
	st.Update(ref, func(o *Object) { m.appendItem(st, o, item) })
}

func (m *Machine) appendItem(st *State, o *Object, item Value) {
	if m.noteWrite(st, o, ""); o.Extra == nil {
		o.Items = append(o.Items, item)
	} else {
		o.Extra = m.Either(st, o.Extra, item)
	}
}

// Extend copies the items or fields of from into an object.
func (m *Machine) Extend(st *State, ref Ref, from Value) {
	st.Update(ref, func(o *Object) { m.extend(st, o, from) })
}

func (m *Machine) extend(st *State, o *Object, from Value) {
	from = st.Resolve(from)
	other := m.View(st, from)
	switch {
	case IsNothing(from):
		return
	case other == nil || (o.Kind == List) != (other.Kind == List):
		origins := m.OriginsOf(st, from)
		if o.Kind == List {
			origins = m.originsOfMember(origins, EachMember)
		}
		other = &Object{Extra: m.Unknown(Unknown{From: origins, Traits: verbatimIf(from)})}
	}
	m.Spend((len(other.Fields) + len(other.Items)) / 8)
	for _, item := range other.Items {
		m.appendItem(st, o, item)
	}
	// Inputs that are out of view may replace any default that they are laid over.
	if other.Extra != nil && other.Supplied {
		for i, field := range o.Fields {
			o.Fields[i].Value = m.ExtraMember(st, other, field.Name)
		}
	}
	for _, field := range other.Fields {
		m.noteWrite(st, o, field.Name)
		o.put(field.Name, m.OrElse(st, field.Value, o.Get(field.Name)))
	}
	if other.Extra != nil {
		o.Extra = m.Either(st, o.Extra, other.Extra)
	}
}

// View returns the object that a value refers to. For one of several objects it returns a
// snapshot that covers them all. It returns nil for anything else.
func (m *Machine) View(st *State, v Value) *Object {
	choice, ok := st.Resolve(v).(*OneOf)
	if !ok {
		return st.Object(v)
	}
	var sample *Object // any of them, for the kind that all must have
	objects := make([]*Object, len(choice.Alternatives))
	for i, alternative := range choice.Alternatives {
		if IsNothing(alternative) {
			continue
		}
		if objects[i] = m.View(st, alternative); objects[i] == nil || sample != nil && sample.Kind != objects[i].Kind {
			return nil
		}
		sample = objects[i]
	}
	if sample == nil {
		return nil
	}
	for i := range objects {
		if objects[i] == nil {
			objects[i] = &Object{Kind: sample.Kind}
		}
	}
	return (&joiner{m: m, selector: choice.Selector, fallback: st}).objects(objects)
}

// OrElse returns v with fallback wherever v is absent.
func (m *Machine) OrElse(st *State, v, fallback Value) Value {
	switch v := st.Resolve(v).(type) {
	case nil:
		return fallback
	case *OneOf:
		if fallback == nil {
			return v
		}
		filled := *v
		filled.Alternatives = make([]Value, len(v.Alternatives))
		for i, alternative := range v.Alternatives {
			filled.Alternatives[i] = m.OrElse(st, alternative, fallback)
		}
		return &filled
	default:
		return v
	}
}

// IsCollection reports whether the object is a dict or a list.
func (o *Object) IsCollection() bool { return o.Kind == Dict || o.Kind == List }
