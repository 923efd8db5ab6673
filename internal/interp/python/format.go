package python

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

func toText(l *stdlib.Library, c *eval.Call) eval.Results {
	if e, ok := c.Arg(0).(*eval.Exception); ok && e.Message != "" {
		return c.Return(eval.String(e.Message).With(l.Inputs(c)))
	}
	if s, isScalar := c.Arg(0).(*eval.Scalar); isScalar && isBytes(l.Machine, s) {
		if len(c.Arguments()) == 1 {
			return stdlib.PureText(l, c) // as in b'text'
		}
		return c.Return(recoded(l, s, false))
	}
	if shown := shownMember(site(c), c.Arg(0)); shown != nil {
		return shown
	} else if classOf(c.State, c.Arg(0)) == nil {
		return stdlib.ToText(l, c)
	}
	return textOf(site(c), c.Arg(0)).Then(func(st *eval.State, v eval.Value) eval.Results { return st.Gives(l.Concat(st, v)) })
}

// textOf gives what an instance shows of itself, and any other value as it is.
func textOf(at eval.Site, v eval.Value) eval.Results {
	st, class := at.State, classOf(at.State, v)
	if method := specialMethod(st, v, "__str__", "__repr__"); method != nil {
		return at.Invoke(st, at.Span, method)
	}
	if args := exactList(st, st.Field(v, "args")); class != nil && args != nil && len(args.Items) == 1 {
		return at.Gives(args.Items[0])
	}
	if class != nil && isEnum(class) {
		return at.Gives(at.Concat(st, eval.String(class.Def.Name+"."), st.Field(v, "name")))
	}
	return at.Gives(v)
}

// ShowsAttribute reports whether printing an object is known to print one of its attributes.
func ShowsAttribute(st *eval.State, v eval.Value, name string) bool {
	class := classOf(st, v)
	switch {
	case class == nil || objectOf(st, v, eval.Instance) == nil:
		return true
	case specialMethod(st, v, "__str__", "__repr__") != nil:
		return false
	case slices.ContainsFunc(ancestorsOf(st, class), isPydanticBase):
		return !strings.HasPrefix(name, "_")
	case isRecord(st, v):
		options, _ := declarationOf(st, class, name)
		return slices.Contains(fieldNames(st, class), name) && !isOff(st, options, "repr")
	}
	return name == "args" // of an exception
}

// OwnText returns what an object's own __str__ or __repr__ can give. It is nil if there is no such method.
func OwnText(at eval.Site, v eval.Value) (texts []eval.Value) {
	if classOf(at.State, v) == nil {
		return nil
	}
	if method := specialMethod(at.State, v, "__str__", "__repr__"); method != nil {
		for _, r := range at.Invoke(at.State.Fork(), at.Span, method) {
			if r.Exit == eval.Normal {
				texts = append(texts, r.State.Alternatives(r.Value)...)
			}
		}
	}
	return texts
}

func isPydanticBase(ancestor eval.Value) bool {
	class, isClass := ancestor.(*eval.Class)
	return isClass && class.Def.Name == "BaseModel"
}

func formatField(l *stdlib.Library, c *eval.Call) eval.Results {
	conversion, _ := eval.TextOf(c.Arg(1))
	format, _ := eval.TextOf(c.Arg(2))
	if l.Version.Major == 3 && l.Version.Minor >= 11 && format == "" {
		if shown := shownMember(site(c), c.Arg(0)); shown != nil {
			return shown
		}
	}
	if eval.IsText(c.Arg(0)) && isNumberFormat(format) {
		return crash(site(c), "ValueError", "a string is formatted as a number")
	}
	return textOf(site(c), c.Arg(0)).Then(func(st *eval.State, v eval.Value) eval.Results {
		return st.Gives(formatted(site(c.On(st)), v, conversion, format))
	})
}

func isNumberFormat(format string) bool { return strings.TrimRight(format, "dfx,") != format }

var formatPattern = lazy.NewRegexp(`^(?:(.)?([<>^]))?(0)?(\d{1,3})?(?:\.(\d))?([sdfx])?$`)

// formatted applies a conversion, such as r, and a format. Only the common ones give a known result.
func formatted(at eval.Site, v eval.Value, conversion, format string) eval.Value {
	if format == "" && (conversion == "" || conversion == "s") {
		return v
	}
	s, isKnown := at.State.Resolve(v).(*eval.Scalar)
	parts := formatPattern.FindStringSubmatch(format)
	unknown := at.Unknown(eval.Unknown{From: at.OriginsOfText(at.State, v), Traits: eval.IsString})
	if strings.Contains(format, ".") { // only the start of a string is kept
		unknown.From = at.Without(unknown.From, at.Parts.Kinds)
	}
	if !isKnown || parts == nil || s.Kind == eval.BoolKind && conversion == "" {
		return unknown
	}
	fill, align, zero, precision, kind := parts[1], parts[2], parts[3], parts[5], parts[6]
	width, _ := strconv.Atoi(parts[4])
	text := at.Semantics.Show(s)
	switch digits, _ := strconv.Atoi(cmp.Or(precision, "6")); {
	case s.Number < 0 && zero != "", precision != "" && kind != "f", conversion != "" && strings.ContainsAny(text, "'\\\n\r\t"):
		return unknown
	case s.Kind == eval.StringKind && (conversion == "r" || conversion == "a"):
		text = "'" + text + "'"
	case s.Kind == eval.NumberKind && kind == "f":
		text = strconv.FormatFloat(s.Number, 'f', digits, 64)
	case s.Kind == eval.NumberKind && kind == "x":
		text = strconv.FormatInt(int64(s.Number), 16)
	}
	if s.Kind == eval.NumberKind {
		align = cmp.Or(align, ">")
	}
	return eval.String(pad(text, cmp.Or(fill, zero, " "), cmp.Or(align, "<"), width)).With(s.From)
}

var namedVerb = lazy.NewRegexp(`%\((\w+)\)`)

// withNamedItems reads the named items of a mapping as [] does, and calls a function with a dict of them as its argument at a position.
func withNamedItems(l *stdlib.Library, c *eval.Call, position int, matches [][]string, then stdlib.Behaviour) eval.Results {
	mapping, items := c.Arg(position), l.NewDict(c.State)
	results := c.Return(nil)
	for _, match := range matches {
		if match[1] == "" {
			continue
		}
		key := eval.String(match[1])
		results = results.Then(func(st *eval.State, _ eval.Value) eval.Results { return semantics{}.Item(site(c.On(st)), mapping, key) }).
			Then(func(st *eval.State, v eval.Value) eval.Results { return l.SetMember(st, items, key, v) })
	}
	return results.Then(func(st *eval.State, _ eval.Value) eval.Results {
		next := c.On(st)
		next.Args = append(slices.Clone(c.Args[:position]), items)
		return then(l, next)
	})
}

// percentFormat is the % operator.
func percentFormat(l *stdlib.Library, c *eval.Call) eval.Results {
	text, _ := eval.TextOf(c.Arg(0))
	if named := namedVerb.FindAllStringSubmatch(strings.ReplaceAll(text, "%%", ""), -1); named != nil && isMappingObject(c.State, c.Arg(1)) {
		return withNamedItems(l, c, 1, named, fillVerbs)
	}
	return fillVerbs(l, c)
}

func isMappingObject(st *eval.State, v eval.Value) bool {
	return objectOf(st, v, eval.Dict) != nil || specialMethod(st, v, "__getitem__") != nil
}

func fillVerbs(l *stdlib.Library, c *eval.Call) eval.Results {
	format, args := c.Arg(0), c.Args[1:]
	if tuple := exactList(c.State, c.Arg(1)); tuple != nil {
		args = tuple.Items
	}
	// Any other value may be a tuple, a list or a mapping, which are taken differently.
	isCounted := isTuple(c.State, c.Arg(1)) && exactList(c.State, c.Arg(1)) != nil || c.State.Object(c.Arg(1)) == nil && kindOf(c.State, c.Arg(1)) != ""
	if text, isKnown := eval.TextOf(format); isKnown && isCounted {
		if why := whyNotFormatted(c.State, text, args); why != "" {
			return crash(site(c), "TypeError", why)
		}
	}
	if s, isKnown := format.(*eval.Scalar); isKnown && objectOf(c.State, c.Arg(1), eval.Dict) != nil && namedVerb.MatchString(s.Text) {
		args = nil
		for _, verb := range namedVerb.FindAllStringSubmatch(s.Text, -1) {
			args = append(args, l.OrElse(c.State, c.State.Field(c.Arg(1), verb[1]), l.Data(l.Inputs(c))))
		}
		format = eval.String(namedVerb.ReplaceAllString(s.Text, "%")).With(s.From)
	}
	return c.Return(l.Printf(c.State, format, truncatedFor(format, args)))
}

// truncatedFor returns the values of the % operator, with an integer for each float or boolean that %d is given.
func truncatedFor(format eval.Value, values []eval.Value) []eval.Value {
	text, _ := eval.TextOf(format)
	values = slices.Clone(values)
	for i, verb := range percentVerb.FindAllStringSubmatch(strings.ReplaceAll(text, "%%", ""), len(values)) {
		if s, isScalar := values[i].(*eval.Scalar); isScalar && verb[1] == "d" && (s.Kind == eval.BoolKind || isFloat(s)) {
			values[i] = eval.Number(math.Trunc(s.Number)).With(s.From)
		}
	}
	return values
}
