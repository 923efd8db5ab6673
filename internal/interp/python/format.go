package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

func toText(l *stdlib.Library, c *eval.Call) eval.Results {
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
		options, _ := findMember(st, ancestorsOf(st, class), name)
		isHidden := hasPath(st, options, fieldPath) && st.Field(options, "repr") != nil && !st.MayBeTruthy(st.Field(options, "repr"))
		return slices.Contains(fieldNames(st, class), name) && !isHidden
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
	if eval.IsText(c.Arg(0)) && strings.TrimRight(format, "dfx,") != format {
		return crash(site(c), "ValueError", "a string is formatted as a number")
	}
	return textOf(site(c), c.Arg(0)).Then(func(st *eval.State, v eval.Value) eval.Results {
		return st.Gives(formatted(site(c.On(st)), v, conversion, format))
	})
}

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
	if !isKnown || parts == nil {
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

// formatMap is str.format_map.
func formatMap(l *stdlib.Library, c *eval.Call) eval.Results {
	if text, isKnown := eval.TextOf(c.Self); isKnown && isMappingObject(c.State, c.Arg(0)) {
		return withNamedItems(l, c, 0, bracePart.FindAllStringSubmatch(text, -1), braceFormat)
	}
	return braceFormat(l, c)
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
	return c.Return(l.Printf(c.State, format, args))
}

// bracePart matches an escaped brace, or a field: its name, what is read from it, its conversion and its format.
var bracePart = lazy.NewRegexp(`\{\{|\}\}|\{(\w*)([^!:{}]*)(?:!(\w))?(?::([^{}]*))?\}`)

// braceFormat is str.format and str.format_map.
func braceFormat(l *stdlib.Library, c *eval.Call) eval.Results {
	unknown := l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.IsString | eval.Truthy})
	text, isKnown := eval.TextOf(c.Self)
	if !isKnown || strings.ContainsAny(bracePart.ReplaceAllString(text, ""), "{}") {
		return c.Return(unknown)
	}
	literals := bracePart.Split(text, -1)
	parts, next := []eval.Value{eval.String(literals[0]).With(l.OriginsOf(c.State, c.Self))}, 0
	for i, field := range bracePart.FindAllStringSubmatch(text, -1) {
		position, err := strconv.Atoi(field[1])
		var v eval.Value
		switch {
		case field[0] == "{{" || field[0] == "}}":
			v = eval.String(field[0][:1])
		case c.Callee.Member == "format_map":
			v = c.State.Field(c.Arg(0), field[1])
		case field[1] == "":
			v, next = c.Arg(next), next+1
		case err == nil:
			v = c.Arg(position)
		default:
			v = c.Keyword(field[1])
		}
		switch {
		case v == nil && c.Callee.Member == "format":
			class := "KeyError"
			if isPositional := field[1] == "" || err == nil; isPositional {
				class = "IndexError"
			}
			return crash(site(c), class, "format is given no value for "+field[0])
		case v == nil:
			return c.Return(unknown)
		case field[2] != "":
			v = l.Data(l.OriginsOf(c.State, v))
		}
		parts = append(parts, formatted(site(c), v, field[3], field[4]), eval.String(literals[i+1]))
	}
	return c.Return(l.Concat(c.State, parts...))
}

func dumpJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.Keyword("default", "cls") == nil && Unencodable(l.Machine, c.State, c.Arg(0, "obj")) != "" {
		return NotSerializable(c, c.Arg(0, "obj"))
	}
	if convert := c.Keyword("default"); !eval.IsNothing(convert) && objectOf(c.State, c.Arg(0), eval.Instance) != nil && !isNamedTuple(c.State, c.Arg(0)) {
		return l.Invoke(c.State, c.Span, convert, c.Arg(0)).Then(func(st *eval.State, v eval.Value) eval.Results { return encodeJSON(l, c.On(st), v) })
	}
	return encodeJSON(l, c, c.Arg(0, "obj"))
}

// loadJSON is json.loads, whose object_hook is given each object, the inner ones first.
func loadJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	hook := c.Keyword("object_hook")
	if eval.IsNothing(hook) || len(c.Arguments()) != 2 {
		return stdlib.DecodeJSON(l, c)
	}
	document := l.Decoded(c.State, c.Arg(0))
	var convert func(st *eval.State, v eval.Value) eval.Results
	convert = func(st *eval.State, v eval.Value) eval.Results {
		o := st.Object(v)
		if o == nil {
			return st.Gives(v)
		}
		results := st.Gives(nil)
		for _, member := range l.Members(st, v) {
			if st.Object(member.Value) != nil {
				results = results.Then(func(st *eval.State, _ eval.Value) eval.Results { return convert(st, member.Value) }).
					Then(func(st *eval.State, converted eval.Value) eval.Results {
						return l.SetMember(st, v, member.Key, converted)
					})
			}
		}
		if o.Kind != eval.Dict {
			return results.Giving(v)
		}
		return results.Then(func(st *eval.State, _ eval.Value) eval.Results { return l.Invoke(st, c.Span, hook, v) })
	}
	return convert(c.State, document)
}

func encodeJSON(l *stdlib.Library, c *eval.Call, v eval.Value) eval.Results {
	document := l.Snapshot(c.State, l.OrNothing(v))
	for _, inner := range l.Reach(c.State, document).Objects {
		if spelled := withTextKeys(l.Machine, c.State, inner); spelled != inner {
			c.State.Store(inner, spelled)
		}
	}
	return c.Return(l.Encoded(c.State, document))
}
