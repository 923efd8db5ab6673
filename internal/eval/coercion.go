package eval

import "github.com/crlint/crlint/internal/source"

// Stringified marks a property that is written as a boolean or number but arrives as a string.
type Stringified struct {
	Property string
	Span     source.Span
	IsBool   bool
}

// A Use is a way of using a stringified property.
type Use uint8

// The uses. Only ReadAsText is right.
const (
	ReadAsText Use = iota
	TestedAsTruth
	ComparedWithNative
	AssertedAsNative
)

// A Coercion is one use of a stringified property.
type Coercion struct {
	*Stringified
	Use Use
	At  source.Span
}

// Coerce reports a use of a value, if it is a stringified property.
func (m *Machine) Coerce(st *State, v Value, use Use, span source.Span) {
	var property *Stringified
	switch v := v.(type) {
	case *Scalar:
		property = v.Stringified
	case *Unknown:
		property = v.Stringified
	case *OneOf:
		for _, alternative := range st.Alternatives(v) {
			m.Coerce(st, alternative, use, span)
		}
	}
	if property != nil && m.Coerced != nil && (use != TestedAsTruth || property.IsBool) {
		m.Coerced(Coercion{property, use, span})
	}
}

// coerceAgainst reports a comparison of v with other.
func (m *Machine) coerceAgainst(st *State, v, other Value, loose bool, span source.Span) {
	s, ok := other.(*Scalar)
	switch {
	case !ok:
	case s.Kind == StringKind && s.Text != "":
		m.Coerce(st, v, ReadAsText, span)
	case s.Kind == BoolKind, s.Kind == NumberKind && !loose:
		m.Coerce(st, v, ComparedWithNative, span)
	}
}
