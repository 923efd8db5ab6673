package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A Value is what an expression evaluates to. Values are immutable; what changes is in a State.
// A nil Value is something absent: an unbound variable, a missing key or argument.
type Value interface{ value() }

// A OneOf is one of several values. OneOfs that share a Selector pick the same index.
type OneOf struct {
	Selector     *Selector
	Alternatives []Value // nil is absent
	weight       int     // how many OneOfs it is made of, itself included
}

// A Ref refers to an Object in a State.
type Ref struct{ at addr }

// A Pointer refers to a Go variable that does not hold a Ref; the address of a Ref is that Ref.
type Pointer struct{ at addr }

// A Closure is a function of the program.
type Closure struct {
	Func  *ir.Func
	scope *scope
	props Ref // see Properties
}

// Properties returns the object that holds what the program has stored on the function.
func (c *Closure) Properties() Ref { return c.props }

// A Bound is a function with its self, and perhaps its first arguments.
type Bound struct {
	Func, Self Value
	Args       []Value
}

// A Native is a function that the evaluator or a library made.
type Native struct{ Call func(*Call) Results }

// A DescriptorKind says how a Descriptor is read.
type DescriptorKind int

// The kinds of descriptor.
const (
	Getter DescriptorKind = iota
	StaticMethod
	ClassMethod
)

// A Descriptor is a member that is not read as it is stored.
type Descriptor struct {
	Kind DescriptorKind
	Func Value
}

// An Accessor is a member with a function that runs when it is assigned to. Get may be nil.
type Accessor struct{ Get, Set Value }

// An Exception is an error that the runtime or a library made.
type Exception struct {
	Classes []string // its class and that class's bases
	// Families is set for a failed outside call, whose exact class is unknown. It lists the
	// classes that cover the call's own errors, but not everything that the call can raise.
	// It is empty, and not nil, if nothing is known of the call's errors.
	Families []string
	// Message is its text, if that is known.
	Message string
	// Causes are the errors that a Go error wraps.
	Causes []Value
	// IsSentinel is set for a Go error that is equal to no other.
	IsSentinel bool
	// Hint, if set, tells more of a class that is unknown.
	Hint ClassHint
}

// A ClassHint is what the host knows of an exception's class. Hints are compared with ==.
type ClassHint interface {
	// Excludes reports whether the exception is certain not to be of a class.
	Excludes(class string) bool
}

// HasUnknownClass reports whether the exception may be of more classes than Classes lists.
func (e *Exception) HasUnknownClass() bool { return e != nil && e.Families != nil }

func (*Scalar) value()     {}
func (*Unknown) value()    {}
func (*OneOf) value()      {}
func (Ref) value()         {}
func (Pointer) value()     {}
func (*Closure) value()    {}
func (*Bound) value()      {}
func (*Native) value()     {}
func (*Descriptor) value() {}
func (*Accessor) value()   {}
func (*Exception) value()  {}
func (*Class) value()      {}
func (*Module) value()     {}
func (*super) value()      {}
func (*Object) value()     {}

// same reports whether two values are interchangeable.
func same(a, b Value) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *Scalar:
		b, ok := b.(*Scalar)
		return ok && *a == *b
	case *Closure:
		b, ok := b.(*Closure)
		return ok && a.Func == b.Func && a.scope == b.scope
	case *Exception:
		b, ok := b.(*Exception)
		return ok && slices.Equal(a.Classes, b.Classes) && slices.Equal(a.Families, b.Families) && a.Hint == b.Hint && a.Message == b.Message &&
			!a.IsSentinel && !b.IsSentinel && slices.EqualFunc(a.Causes, b.Causes, same)
	}
	return false
}

// IsFunction reports whether a value is certain to be a function of the program or a Native.
func IsFunction(v Value) bool {
	switch v.(type) {
	case *Closure, *Bound, *Native:
		return true
	}
	return false
}

// MayBeAbsent reports whether a value is absent, or is so on some of the paths that were merged.
func MayBeAbsent(v Value) bool {
	choice, ok := v.(*OneOf)
	return v == nil || v == unassigned || ok && slices.ContainsFunc(choice.Alternatives, MayBeAbsent)
}
