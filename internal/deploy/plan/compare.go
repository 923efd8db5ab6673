package plan

import (
	"slices"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
)

type expression = template.Expression

var (
	same    = Difference{}
	changed = Difference{Certainty: Will}
)

func because(certainty Certainty, at source.Span, cause string) Difference {
	return Difference{certainty, source.Label{Span: at, Message: cause}}
}

// compare says whether a value of the new version differs from one of the old when it is deployed.
func (p *planner) compare(before, after *expression) Difference {
	key := [2]*expression{before, after}
	d, known := p.compared[key]
	if !known {
		p.compared[key] = same // ends a cycle of references
		d = p.compareAnew(before, after)
		p.compared[key] = d
	}
	return d
}

func (p *planner) compareAnew(before, after *expression) Difference {
	switch {
	case before.Is(template.Choice) || after.Is(template.Choice):
		return p.compareChoices(before, after)
	case before == nil && after == nil:
		return same
	case before == nil || after == nil:
		return changed
	case before.Op == template.Map && after.Op == template.Map:
		d := same
		for _, name := range fieldsOf(before, after) {
			d = d.or(p.compare(before.Get(name), after.Get(name)))
		}
		return d
	case before.Op == template.List && after.Op == template.List:
		return p.compareLists(before.Args, after.Args)
	case isCollection(before) || isCollection(after):
		if isComputed(before) || isComputed(after) {
			return Difference{Certainty: May}
		}
		return changed
	}
	d := p.compareTexts(flattenText(before, false), flattenText(after, false))
	if d.Certainty == No {
		return d
	}
	// Two spellings can name one thing, and a replacement can keep its name.
	if spelled := p.compareTexts(flattenText(before, true), flattenText(after, true)); spelled.Certainty != May && spelled.Certainty != d.Certainty {
		return spelled
	}
	return d
}

func isCollection(e *expression) bool { return e.Op == template.Map || e.Op == template.List }

func isComputed(e *expression) bool {
	return !isCollection(e) && e.Op != template.Literal && e.Op != template.Join
}

func fieldsOf(before, after *expression) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Fields(), after.Fields()))))
}

func (p *planner) compareLists(before, after []*expression) Difference {
	if len(before) == len(after) {
		d := same
		for i := range before {
			d = d.or(p.compare(before[i], after[i]))
		}
		return d
	}
	shorter, longer := before, after
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	always := slices.DeleteFunc(slices.Clone(longer), func(item *expression) bool { return slices.Contains(alternatives(item), nil) })
	if len(always) > len(shorter) {
		return changed
	}
	return Difference{Certainty: May}
}

// compareChoices compares branch with branch where one thing decides both, and else each with each.
func (p *planner) compareChoices(before, after *expression) Difference {
	var outcomes []Difference
	if before.Is(template.Choice) && after.Is(template.Choice) && p.compare(before.Key, after.Key).Certainty == No {
		// A row that only one side has is not the one in use, or the deployment would fail for that.
		for i, name := range before.Names {
			if j := slices.Index(after.Names, name); j >= 0 {
				outcomes = append(outcomes, p.compare(before.Args[i], after.Args[j]))
			}
		}
	}
	if len(outcomes) == 0 {
		const maxPairs = 1 << 12
		olds, news := alternatives(before), alternatives(after)
		if len(olds)*len(news) > maxPairs {
			return Difference{Certainty: May}
		}
		for _, a := range olds {
			for _, b := range news {
				outcomes = append(outcomes, p.compare(a, b))
			}
		}
	}
	worst, least := same, Will
	for _, d := range outcomes {
		worst, least = worst.or(d), min(least, d.Certainty)
	}
	if least == worst.Certainty || worst.Certainty == No {
		return worst
	}
	if worst.Cause.Message == "" {
		worst.Cause.Message = "a condition or a mapping decides it"
	}
	return worst.atMost(May)
}

func alternatives(e *expression) []*expression {
	if !e.Is(template.Choice) {
		return []*expression{e}
	}
	var all []*expression
	for _, branch := range e.Args {
		all = append(all, alternatives(branch)...)
	}
	return all
}

// compareValues compares two things that stand at the same place in a text.
func (p *planner) compareValues(before, after *expression) Difference {
	switch {
	case before.Op == template.Choice || after.Op == template.Choice || isCollection(before) || isCollection(after):
		return p.compare(before, after)
	case before.Op != after.Op:
	case before.Op == template.Reference:
		return p.compareReferences(before, after)
	case before.Op == template.Import:
		if len(before.Args) == 1 && len(after.Args) == 1 {
			return p.compare(before.Args[0], after.Args[0])
		}
		return p.compare(before.Key, after.Key)
	case before.Text != after.Text:
	case before.Op == template.Parameter:
		// A stack keeps the value that it has, unless the deployment says to take the default.
		if before.Key != nil && after.Key != nil && p.compare(before.Key, after.Key).Certainty != No {
			return because(May, after.Key.Span, "the default of the parameter "+after.Text+" changes")
		}
		return same
	case after.Text == "Fn::Base64" || after.Text == "Fn::ToJsonString" || after.Text == "Fn::Split":
		return p.compareLists(before.Args, after.Args)
	default:
		return p.compareLists(before.Args, after.Args).atMost(May) // other arguments can give the same result
	}
	return because(May, after.Span, "it holds a value that is known only at deployment").or(p.vanishes(before)).or(p.appears(after))
}
