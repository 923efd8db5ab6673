package golang

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

var verbPattern = lazy.NewRegexp(`%[-+# .0-9]*[a-zA-Z%]`)

// verbsOf returns the letter of the verb for each operand of a format.
func verbsOf(format string) (verbs []byte) {
	for _, verb := range verbPattern.FindAllString(format, -1) {
		if verb != "%%" {
			verbs = append(verbs, verb[len(verb)-1])
		}
	}
	return verbs
}

// PrintsItself reports whether a type has a method that fmt or slog prints in place of its value.
func PrintsItself(t *ir.Type) bool {
	return t != nil && slices.ContainsFunc([]string{"String", "Error", "Format", "LogValue"}, func(name string) bool { return t.Methods[name] != nil })
}

// showOperands calls next with the arguments from a position on, each as its Error or String method gives it.
func showOperands(l *stdlib.Library, c *eval.Call, position int, usesMethod func(position int) bool, next stdlib.Behaviour) eval.Results {
	for i := position; i < len(c.Args); i++ {
		hasMethod := func(v eval.Value) bool {
			_, method := ownMethod(c.State, dynamicType(c.State, v), v, "Error", "String")
			return method != nil
		}
		if !usesMethod(i) || !slices.ContainsFunc(c.State.Alternatives(c.Args[i]), hasMethod) {
			continue
		}
		return l.Cases(c.State, c.Args[i], func(st *eval.State, v eval.Value) eval.Results {
			if _, method := ownMethod(st, dynamicType(st, v), v, "Error", "String"); method != nil {
				return callMethod(l.Machine, st, c.Span, method, v)
			}
			return st.Gives(v)
		}).Then(func(st *eval.State, shown eval.Value) eval.Results {
			call := c.On(st)
			call.Args = slices.Clone(c.Args)
			call.Args[i] = shown
			return showOperands(l, call, i+1, usesMethod, next)
		})
	}
	return next(l, c)
}

func sprint(l *stdlib.Library, c *eval.Call) eval.Results {
	return showOperands(l, c, 0, func(int) bool { return true }, func(l *stdlib.Library, c *eval.Call) eval.Results {
		if len(c.Args) == 1 {
			return stdlib.SplitFirstArg(stdlib.ToText)(l, c)
		}
		var parts []eval.Value
		for i, operand := range c.Arguments() {
			if i > 0 && isNoText(c.Arg(i-1)) && isNoText(c.Arg(i)) {
				parts = append(parts, eval.String(" "))
			}
			parts = append(parts, operand)
		}
		return c.Return(l.Concat(c.State, parts...))
	})
}

func isNoText(v eval.Value) bool {
	s, isKnown := v.(*eval.Scalar)
	return isKnown && s.Kind != eval.StringKind && s.Kind != eval.UndefinedKind
}

// withKnownVerbs prints the known operands whose verbs are more than %s, %d or %v, and leaves a %s for each.
func withKnownVerbs(st *eval.State, format *eval.Scalar, operands []eval.Value) (eval.Value, []eval.Value) {
	const longestVerb = 5 // which bounds the width
	operands, position := slices.Clone(operands), -1
	plain := verbPattern.ReplaceAllStringFunc(format.Text, func(verb string) string {
		if verb == "%%" {
			return verb
		}
		if position++; position >= len(operands) || len(verb) > longestVerb {
			return verb
		}
		s, isKnown := st.Resolve(operands[position]).(*eval.Scalar)
		if !isKnown {
			return verb
		}
		operand, fits := operandFor(s, verb)
		if !fits {
			return verb
		}
		operands[position] = eval.String(fmt.Sprintf(verb, operand)).With(s.From)
		return "%s"
	})
	return eval.String(plain).With(format.From), operands
}

// operandFor returns a scalar as the Go value that a verb suggests. A plain verb needs none, unless it changes the text.
func operandFor(s *eval.Scalar, verb string) (operand any, fits bool) {
	letter, isPlain := verb[len(verb)-1:], len(verb) == 2
	switch {
	case s.Kind == eval.NullKind:
		return nil, letter == "s"
	case s.Kind == eval.UndefinedKind:
		return 0, letter == "d"
	case s.Kind == eval.BoolKind:
		return s.IsTruthy(), letter == "t"
	case s.Kind == eval.StringKind:
		return s.Text, strings.ContainsAny(letter, "qxX") || letter == "s" && !isPlain && !stdlib.IsPartialVerb(verb)
	case letter == "f":
		return s.Number, true
	}
	return int64(s.Number), strings.ContainsAny(letter, "xXobc") || letter == "d" && !isPlain
}

func sprintf(l *stdlib.Library, c *eval.Call) eval.Results {
	if len(c.Args) == 0 {
		return stdlib.PureText(l, c)
	}
	format, _ := eval.TextOf(c.Arg(0))
	verbs := verbsOf(format)
	isText := func(position int) bool {
		return position <= len(verbs) && strings.IndexByte("svq", verbs[position-1]) >= 0
	}
	return showOperands(l, c, 1, isText, func(l *stdlib.Library, c *eval.Call) eval.Results {
		if _, isChoice := c.Arg(1).(*eval.OneOf); isChoice {
			l.NoteUse(c.State, c.Arg(1), eval.ReadAsText, c.Span) // the result does not keep its tags
		}
		if len(c.Args) == 2 && (format == "%v" || format == "%s") && eval.IsText(c.Args[1]) {
			return c.Return(c.Args[1])
		}
		plain, operands := c.Args[0], c.Arguments()[1:]
		if known, ok := c.Arg(0).(*eval.Scalar); ok && !strings.ContainsAny(format, "[*") {
			plain, operands = withKnownVerbs(c.State, known, operands)
		}
		text := l.Printf(c.State, plain, operands)
		if unknown, ok := text.(*eval.Unknown); ok && len(verbs) == len(c.Args)-1 {
			if document := formattedDocument(l, c.State, format, c.Args[1:]); document != nil {
				withDocument := *unknown
				withDocument.Payload = stdlib.JSONText{Document: document}
				text = l.Unknown(withDocument)
			}
		}
		return c.Return(text)
	})
}

// formattedDocument returns the JSON object that a format spells out, or nil.
func formattedDocument(l *stdlib.Library, st *eval.State, format string, operands []eval.Value) eval.Value {
	if !strings.HasPrefix(strings.TrimSpace(format), "{") {
		return nil
	}
	// Each verb becomes the position of its operand, between two marks.
	const mark = "\uE000"
	var sample strings.Builder
	var values []eval.Value
	end := 0
	for _, at := range verbPattern.FindAllStringIndex(format, -1) {
		sample.WriteString(format[end:at[0]])
		end = at[1]
		if format[end-1] == '%' {
			sample.WriteByte('%')
			continue
		}
		v, slot := operands[len(values)], mark+strconv.Itoa(len(values))+mark
		if isInString := strings.Count(strings.ReplaceAll(sample.String(), `\"`, ""), `"`)%2 == 1; !isInString {
			if slot = `"` + slot + `"`; format[end-1] != 'q' {
				v = l.Decoded(st, v)
			}
		} else if needsEscaping(l, st, v) {
			return nil
		}
		sample.WriteString(slot)
		values = append(values, v)
	}
	var parsed any
	if json.Unmarshal([]byte(sample.String()+format[end:]), &parsed) != nil {
		return nil
	}
	return filledIn(l, st, parsed, func(text string) eval.Value {
		var parts []eval.Value
		for i, part := range strings.Split(text, mark) {
			if position, err := strconv.Atoi(part); i%2 == 1 && err == nil && position >= 0 && position < len(values) {
				parts = append(parts, values[position])
			} else if part != "" {
				parts = append(parts, eval.String(part))
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return l.Concat(st, parts...)
	})
}

// needsEscaping reports whether a value can break the JSON string that it is put in, as the text of an error can.
func needsEscaping(l *stdlib.Library, st *eval.State, v eval.Value) bool {
	return l.OriginsOf(st, v).Has(eval.Failure) || slices.ContainsFunc(st.Alternatives(v), func(v eval.Value) bool {
		text, _ := eval.TextOf(v)
		return !isJSON(`"` + text + `"`)
	})
}

// filledIn converts parsed JSON, and leaves its strings to fill.
func filledIn(l *stdlib.Library, st *eval.State, parsed any, fill func(string) eval.Value) eval.Value {
	switch parsed := parsed.(type) {
	case string:
		return fill(parsed)
	case bool:
		return eval.Bool(parsed)
	case float64:
		return eval.Number(parsed)
	case []any:
		list := l.NewList(st)
		for _, item := range parsed {
			l.Append(st, list, filledIn(l, st, item, fill))
		}
		return list
	case map[string]any:
		dict := l.NewDict(st)
		for _, key := range slices.Sorted(maps.Keys(parsed)) {
			l.SetMember(st, dict, fill(key), filledIn(l, st, parsed[key], fill))
		}
		return dict
	}
	return eval.Null
}
