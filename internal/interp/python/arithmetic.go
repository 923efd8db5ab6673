package python

import (
	"math"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// maxRepeated bounds the length of a string or list that * makes.
const maxRepeated = 1 << 14

var operatorMethods = map[ir.Op]string{ir.Add: "__add__", ir.Subtract: "__sub__", ir.Multiply: "__mul__", ir.Divide: "__truediv__", ir.Modulo: "__mod__"}

var numericOperators = map[ir.Op]string{ir.Subtract: "-", ir.Divide: "/"}

func (semantics) Operate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	st := at.State
	if method := specialMethod(st, x, operatorMethods[op]); method != nil {
		return at.Invoke(st, at.Span, method, y)
	}
	if operator := numericOperators[op]; operator != "" {
		if refused := refuseArithmetic(at, operator, x, y); refused != nil {
			return refused
		}
	}
	isSumWithNumber := op == ir.Add && eval.IsText(x) != eval.IsText(y) && (operandKind(at, x) == numberKind || operandKind(at, y) == numberKind)
	if isSumWithNumber || op == ir.Multiply { // a product only repeats a string
		at.NoteUse(st, x, eval.AssertedAsNative, at.Span)
		at.NoteUse(st, y, eval.AssertedAsNative, at.Span)
	}
	list := objectOf(st, x, eval.List)
	switch {
	case op == ir.Add && whyNotAdded(at, x, y) != "":
		return crash(at, "TypeError", whyNotAdded(at, x, y))
	case op == ir.Subtract && (isSet(st, x) && kindOf(st, y) == dictKind || isSet(st, y) && kindOf(st, x) == dictKind):
		return crash(at, "TypeError", "a dict is used as a set; the empty set is set(), and not {}")
	case op == ir.Subtract && isPlainList(at, y) && (isPlainList(at, x) || isSet(st, x) || isUnknownData(x)):
		return crash(at, "TypeError", "a list is subtracted, and only a set can be")
	case op == ir.Modulo && eval.IsText(x):
		return at.Invoke(st, at.Span, at.LibraryValue(string(opFormat)), x, y)
	case op == ir.Add && kindOf(st, x) == dateKind:
		return at.Gives(at.Unknown(eval.Unknown{From: at.OriginsOf(st, x, y), Traits: eval.Truthy, Payload: opaqueKind(dateKind)}))
	case op == ir.Multiply && (list != nil || eval.IsText(x)):
		return at.Gives(repeated(at, x, y))
	case op == ir.Add && list != nil && !eval.IsText(y):
		joined := at.New(st, *list)
		at.Extend(st, joined, y)
		return at.Gives(joined)
	case op == ir.Subtract && list != nil:
		return at.Gives(combineSets(at, "-", x, y))
	}
	return calculate(at, op, x, y)
}

// isPlainList reports whether a value is a list, and not a view that is kept as one.
func isPlainList(at eval.Site, v eval.Value) bool {
	return kindOf(at.State, v) == listKind && at.State.Object(v).Extra == nil && !isView(at.Machine, v) && at.Span.IsValid()
}

// isUnknownData reports whether a value is unknown, and no object of a library that could define an operator.
func isUnknownData(v eval.Value) bool {
	u, isUnknown := v.(*eval.Unknown)
	return isUnknown && u.Path == "" && !u.From.Has(eval.Unread)
}

// calculate does the arithmetic in which Python differs from the evaluator: that of floats, and division.
func calculate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	a, aIsKnown := eval.NumberOf(x)
	b, bIsKnown := eval.NumberOf(y)
	hasFloat := isFloat(x) || isFloat(y)
	if !aIsKnown || !bIsKnown || !hasFloat && op != ir.Divide && op != ir.Modulo {
		return nil
	}
	if b == 0 && (op == ir.Divide || op == ir.Modulo) {
		return crash(at, "ZeroDivisionError", "a number is divided by zero")
	}
	n := map[ir.Op]float64{ir.Add: a + b, ir.Subtract: a - b, ir.Multiply: a * b, ir.Divide: a / b, ir.Modulo: a - b*math.Floor(a/b)}[op]
	switch from := at.OriginsOf(at.State, x, y); {
	case math.IsInf(n, 0):
		return at.Gives(at.Data(from))
	case hasFloat || op == ir.Divide:
		return at.Gives(float(n).With(from))
	default:
		return at.Gives(eval.Number(n).With(from))
	}
}

func repeated(at eval.Site, x, y eval.Value) eval.Value {
	count, isKnown := integerOf(y)
	count = max(count, 0)
	from := at.OriginsOf(at.State, x, y)
	if text, isText := eval.TextOf(x); isText && isKnown && count <= maxRepeated/max(len(text), 1) {
		return eval.String(strings.Repeat(text, count)).With(from)
	} else if eval.IsText(x) {
		return at.Unknown(eval.Unknown{From: from, Traits: eval.IsString})
	}
	list, all := at.State.Object(x), eval.Object{Kind: eval.List}
	if !isKnown || list.Extra != nil || count > maxRepeated/max(len(list.Items), 1) {
		all.Extra, count = at.Either(at.State, append([]eval.Value{list.Extra}, list.Items...)...), 0
	}
	for range count {
		all.Items = append(all.Items, list.Items...)
	}
	return at.New(at.State, all)
}

// operatorNames are those of the special methods, without their underscores.
var operatorNames = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "**": "pow", "@": "matmul",
	"|": "or", "&": "and", "^": "xor", "<<": "lshift", ">>": "rshift",
}

var setOperators = stdlib.SetOf("| & ^ -")

// operate applies an operator that the IR lacks.
func operate(l *stdlib.Library, c *eval.Call) eval.Results {
	operator, _ := eval.TextOf(c.Arg(0))
	st, x, y := c.State, c.Arg(1), c.Arg(2)
	if method := specialMethod(st, x, "__"+operatorNames[operator]+"__"); method != nil {
		return l.Invoke(st, c.Span, method, y)
	}
	if refused := refuseArithmetic(site(c), operator, x, y); refused != nil {
		return refused
	}
	a, aIsKnown := integerOf(x)
	b, bIsKnown := integerOf(y)
	switch o := l.View(st, x); {
	case aIsKnown && bIsKnown:
		if n, ok := calculateIntegers(operator, a, b); ok {
			return l.Computed(c, keepingFloat(float64(n), x, y))
		}
	case operator == "|" && (o != nil && o.Kind == eval.Dict || objectOf(st, y, eval.Dict) != nil):
		joined := l.NewDict(st)
		l.Extend(st, joined, x)
		l.Extend(st, joined, y)
		return c.Return(joined)
	case setOperators[operator] && o != nil && o.Kind == eval.List:
		return c.Return(combineSets(site(c), operator, x, y))
	case operator == "|" && isClass(x) && isClass(y):
		return c.Return(l.NewList(st, x, y)) // a union of types, for isinstance
	}
	return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c).Union(l.Uncomputed(st, c.Span, "an operator", x, y)), Traits: eval.NotNull}))
}

func calculateIntegers(operator string, a, b int) (n int, ok bool) {
	const largest = 1 << 53
	switch operator {
	case "|":
		return a | b, true
	case "&":
		return a & b, true
	case "^":
		return a ^ b, true
	case "~":
		return ^b, true
	}
	x, y := float64(a), float64(b)
	result, isKnown := map[string]float64{"//": x / y, "**": math.Pow(x, y), "<<": x * math.Exp2(y), ">>": x / math.Exp2(y)}[operator]
	return int(math.Floor(result)), isKnown && math.Abs(result) < largest && (b >= 0 || operator == "//")
}

// extendInPlace is += and its like on a list, a set or a dict.
func extendInPlace(l *stdlib.Library, c *eval.Call) eval.Results {
	operator, _ := eval.TextOf(c.Arg(0))
	if l.View(c.State, c.Arg(1)) == nil {
		return c.Return(eval.Null)
	}
	return l.Cases(c.State, c.Arg(1), func(st *eval.State, x eval.Value) eval.Results {
		call := c.On(st)
		call.Self, call.Args = x, c.Args[2:]
		switch method := specialMethod(st, x, "__i"+operatorNames[operator]+"__"); {
		case method != nil:
			return l.Invoke(st, c.Span, method, c.Args[2])
		case isSet(st, x) && setOperators[operator]:
			return changeSet(operator)(l, call).Giving(x)
		case operator == "+" && objectOf(st, x, eval.List) != nil && !isTuple(st, x):
			return extendList(l, call).Giving(x)
		case operator == "|" && objectOf(st, x, eval.Dict) != nil:
			return updateDict(l, call).Giving(x)
		}
		return st.Gives(eval.Null)
	})
}
