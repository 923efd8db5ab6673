package js

import (
	"regexp"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

// A regular expression is run by Go's engine. One that its syntax does not cover gives unknown results.

const regExpPath = "RegExp()"

// regExp is the payload of a regular expression.
type regExp struct {
	pattern eval.Value
	flags   string
}

func (r regExp) Contents() eval.Value { return r.pattern }

func regExpFunctions() stdlib.Table {
	return stdlib.Table{
		"RegExp": newRegExp,
		regExpPath + ".test": stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
			return firstMatchIn(l, c, c.Self, c.Arg(0)).Then(func(st *eval.State, match eval.Value) eval.Results {
				if u, isUnknown := match.(*eval.Unknown); isUnknown {
					r, _ := eval.PayloadOf[regExp](c.Self)
					if pattern, isKnown := eval.TextOf(r.pattern); isKnown && !isGlobal(c.Self) && l.Widening(u.From) == nil {
						match = l.UnknownTest(st, c.Arg(0), "matches/"+r.flags, eval.String(pattern))
					}
					return st.Gives(match)
				}
				return st.Gives(eval.Bool(!eval.IsNothing(match)).With(l.Inputs(c)))
			})
		}),
		regExpPath + ".exec": stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
			if isGlobal(c.Self) { // each call goes on where the last one stopped
				return stdlib.Pure(l, c)
			}
			return firstMatchIn(l, c, c.Self, c.Arg(0))
		}),
	}
}

func newRegExp(l *stdlib.Library, c *eval.Call) eval.Results {
	flags, isKnown := eval.TextOf(stdlib.FirstOf(c.Arg(1), eval.String("")))
	expression := regExp{c.Arg(0), flags}
	if !isKnown {
		expression.pattern = l.Data(l.Inputs(c))
	}
	return c.Return(l.Unknown(eval.Unknown{Path: regExpPath, Traits: eval.Truthy, From: l.Inputs(c), Payload: expression}))
}

func isGlobal(v eval.Value) bool {
	r, _ := eval.PayloadOf[regExp](v)
	return strings.Contains(r.flags, "g")
}

// compiled returns a regular expression whose pattern is known, or nil.
func compiled(l *stdlib.Library, v eval.Value) *regexp.Regexp {
	r, _ := eval.PayloadOf[regExp](v)
	pattern, isKnown := eval.TextOf(r.pattern)
	if !isKnown || strings.Contains(r.flags, "y") {
		return nil
	}
	for _, flag := range r.flags {
		if strings.ContainsRune("ims", flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	l.Spend(len(pattern))
	expression, _ := regexp.Compile(pattern)
	return expression
}

// firstMatchIn gives the array of a match, or null.
func firstMatchIn(l *stdlib.Library, c *eval.Call, expression, subject eval.Value) eval.Results {
	st := c.State
	l.NoteUse(st, subject, eval.ReadAsText, c.Span)
	text, isKnown := eval.TextOf(subject)
	pattern, from := compiled(l, expression), l.OriginsOf(st, expression, subject)
	r, _ := eval.PayloadOf[regExp](expression)
	if _, isLiteral := eval.TextOf(r.pattern); isKnown && isLiteral && pattern == nil {
		return c.Return(l.Widened(from, c.Span, "this regular expression is not computed"))
	} else if !isKnown || pattern == nil {
		return c.Return(l.Data(from))
	}
	l.Spend(len(text) / 16)
	bounds := pattern.FindStringSubmatchIndex(text)
	if bounds == nil {
		return c.Return(eval.Null.With(l.Without(from, eval.Supplied)))
	}
	items, named := groupsOf(text, bounds, from), []eval.Field(nil)
	for i, name := range pattern.SubexpNames() {
		if name != "" {
			named = append(named, eval.Field{Name: name, Value: items[i]})
		}
	}
	// These members are not among its items, so they are inherited.
	members := l.NewDict(st, eval.Field{Name: "groups", Value: l.NewDict(st, named...)},
		eval.Field{Name: "index", Value: eval.Number(float64(bounds[0]))}, eval.Field{Name: "input", Value: subject})
	return c.Return(l.New(st, eval.Object{Kind: eval.List, Items: items, Class: members}))
}

func groupsOf(text string, bounds []int, from eval.Origins) []eval.Value {
	groups := make([]eval.Value, len(bounds)/2)
	for i := range groups {
		if groups[i] = eval.Undefined; bounds[2*i] >= 0 {
			groups[i] = eval.String(text[bounds[2*i]:bounds[2*i+1]]).With(from)
		}
	}
	return groups
}

func matchText(l *stdlib.Library, c *eval.Call) eval.Results {
	expression := c.Arg(0)
	if eval.IsText(expression) {
		expression = l.Unknown(eval.Unknown{From: l.OriginsOf(c.State, expression), Payload: regExp{pattern: expression}})
	}
	return firstMatchIn(l, c, expression, c.Self).Then(func(st *eval.State, match eval.Value) eval.Results {
		if st.Object(match) != nil && isGlobal(expression) {
			text, _ := eval.TextOf(c.Self)
			match = l.NewList(st, textValues(compiled(l, expression).FindAllString(text, -1), l.Inputs(c))...)
		}
		return st.Gives(match)
	})
}

// groupReference matches $1 and $& in a replacement.
var groupReference = lazy.NewRegexp(`\$[1-9&$]`)

// refersOnlyToGroups reports whether each $ in a replacement is part of a groupReference to something that the pattern has.
func refersOnlyToGroups(replacement string, pattern *regexp.Regexp) bool {
	return !strings.Contains(groupReference.ReplaceAllStringFunc(replacement, func(reference string) string {
		if group := int(reference[1]) - '0'; group > pattern.NumSubexp() {
			return reference
		}
		return ""
	}), "$")
}

func replaceText(l *stdlib.Library, c *eval.Call) eval.Results {
	count := 1
	if c.Callee.Member == "replaceAll" || isGlobal(c.Arg(0)) {
		count = -1
	}
	text, isKnown := eval.TextOf(c.Self)
	pattern := compiled(l, c.Arg(0))
	if isKnown && pattern != nil && eval.IsFunction(c.Arg(1)) && len(text) <= maxMade {
		return replaceByFunction(l, c, text, pattern.FindAllStringSubmatchIndex(text, count))
	}
	replacement, isText := eval.TextOf(c.Arg(1))
	if strings.Contains(replacement, "$") && (pattern == nil || !refersOnlyToGroups(replacement, pattern)) {
		return stdlib.PureText(l, c)
	}
	if !isKnown || pattern == nil || !isText || len(text)*len(replacement) > maxMade*maxMade {
		return stdlib.ReplaceText(count)(l, c)
	}
	l.NoteUse(c.State, c.Self, eval.ReadAsText, c.Span)
	l.Spend(len(text) / 16)
	template := groupReference.ReplaceAllStringFunc(replacement, func(reference string) string {
		if reference == "$$" {
			return reference
		}
		return "${" + strings.ReplaceAll(reference[1:], "&", "0") + "}"
	})
	var replaced []byte
	end := 0
	for _, bounds := range pattern.FindAllStringSubmatchIndex(text, count) {
		replaced, end = pattern.ExpandString(append(replaced, text[end:bounds[0]]...), template, text, bounds), bounds[1]
		if len(replaced) > maxMade*maxMade {
			return stdlib.PureText(l, c)
		}
	}
	return l.Computed(c, eval.String(string(replaced)+text[end:]))
}

// replaceByFunction puts what a function makes of each match in its place.
func replaceByFunction(l *stdlib.Library, c *eval.Call, text string, matches [][]int) eval.Results {
	l.NoteUse(c.State, c.Self, eval.ReadAsText, c.Span)
	from, end := l.OriginsOf(c.State, c.Self), 0
	results := c.Return(eval.String("").With(from))
	for _, bounds := range matches {
		between := eval.String(text[end:bounds[0]])
		args := append(groupsOf(text, bounds, from), eval.Number(float64(len(unitsOf(text[:bounds[0]])))), c.Self, l.Data(from))
		results = results.Then(func(st *eval.State, before eval.Value) eval.Results {
			return l.Invoke(st, c.Span, c.Arg(1), args...).Then(func(st *eval.State, v eval.Value) eval.Results {
				return st.Gives(l.Concat(st, before, between, v))
			})
		})
		end = bounds[1]
	}
	return results.Then(func(st *eval.State, before eval.Value) eval.Results {
		return st.Gives(l.Concat(st, before, eval.String(text[end:])))
	})
}
