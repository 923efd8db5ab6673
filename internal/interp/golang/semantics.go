package golang

import (
	"math"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// semantics is what Go does where languages differ. Undefined is the zero value of a type that is out of view.
type semantics struct{}

var _ eval.TypedSemantics = semantics{}

// The compiler rules out most mistakes. Nil is not told from a zero value, so reading from it passes.
func (semantics) Raises(eval.Mistake) []string { return nil }

func (semantics) Show(s *eval.Scalar) string {
	switch s.Kind {
	case eval.UndefinedKind:
		return ""
	case eval.NullKind:
		return "<nil>"
	default:
		return s.String()
	}
}

func (semantics) Nothing() *eval.Scalar       { return eval.Undefined }
func (semantics) HasZeroValues() bool         { return true }
func (semantics) OrdersTextWithNumbers() bool { return true } // it would not compile, so one side is of another type than it seems

func (semantics) EqualAcrossKinds(a, b *eval.Scalar, _ bool) bool {
	return (a.Kind == eval.UndefinedKind || b.Kind == eval.UndefinedKind) && !a.IsTruthy() && !b.IsTruthy()
}

func (semantics) Operate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	a, aIsNumber := at.Operand(x)
	b, bIsNumber := at.Operand(y)
	// Whether a division truncates depends on types that may be out of view.
	if op == ir.Divide && aIsNumber && bIsNumber && math.Mod(a, b) != 0 {
		return at.Gives(at.Unknown(eval.Unknown{From: at.OriginsOf(at.State, x, y), Traits: eval.NotNull}))
	}
	return nil
}

func (semantics) EmptyIsFalse() bool     { return true } // len is modelled as a test of truth
func (semantics) ComparesContents() bool { return true }
func (semantics) FieldsAreKeys() bool    { return true } // a map of a type that is out of view looks like a struct
func (semantics) LoopsOverFields() bool  { return false }

func (semantics) Item(at eval.Site, x, key eval.Value) eval.Results {
	position, isKnown := eval.NumberOf(key)
	o := at.State.Object(x)
	if text, isText := x.(*eval.Scalar); isText && isKnown && position >= 0 && int(position) < len(text.Text) {
		return at.Gives(eval.Number(float64(text.Text[int(position)])).With(at.OriginsOf(at.State, x, key)))
	}
	if o == nil || o.Extra != nil {
		return at.Element(x, key)
	}
	if o.Kind == eval.List && isKnown && (position < 0 || int(position) >= len(o.Items)) && !at.IgnoreApproximations {
		at.Suppose(at.State, at.Span, "an index seems to be out of range")
		return at.State.Crash(eval.Crashed, at.Span, "the index is out of range")
	}
	if o.Kind == eval.Dict && o.Type != nil && o.Type.Elem != nil {
		if name, ok := at.KeyName(key); ok {
			return at.Gives(at.OrElse(at.State, o.Get(name), zeroElement(o.Type.Elem)))
		}
	}
	return at.Element(x, key)
}

// zeroElement returns what a map gives for a key that it lacks.
func zeroElement(t *ir.Type) eval.Value {
	switch {
	case t.Kind == ir.NumberType:
		return eval.Number(0)
	case t.Kind == ir.BoolType:
		return eval.False
	case t.Kind == ir.MapType, t.Kind == ir.ListType, t.Kind == ir.AnyType && t != unseenElement:
		return eval.Null
	}
	return eval.Undefined
}

func (semantics) DictLoopValue(_ eval.Site, member eval.Member) eval.Value { return member.Value }

// Go has no classes, and its lowering makes none.

func (semantics) ClassMember(eval.Site, *eval.Class, string) eval.Results { return nil }
func (semantics) Instantiate(*eval.Class, *eval.Call) eval.Results        { return nil }
func (semantics) BuiltinClasses(*eval.State, eval.Value) []string         { return nil }
func (semantics) ErrorRoots() []string                                    { return nil }
func (semantics) IsPlainBase(string) bool                                 { return false }

func (semantics) Bind(function, self eval.Value) eval.Value {
	return &eval.Bound{Func: function, Self: self}
}

func (semantics) BindsOnRead() bool                          { return true }
func (semantics) HasPointers() bool                          { return true }
func (semantics) HasPromises() bool                          { return false }
func (semantics) CheckArguments(*ir.Func, *eval.Call) string { return "" }

func (semantics) CallObject(_ eval.Ref, c *eval.Call) eval.Results {
	return c.Apply(c.Unread(eval.Origins{}), c)
}

// OnlyTidies picks out the likes of Close and Unlock, which would only keep paths apart.
func (semantics) OnlyTidies(callee *eval.Unknown, c *eval.Call) bool {
	doesWork := callee.Member == "Send" || callee.Member == "Wait" || callee.Path == waitGroupDone || callee.Path == cancelPath
	return len(c.Args) == 0 && !doesWork || strings.HasPrefix(callee.Path, "os.Remove")
}
