package python

import (
	"regexp"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

// A regular expression is computed if it and its subject are known, and Go's syntax covers it.

const (
	patternPath = "re.Pattern"
	matchPath   = "re.Match"
)

// compiled is the payload of a pattern, and groups that of a match.
type (
	compiled struct{ expression, flags eval.Value }
	groups   struct {
		names  []string
		values []eval.Value
	}
)

func (p compiled) Contents() eval.Value { return p.expression }
func (groups) Contents() eval.Value     { return nil }

func regexpFunctions() stdlib.Table {
	table := stdlib.Table{
		"re.compile": func(l *stdlib.Library, c *eval.Call) eval.Results {
			payload := compiled{c.Arg(0, "pattern"), c.Arg(1, "flags")}
			return c.Return(l.Unknown(eval.Unknown{Path: patternPath, From: l.Inputs(c), Traits: eval.Truthy, Payload: payload}))
		},
		matchPath + ".group": matchedGroup,
	}
	for name, behaviour := range map[string]stdlib.Behaviour{
		"match": matchPattern("^(?:", ")"), "search": matchPattern("", ""), "fullmatch": matchPattern("^(?:", ")$"), "sub": substitute,
	} {
		table["re."+name], table[patternPath+"."+name] = behaviour, onPattern(behaviour)
	}
	return table
}

// onPattern turns a function of re into a method of a compiled pattern.
func onPattern(function stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		pattern, isCompiled := eval.PayloadOf[compiled](c.Self)
		if !isCompiled || c.Named != nil || len(c.Args) > 1 && c.Callee.Member != "sub" {
			return stdlib.Pure(l, c)
		}
		call := *c
		if call.Args = append([]eval.Value{l.OrNothing(pattern.expression)}, c.Args...); pattern.flags != nil {
			call.Named = []eval.Field{{Name: "flags", Value: pattern.flags}}
		}
		return function(l, &call)
	}
}

var inlineFlags = map[string]string{"re.I": "(?i)", "re.IGNORECASE": "(?i)", "re.S": "(?s)", "re.DOTALL": "(?s)"}

// compile returns nil if the expression or its flags are not known, or are beyond Go's.
func compile(l *stdlib.Library, pattern, flags eval.Value, prefix, suffix string) *regexp.Regexp {
	expression, isKnown := eval.TextOf(pattern)
	if !isKnown || flags != nil && inlineFlags[stdlib.PathOf(flags)] == "" {
		return nil
	}
	l.Spend(len(expression))
	re, _ := regexp.Compile(inlineFlags[stdlib.PathOf(flags)] + prefix + expression + suffix)
	return re
}

func matchPattern(prefix, suffix string) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		re := compile(l, c.Arg(0, "pattern"), c.Arg(2, "flags"), prefix, suffix)
		return l.Cases(c.State, c.Arg(1, "string"), func(st *eval.State, subject eval.Value) eval.Results {
			l.NoteUse(st, subject, eval.ReadAsText, c.Span)
			text, isKnown := eval.TextOf(subject)
			from := l.OriginsOf(st, subject)
			if re == nil || !isKnown || strings.HasSuffix(text, "\n") {
				return st.Gives(l.Data(from.Union(l.OriginsOf(st, c.Arg(0, "pattern")))))
			}
			l.Spend(len(text) / 16)
			bounds, matched := re.FindStringSubmatchIndex(text), groups{names: re.SubexpNames()}
			if bounds == nil {
				return st.Gives(eval.Null.With(l.Without(from, eval.Supplied)))
			}
			for i := 0; i < len(bounds); i += 2 {
				if matched.values = append(matched.values, eval.Null); bounds[i] >= 0 {
					matched.values[i/2] = eval.String(text[bounds[i]:bounds[i+1]]).With(from)
				}
			}
			return st.Gives(l.Unknown(eval.Unknown{Path: matchPath, From: from, Traits: eval.Truthy, Payload: matched}))
		})
	}
}

func matchedGroup(l *stdlib.Library, c *eval.Call) eval.Results {
	matched, _ := eval.PayloadOf[groups](c.Self)
	wanted := l.OrElse(c.State, c.Arg(0), integer(0))
	position, isPosition := integerOf(wanted)
	name, _ := eval.TextOf(wanted)
	for i, v := range matched.values {
		if len(c.Args) <= 1 && (isPosition && i == position || name != "" && name == matched.names[i]) {
			return c.Return(v)
		}
	}
	if matched.values != nil && len(c.Args) == 1 && (isPosition || name != "") {
		return crash(site(c), "IndexError", "the pattern has no such group")
	}
	return stdlib.Pure(l, c)
}

var numberedGroup = lazy.NewRegexp(`\\(\d)`)

func substitute(l *stdlib.Library, c *eval.Call) eval.Results {
	re := compile(l, c.Arg(0), c.Keyword("flags"), "", "")
	with, withIsKnown := eval.TextOf(c.Arg(1))
	text, textIsKnown := eval.TextOf(c.Arg(2))
	with = numberedGroup.ReplaceAllString(strings.ReplaceAll(with, "$", "$$"), "$${$1}")
	isPlain := withIsKnown && !strings.Contains(with, `\`) && c.Arg(3, "count") == nil
	if re == nil || !isPlain || !textIsKnown || re.MatchString("") || len(text)*len(with) > maxRepeated {
		return stdlib.Pure(l, c)
	}
	l.NoteUse(c.State, c.Arg(2), eval.ReadAsText, c.Span)
	return l.Computed(c, eval.String(re.ReplaceAllString(text, with)))
}
