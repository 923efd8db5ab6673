package template

import (
	"maps"
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const (
	forEachPrefix = "Fn::ForEach"
	// stepsPerEntry makes the step budget allow some thousands of entries from loops.
	stepsPerEntry = 50
)

// expand visits the entries of a section, with its loops unrolled. A loop over a list that is not
// known is unrolled once, with an unknown variable that stays in the names.
func (t *Template) expand(section *tree.Node, variables map[string]model.Value, visit func(entry, source.Span)) {
	for _, field := range section.Entries() {
		name := field.Key.Text
		switch {
		case variables != nil && !t.spend(stepsPerEntry, field.Key.Span):
			return
		case strings.HasPrefix(name, forEachPrefix):
			t.unroll(field.Value, variables, visit)
		case strings.Contains(name, "::"):
			t.open = true
		default:
			if function, _ := field.Value.Function(); function != "" || field.Value.Get("Type").Is(tree.Map) {
				t.open = true
			}
			visit(entry{substitute(name, variables), field.Value, t, variables}, field.Key.Span)
		}
	}
}

func (t *Template) unroll(loop *tree.Node, outer map[string]model.Value, visit func(entry, source.Span)) {
	name := loop.At(0).Scalar()
	collection := scope{t, outer, t.given("")}.value(loop.At(1))
	items := collection.Items
	if collection.Kind != model.List || collection.Open {
		t.open = true
		items = []model.Value{{Kind: model.Unknown, Text: gap(name), Refs: collection.AllRefs(), Span: collection.Span}}
	}
	for _, item := range items {
		if !t.spend(1+len(outer), loop.Span) {
			return
		}
		variables := map[string]model.Value{}
		maps.Copy(variables, outer)
		variables[name] = item
		t.expand(loop.At(2), variables, visit)
	}
}

// substitute fills loop variables into a key. &{Name} keeps only letters and digits.
func substitute(key string, variables map[string]model.Value) string {
	if len(variables) == 0 {
		return key
	}
	var out strings.Builder
	for {
		open, end := strings.Index(key, "{"), strings.Index(key, "}")
		if open < 1 || end < open {
			return out.String() + key
		}
		switch value := variables[key[open+1:end]]; {
		case value.IsScalar() && key[open-1] == '$':
			out.WriteString(key[:open-1] + value.Text)
		case value.IsScalar() && key[open-1] == '&':
			out.WriteString(key[:open-1] + strings.Map(keepAlphanumeric, value.Text))
		default:
			out.WriteString(key[:end+1])
		}
		key = key[end+1:]
	}
}

func keepAlphanumeric(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
}
