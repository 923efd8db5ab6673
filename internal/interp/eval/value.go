package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A Value is what an expression evaluates to. Values are immutable; what changes is in a State.
// A nil Value is something absent: an unbound variable, a missing key or argument.
type Value interface{ value() }

// A ScalarKind is the type of a Scalar.
type ScalarKind uint8

// The kinds of scalar. In Go, UndefinedKind is the zero value of a type that is out of view.
const (
	UndefinedKind ScalarKind = iota
	NullKind
	BoolKind
	NumberKind
	StringKind
)

// A Scalar is a known value.
type Scalar struct {
	Kind   ScalarKind
	Text   string
	Number float64 // 0 or 1 for a bool
	From   Origins
	Tag    Tag
}

// The scalars that have no variants.
var (
	Undefined = &Scalar{Kind: UndefinedKind}
	Null      = &Scalar{Kind: NullKind}
	True      = &Scalar{Kind: BoolKind, Number: 1}
	False     = &Scalar{Kind: BoolKind}
)

// String returns a known string.
func String(text string) *Scalar { return &Scalar{Kind: StringKind, Text: text} }

// Number returns a known number.
func Number(n float64) *Scalar { return &Scalar{Kind: NumberKind, Number: n} }

// Bool returns True or False.
func Bool(b bool) *Scalar {
	if b {
		return True
	}
	return False
}

// With returns the scalar with more origins.
func (s *Scalar) With(from Origins) *Scalar {
	if from == (Origins{}) {
		return s
	}
	return &Scalar{Kind: s.Kind, Text: s.Text, Number: s.Number, From: s.From.Union(from)}
}

// IsNull reports whether it is null or undefined.
func (s *Scalar) IsNull() bool { return s.Kind <= NullKind }

// AsNumber converts a boolean, a number or the text of one.
func (s *Scalar) AsNumber() (float64, bool) {
	if s.Text == "" {
		return s.Number, true
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(s.Text), 64)
	return n, err == nil
}

// String returns the scalar as JSON would, but without quotes. Semantics.Show gives a language's own text.
func (s *Scalar) String() string {
	switch s.Kind {
	case StringKind:
		return s.Text
	case NumberKind:
		return strconv.FormatFloat(s.Number, 'f', -1, 64)
	case BoolKind:
		return strconv.FormatBool(s.Number != 0)
	case NullKind:
		return "null"
	default:
		return "undefined"
	}
}

// IsTruthy reports whether it counts as true.
func (s *Scalar) IsTruthy() bool { return s.Text != "" || s.Number != 0 }

func (s *Scalar) equals(other *Scalar) bool {
	return s.Kind == other.Kind && s.Text == other.Text && s.Number == other.Number
}

// Traits are what is certain about an Unknown.
type Traits uint8

// The traits.
const (
	NotNull Traits = 1 << iota
	truthy
	isString
	// NoError marks the error result of a Go function that is taken not to fail: it equals nil.
	NoError
	// Input marks a value just as the host supplied it, or the length of one.
	Input
	// Endless marks a collection that no loop comes to the end of.
	Endless

	Truthy   = NotNull | truthy
	IsString = NotNull | isString
)

// Has reports whether all the wanted traits are present.
func (t Traits) Has(want Traits) bool { return t&want == want }

// An Unknown is a value that is decided at run time, or that belongs to a library.
type Unknown struct {
	From   Origins
	Traits Traits
	// Path names a library value, such as "boto3.client". It is "" for plain data.
	Path string
	// Owner and Member are set when it was read from another value; a call uses Owner as self.
	Owner  Value
	Member string
	// Text is what is known of a string, with Gap for each part that is not.
	Text string
	// Payload is what a library keeps with the value, such as the document that a JSON string encodes.
	Payload Payload
	Tag     Tag
	// Throws is the exception that a lazy collection raises when it is consumed.
	Throws Value

	id symbol
}

// A Payload is a value that an Unknown wraps. Its type says in what role.
type Payload interface{ Contents() Value }

// PayloadOf returns the payload of an Unknown, if it is of the wanted type.
func PayloadOf[P Payload](v Value) (payload P, ok bool) {
	if u, isUnknown := v.(*Unknown); isUnknown {
		payload, ok = u.Payload.(P)
	}
	return payload, ok
}

// isBuiltin reports whether it is a name that the language itself defines, such as str.
func (u *Unknown) isBuiltin() bool {
	return u.Path != "" && u.Owner == nil && u.From == Origins{} && u.Traits.Has(Truthy) && !strings.ContainsAny(u.Path, ".:(")
}

// Gap stands in Unknown.Text for a part that is not known.
const Gap = "${}"

// NoSuchMember is what Library.Member returns for a member that is known not to exist.
var NoSuchMember Value = &Unknown{}

// Unknown returns a new value that nothing is known of, except what the description says.
func (m *Machine) Unknown(description Unknown) *Unknown {
	description.id = m.newSymbol()
	return &description
}

// Data returns new unknown data.
func (m *Machine) Data(from Origins) *Unknown { return m.Unknown(Unknown{From: from}) }

// Symbol returns a library value that is certain to exist, such as a module or a client.
func (m *Machine) Symbol(path string) *Unknown { return m.Unknown(Unknown{Path: path, Traits: Truthy}) }

// A derivation is a pure operation on a value. Repeating it gives the same Unknown, so that
// two tests of one condition agree.
type derivation struct {
	of, with  Value
	operation string
}

// Derive returns the result of a pure operation on a value, which is the same each time.
func (m *Machine) Derive(of Value, operation string, description Unknown) *Unknown {
	return m.derive(derivation{of: of, operation: operation}, description)
}

func (m *Machine) derive(key derivation, description Unknown) *Unknown {
	u, ok := m.derived[key]
	if !ok {
		u = m.Unknown(description)
		m.derived[key] = u
	}
	return u
}

// A OneOf is one of several values. OneOfs that share a Selector pick the same index.
type OneOf struct {
	Selector     *Selector
	Alternatives []Value // nil is absent
	weight       int
}

// A Ref refers to an Object in a State.
type Ref struct{ at addr }

// A Pointer refers to a Go variable that does not hold a Ref; the address of a Ref is that Ref.
type Pointer struct{ at addr }

// A Closure is a function of the program.
type Closure struct {
	Func  *ir.Func
	scope *scope
	props Ref
}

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
	Families []string
}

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
		return ok && slices.Equal(a.Classes, b.Classes) && slices.Equal(a.Families, b.Families)
	}
	return false
}

// TextOf returns a known string.
func TextOf(v Value) (string, bool) {
	if s, ok := v.(*Scalar); ok && s.Kind == StringKind {
		return s.Text, true
	}
	return "", false
}

// NumberOf returns a known number.
func NumberOf(v Value) (float64, bool) {
	if s, ok := v.(*Scalar); ok && s.Kind == NumberKind {
		return s.Number, true
	}
	return 0, false
}

// IsNothing reports whether a value is absent, null or undefined.
func IsNothing(v Value) bool {
	s, ok := v.(*Scalar)
	return v == nil || ok && s.IsNull()
}

// IsFunction reports whether a value is certain to be a function of the program or a Native.
func IsFunction(v Value) bool {
	switch v.(type) {
	case *Closure, *Bound, *Native:
		return true
	}
	return false
}
