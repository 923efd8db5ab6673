package python

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func numberFunctions() stdlib.Table {
	return stdlib.Table{
		"int": stdlib.SplitFirstArg(toInt), "float": stdlib.SplitFirstArg(toFloat), "bool": stdlib.ToBool,
		"abs": onNumber(math.Abs), "round": onNumber(math.RoundToEven), "math.floor": onNumber(math.Floor), "math.ceil": onNumber(math.Ceil),
	}
}

// float returns a number that is shown as a float. A whole one has its text, but for 0, since text is true.
func float(n float64) *eval.Scalar {
	s := eval.Number(n)
	if n != 0 && n == math.Trunc(n) {
		s.Text = strconv.FormatFloat(n, 'f', 1, 64)
	}
	return s
}

func isFloat(v eval.Value) bool {
	s, ok := v.(*eval.Scalar)
	return ok && s.Kind == eval.NumberKind && (s.Text != "" || s.Number != math.Trunc(s.Number))
}

func onNumber(f func(float64) float64) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		if n, isKnown := eval.NumberOf(c.Arg(0)); isKnown && len(c.Arguments()) == 1 {
			return l.Computed(c, eval.Number(f(n)))
		}
		return stdlib.Pure(l, c)
	}
}

func toFloat(l *stdlib.Library, c *eval.Call) eval.Results {
	if s, isScalar := c.Arg(0).(*eval.Scalar); isScalar && !s.IsNull() {
		l.NoteUse(c.State, s, eval.ReadAsText, c.Span)
		if n, ok := s.AsNumber(); ok && !math.IsInf(n, 0) && !math.IsNaN(n) {
			return l.Computed(c, float(n))
		} else if _, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(s.Text), "_", ""), 64); !ok && errors.Is(err, strconv.ErrSyntax) {
			return crash(site(c), "ValueError", "float is given "+strconv.Quote(s.Text))
		}
	}
	return stdlib.Pure(l, c)
}

func toInt(l *stdlib.Library, c *eval.Call) eval.Results {
	s, isScalar := c.Arg(0).(*eval.Scalar)
	switch {
	case !isScalar:
	case len(c.Arguments()) > 1:
		return stdlib.Pure(l, c)
	case s.IsNull():
		// This fails as reading from None does, which names the input that is missing.
		return l.Attr(c.State, s, "a number", c.Span)
	case s.Kind != eval.StringKind:
		return l.Computed(c, eval.Number(math.Trunc(s.Number)))
	case s.Text == "" || strings.ContainsFunc(s.Text, func(r rune) bool { return r < 0x80 && !strings.ContainsRune("0123456789+-_ \t\r\n", r) }):
		return crash(site(c), "ValueError", "int is given "+strconv.Quote(s.Text))
	}
	return stdlib.ToNumber(l, c)
}

// maxRepeated bounds the length of a string or list that * makes.
const maxRepeated = 1 << 14

var operatorMethods = map[ir.Op]string{ir.Add: "__add__", ir.Subtract: "__sub__", ir.Multiply: "__mul__", ir.Divide: "__truediv__", ir.Modulo: "__mod__"}

func (semantics) Operate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	st := at.State
	if method := specialMethod(st, x, operatorMethods[op]); method != nil {
		return at.Invoke(st, at.Span, method, y)
	}
	list := objectOf(st, x, eval.List)
	switch {
	case op == ir.Add && whyNotAdded(st, x, y) != "":
		return crash(at, "TypeError", whyNotAdded(st, x, y))
	case op == ir.Modulo && eval.IsText(x):
		return at.Invoke(st, at.Span, at.LibraryValue(string(opFormat)), x, y)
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
	a, aIsKnown := integerOf(x)
	b, bIsKnown := integerOf(y)
	switch o := l.View(st, x); {
	case aIsKnown && bIsKnown:
		if n, ok := calculateIntegers(operator, a, b); ok {
			return l.Computed(c, integer(n))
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
	return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.NotNull}))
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
