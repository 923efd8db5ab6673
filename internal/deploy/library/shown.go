package library

import (
	"go/token"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

// An object that is printed need not show all that it holds: it may have private fields, or a method that prints it.

// A rendering is a way to turn an object into text. The two differ only in JavaScript.
type rendering int

const (
	inspected   rendering = iota // as by console.log
	stringified                  // as by a template, which gives "[object Object]"
)

// shownIn returns the values other than objects that a text made of some values shows.
func (l *Library) shownIn(st *eval.State, how rendering, values ...eval.Value) []eval.Value {
	var shown []eval.Value
	seen := map[eval.Ref]bool{}
	for pending := slices.Clone(values); len(pending) > 0; pending = pending[1:] {
		for _, v := range st.Alternatives(pending[0]) {
			v = st.Deref(v)
			if ref, isObject := v.(eval.Ref); !isObject {
				shown = append(shown, v)
			} else if !seen[ref] {
				seen[ref] = true
				pending = append(pending, l.shownMembers(st, how, ref)...)
			}
		}
	}
	return shown
}

func (l *Library) shownMembers(st *eval.State, how rendering, ref eval.Ref) []eval.Value {
	o := st.Object(ref)
	isShown := func(string) bool { return true }
	switch language := l.Function.Language; {
	case language == aws.Python:
		isShown = func(name string) bool { return python.ShowsAttribute(st, ref, name) }
	case language == aws.Go && golang.PrintsItself(o.Type):
		return nil
	case language == aws.Go && o.Type != nil:
		isShown = func(name string) bool { // fmt cannot call the methods of an unexported field
			return !token.IsExported(name) || !slices.ContainsFunc(o.Type.Fields, func(f ir.Field) bool { return f.Name == name && golang.PrintsItself(f.Type) })
		}
	case language == aws.Go:
	case how == stringified && o.Kind != eval.List && o.Path == "":
		return []eval.Value{o.Get("message")}
	case o.Kind != eval.Dict:
		isShown = func(name string) bool { return !strings.HasPrefix(name, "#") }
	}
	members := append(slices.Clip(o.Items), o.Extra)
	for _, field := range o.Fields {
		if isShown(field.Name) {
			members = append(members, field.Value)
		}
	}
	return members
}

// contentShown returns the content of a text that is made of a value.
func (l *Library) contentShown(st *eval.State, how rendering, v eval.Value) eval.Origins {
	from := l.OriginsOf(st, v)
	if from.Has(origin.Content) {
		from = l.OriginsOf(st, l.shownIn(st, how, v)...)
	}
	return l.Only(from, origin.Content).Union(l.listingsHeldBy(st, v))
}

var formatVerb = lazy.NewRegexp(`%[-+#0-9.]*[a-zA-Z]`)

// shownArguments returns a call's arguments, less those of which its format shows only the type or the start.
func shownArguments(c *eval.Call) []eval.Value {
	args := c.Arguments()
	format, _ := eval.TextOf(c.Arg(0))
	verbs := formatVerb.FindAllString(strings.ReplaceAll(format, "%%", ""), -1)
	if len(verbs) == 0 || len(verbs) != len(c.Args)-1 {
		return args
	}
	args = slices.Clone(args)
	for i, verb := range verbs {
		if stdlib.IsPartialVerb(verb) {
			args[i+1] = nil
		}
	}
	return args
}
