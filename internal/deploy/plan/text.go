package plan

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template"
)

// A text is literals with values between them: literals[0], values[0], literals[1] and so on.
type text struct {
	literals []string
	values   []*expression
}

// flattenText flattens a string. With spell, the name or ARN of a resource is written out where it is known.
func flattenText(e *expression, spell bool) text {
	var t text
	var literal strings.Builder
	var add func(e *expression, spell bool)
	add = func(e *expression, spell bool) {
		switch {
		case e == nil:
		case e.Op == template.Literal:
			literal.WriteString(e.Text)
		case e.Op == template.Parameter && e.Text == "AWS::Partition":
			literal.WriteString("aws") // a stack that wrote it out is deployed there
		case e.Op == template.Join:
			for _, piece := range e.Args {
				add(piece, spell)
			}
		case spell && spelledOut(e) != nil:
			add(spelledOut(e), false)
		case spell && e.Op == template.Import && len(e.Args) == 1:
			add(e.Args[0], true)
		default:
			t.literals, t.values = append(t.literals, literal.String()), append(t.values, e)
			literal.Reset()
		}
	}
	add(e, spell)
	t.literals = append(t.literals, literal.String())
	return t
}

func (p *planner) compareTexts(before, after text) Difference {
	if slices.Equal(before.literals, after.literals) {
		d := same
		for i := range before.values {
			d = d.or(p.compareValues(before.values[i], after.values[i]))
		}
		return d
	}
	// What both texts start with, and then what both end with, makes no difference.
	isSame := func(i, j int) bool { return p.compareValues(before.values[i], after.values[j]).Certainty == No }
	for len(before.values) > 0 && len(after.values) > 0 && before.literals[0] == after.literals[0] && isSame(0, 0) {
		before, after = text{before.literals[1:], before.values[1:]}, text{after.literals[1:], after.values[1:]}
	}
	for i, j := len(before.values), len(after.values); i > 0 && j > 0 && before.literals[i] == after.literals[j] && isSame(i-1, j-1); i, j = i-1, j-1 {
		before, after = text{before.literals[:i], before.values[:i-1]}, text{after.literals[:j], after.values[:j-1]}
	}
	if !before.mayEqual(after) || !after.mayEqual(before) {
		return changed
	}
	d := Difference{Certainty: May}
	for _, value := range before.values {
		d = d.or(p.vanishes(value))
	}
	for _, value := range after.values {
		d = d.or(p.appears(value))
	}
	if d.Cause.Message == "" {
		d.Cause.Message = "it holds a value that is known only at deployment"
	}
	return d
}

// mayEqual reports whether some values could make the two texts one.
func (t text) mayEqual(other text) bool {
	first, last := t.literals[0], t.literals[len(t.values)]
	otherFirst, otherLast := other.literals[0], other.literals[len(other.values)]
	if len(t.values) == 0 {
		known := strings.Join(other.literals, "")
		return len(other.values) > 0 && len(known) <= len(first) && strings.HasPrefix(first, otherFirst) && strings.HasSuffix(first, otherLast) &&
			!slices.ContainsFunc(other.literals, func(literal string) bool { return !strings.Contains(first, literal) })
	}
	return (strings.HasPrefix(first, otherFirst) || strings.HasPrefix(otherFirst, first)) &&
		(strings.HasSuffix(last, otherLast) || strings.HasSuffix(otherLast, last))
}
