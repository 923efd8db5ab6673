package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
)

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
	Text   string  // of a string; a language may also keep here how a number is shown, such as "1.0"
	Number float64 // 0 or 1 for a bool
	From   Origins
	Tag    Tag
	Type   *ir.Type // in Go, if that has methods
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
func (s *Scalar) IsNull() bool { return s.Kind == UndefinedKind || s.Kind == NullKind }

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

// IsFalsy reports whether a value is absent, or a known scalar that counts as false.
func IsFalsy(v Value) bool {
	s, ok := v.(*Scalar)
	return v == nil || ok && !s.IsTruthy()
}

// MayBeTruthy reports whether some alternative of a value, or what it points at, can count as true.
func (st *State) MayBeTruthy(v Value) bool {
	return slices.ContainsFunc(st.Alternatives(v), func(v Value) bool { return !IsFalsy(st.Deref(v)) })
}
