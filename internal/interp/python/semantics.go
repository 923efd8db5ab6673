package python

import (
	"fmt"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// semantics is what Python does where languages differ. Its methods for classes are in class.go.
type semantics struct{}

var raised = [...][]string{
	eval.CallOfNothing:   {"TypeError"},
	eval.MemberOfNothing: {"TypeError", "AttributeError"}, // an item or an attribute
	eval.MissingKey:      {"KeyError", "LookupError"},
	eval.MissingMember:   {"AttributeError", "ImportError"}, // also of "from x import y"
	eval.UnboundVariable: {"UnboundLocalError", "NameError"},
	eval.UndeclaredName:  {"NameError"},
	eval.MissingModule:   {"ModuleNotFoundError", "ImportError", "Exception"},
	eval.WrongArguments:  {"TypeError"},
}

func (semantics) Raises(mistake eval.Mistake) []string { return raised[mistake] }

func (semantics) Show(s *eval.Scalar) string {
	switch {
	case s.IsNull():
		return "None"
	case s.Kind == eval.BoolKind:
		return capitalize(s.String())
	}
	return s.String()
}

func (semantics) Nothing() *eval.Scalar       { return eval.Null }
func (semantics) HasZeroValues() bool         { return false }
func (semantics) OrdersTextWithNumbers() bool { return false }

// EqualAcrossKinds holds for True == 1 and False == 0.
func (semantics) EqualAcrossKinds(a, b *eval.Scalar, _ bool) bool {
	isNumeric := func(s *eval.Scalar) bool { return s.Kind == eval.BoolKind || s.Kind == eval.NumberKind }
	return isNumeric(a) && isNumeric(b) && a.Number == b.Number
}

func (semantics) Operate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	_, isException := y.(*eval.Exception)
	switch o := at.State.Object(x); {
	case op == ir.Add && eval.IsText(x) && isException:
		return at.State.Crash(eval.Crashed, at.Span, "an exception cannot be added to a string", "TypeError")
	case op == ir.Modulo && eval.IsText(x):
		return at.Invoke(at.State, at.Span, at.Symbol(string(ir.Format)), x, y)
	case o == nil:
	case op == ir.Add && o.Kind == eval.List && !eval.IsText(y), op == ir.Bitwise && o.Kind == eval.Dict:
		joined := at.New(at.State, *o)
		at.Extend(at.State, joined, y)
		return at.Gives(joined)
	}
	return nil
}

func (semantics) EmptyIsFalse() bool     { return true }
func (semantics) ComparesContents() bool { return true }
func (semantics) FieldsAreKeys() bool    { return false }
func (semantics) LoopsOverFields() bool  { return false }

func (semantics) Item(at eval.Site, x, key eval.Value) eval.Results {
	position, isPosition := eval.NumberOf(key)
	switch o := at.State.Object(x); {
	case o == nil:
	case o.Kind == eval.Instance:
		return instanceItem(at, x, key)
	case o.Kind == eval.List && isPosition && position < 0 && o.Extra == nil:
		key = eval.Number(position + float64(len(o.Items)))
	}
	return at.Element(x, key)
}

func (semantics) DictLoopValue(_ eval.Site, member eval.Member) eval.Value { return member.Key }

func (semantics) HasPointers() bool { return false }

func (semantics) CheckArguments(function *ir.Func, c *eval.Call) string {
	// A library that calls back is trusted to pass what the function wants.
	if c.More != nil || c.Syntax == nil {
		return ""
	}
	positional, takesAnyName := 0, false
	for i, param := range function.Params {
		switch param.Kind {
		case ir.RestPositional:
			positional = len(c.Args)
		case ir.RestNamed:
			takesAnyName = true
		case ir.Positional:
			positional++
			if param.Default == nil && c.Arg(i, param.Var.Name) == nil {
				return fmt.Sprintf("%s is called without its argument %s", function.Name, param.Var.Name)
			}
		case ir.NamedOnly:
		}
	}
	if len(c.Args) > positional {
		return fmt.Sprintf("%s is called with too many arguments", function.Name)
	}
	for _, named := range c.Named {
		if !takesAnyName && !function.TakesName(named.Name) {
			return fmt.Sprintf("%s has no parameter %s", function.Name, named.Name)
		}
	}
	return ""
}
