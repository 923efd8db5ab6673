package golang

import (
	"cmp"
	"encoding/base64"
	"go/token"
	"math"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// concreteFunctions are run for real when all their arguments are known, so that a test of the result does not fork the path.
func concreteFunctions() stdlib.Table {
	table := stdlib.Table{}
	for name, function := range map[string]any{
		"strings.Cut": strings.Cut, "strings.CutPrefix": strings.CutPrefix, "strings.CutSuffix": strings.CutSuffix,
		"strings.Count": strings.Count, "strings.Compare": strings.Compare, "strings.ContainsAny": strings.ContainsAny,
		"strings.ContainsRune": strings.ContainsRune, "strings.Fields": strings.Fields, "strings.SplitN": strings.SplitN,
		"strings.IndexAny": strings.IndexAny, "strings.IndexByte": strings.IndexByte, "strings.LastIndex": strings.LastIndex,
		"strings.TrimLeft": strings.TrimLeft, "strings.TrimRight": strings.TrimRight, "bytes.Trim": strings.Trim,
		"strconv.ParseBool": strconv.ParseBool, "strconv.ParseInt": strconv.ParseInt, "strconv.ParseUint": strconv.ParseUint,
		"strconv.ParseFloat": strconv.ParseFloat, "strconv.FormatInt": formatInt, "strconv.Quote": strconv.Quote, "strconv.Unquote": strconv.Unquote,
		"time.ParseDuration": time.ParseDuration, "unicode/utf8.RuneCountInString": utf8.RuneCountInString,
		"path.Ext": path.Ext, "path/filepath.Ext": path.Ext, "net/url.PathEscape": url.PathEscape, "net/url.QueryEscape": url.QueryEscape,
		"math.Abs": math.Abs, "math.Ceil": math.Ceil, "math.Floor": math.Floor, "math.Pow": math.Pow, "math.Max": math.Max, "math.Min": math.Min,
		"regexp.MatchString":                       regexp.MatchString,
		"encoding/base64.StdEncoding.DecodeString": decodeBase64,
	} {
		table[name] = concrete(function)
	}
	for op, function := range map[token.Token]func(a, b int64) int64{
		token.AND: func(a, b int64) int64 { return a & b }, token.AND_NOT: func(a, b int64) int64 { return a &^ b },
		token.OR: func(a, b int64) int64 { return a | b }, token.XOR: func(a, b int64) int64 { return a ^ b },
		token.SHL: func(a, b int64) int64 { return a << max(b, 0) }, token.SHR: func(a, b int64) int64 { return a >> max(b, 0) },
		token.QUO: func(a, b int64) int64 { return a / cmp.Or(b, 1) },
	} {
		table[string(integerOperator(op))] = concrete(function)
	}
	table["regexp.Regexp.MatchString"] = func(l *stdlib.Library, c *eval.Call) eval.Results {
		c.Args = []eval.Value{l.OrNothing(c.State.Field(c.Self, patternField)), l.OrNothing(c.Arg(0))}
		return concrete(func(pattern, text string) bool { matches, _ := regexp.MatchString(pattern, text); return matches })(l, c)
	}
	table["regexp.MustCompile"] = func(l *stdlib.Library, c *eval.Call) eval.Results {
		return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: "regexp.Regexp", Fields: []eval.Field{{Name: patternField, Value: l.OrNothing(c.Arg(0))}}}))
	}
	return table
}

// integerOperator names an operator that is only computed for known integers.
func integerOperator(op token.Token) ir.Intrinsic { return ir.Intrinsic("%" + op.String()) }

const patternField = "%pattern"

// formatInt is strconv.FormatInt without its panic.
func formatInt(n int64, base int) string { return strconv.FormatInt(n, min(max(base, 2), 36)) }

func decodeBase64(text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	return string(decoded), err
}

// concrete returns the behaviour of a function of strings and numbers.
func concrete(function any) stdlib.Behaviour {
	f := reflect.ValueOf(function)
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		if len(c.Args) != f.Type().NumIn() {
			return stdlib.Pure(l, c)
		}
		if i := slices.IndexFunc(c.Args, func(v eval.Value) bool { _, ok := c.State.Resolve(v).(*eval.OneOf); return ok }); i >= 0 {
			return l.Cases(c.State, c.Args[i], func(st *eval.State, v eval.Value) eval.Results {
				call := c.On(st)
				call.Args = slices.Clone(c.Args)
				call.Args[i] = l.OrNothing(v)
				return concrete(function)(l, call)
			})
		}
		args := make([]reflect.Value, len(c.Args))
		for i := range args {
			s, isKnown := c.Arg(i).(*eval.Scalar)
			wanted := f.Type().In(i)
			switch {
			case !isKnown || !s.IsNull() && (s.Kind == eval.StringKind) != (wanted.Kind() == reflect.String):
				return stdlib.Pure(l, c)
			case wanted.Kind() == reflect.String:
				args[i] = reflect.ValueOf(s.Text)
			default:
				args[i] = reflect.ValueOf(s.Number).Convert(wanted)
			}
			l.Spend(len(s.Text) / 16)
			l.NoteUse(c.State, s, eval.ReadAsText, c.Span)
		}
		var results []eval.Value
		for _, result := range f.Call(args) {
			results = append(results, valueOf(l, c.State, result, l.Inputs(c)))
		}
		if len(results) == 1 {
			return c.Return(results[0])
		}
		return c.Return(l.NewList(c.State, results...))
	}
}

func valueOf(l *stdlib.Library, st *eval.State, v reflect.Value, from eval.Origins) eval.Value {
	switch v.Kind() {
	case reflect.String:
		return eval.String(v.String()).With(from)
	case reflect.Bool:
		return eval.Bool(v.Bool()).With(from)
	case reflect.Slice:
		items := make([]eval.Value, v.Len())
		for i := range items {
			items[i] = valueOf(l, st, v.Index(i), from)
		}
		return l.NewList(st, items...)
	case reflect.Interface:
		if v.IsNil() {
			return eval.Null
		}
		return &eval.Exception{} // it starts no error path, as programs often try a text and take a default
	default:
		return eval.Number(v.Convert(reflect.TypeFor[float64]()).Float()).With(from)
	}
}
