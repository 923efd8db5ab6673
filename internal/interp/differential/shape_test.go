package differential

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// An ending is one way in which the evaluator says that a program can end.
type ending struct {
	value  shape
	gaveUp bool // the evaluator recorded that it lost track
}

// A datum is a real result: decoded JSON, or thrown, or absent for a key that an object lacks.
type datum any

// A shape is an evaluated value, which stands for a set of real ones.
type shape interface {
	fmt.Stringer
	covers(actual datum) bool
}

type (
	unknown struct{}
	absent  struct{}
	thrown  struct{}
	notData struct{} // a function or a class
	zero    struct{} // the zero value of some Go type
	scalar  struct{ value datum }
	oneOf   []shape
	list    struct {
		items []shape
		open  bool // more may follow
	}
	dict struct {
		fields map[string]shape
		open   bool
	}
)

func (unknown) covers(actual datum) bool  { return actual != thrown{} }
func (absent) covers(actual datum) bool   { return actual == absent{} || actual == nil }
func (thrown) covers(actual datum) bool   { return actual == thrown{} }
func (notData) covers(datum) bool         { return false }
func (s scalar) covers(actual datum) bool { return actual == s.value }

func (zero) covers(actual datum) bool {
	return actual == nil || actual == "" || actual == 0.0 || actual == false
}

func (choice oneOf) covers(actual datum) bool {
	return slices.ContainsFunc(choice, func(s shape) bool { return s.covers(actual) })
}

func (l list) covers(actual datum) bool {
	items, ok := actual.([]any)
	if !ok || len(items) < len(l.items) || len(items) > len(l.items) && !l.open {
		return false
	}
	for i, item := range l.items {
		if !item.covers(items[i]) {
			return false
		}
	}
	return true
}

func (d dict) covers(actual datum) bool {
	fields, ok := actual.(map[string]any)
	if !ok {
		return false
	}
	for name, field := range d.fields {
		value, isPresent := fields[name]
		if !isPresent {
			value = absent{}
		}
		if !field.covers(value) {
			return false
		}
	}
	for name := range fields {
		if d.fields[name] == nil && !d.open {
			return false
		}
	}
	return true
}

func (unknown) String() string      { return "?" }
func (absent) String() string       { return "absent" }
func (thrown) String() string       { return throws }
func (notData) String() string      { return "function" }
func (zero) String() string         { return "zero" }
func (choice oneOf) String() string { return "(" + join(choice, " | ", false) + ")" }
func (l list) String() string       { return "[" + join(l.items, ",", l.open) + "]" }
func (s scalar) String() string {
	text, err := json.Marshal(s.value)
	if err != nil {
		return fmt.Sprint(s.value)
	}
	return string(text)
}

func (d dict) String() string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(d.fields)) {
		fields = append(fields, fmt.Sprintf("%q:%s", name, d.fields[name]))
	}
	return "{" + join(fields, ",", d.open) + "}"
}

func join[T any](parts []T, separator string, open bool) string {
	var texts []string
	for _, part := range parts {
		texts = append(texts, fmt.Sprint(part))
	}
	if open {
		texts = append(texts, "...")
	}
	return strings.Join(texts, separator)
}

// countValues counts the leaves of a result. An empty collection is a leaf.
func countValues(actual datum) int {
	count := 0
	switch actual := actual.(type) {
	case []any:
		for _, item := range actual {
			count += countValues(item)
		}
	case map[string]any:
		for _, field := range actual {
			count += countValues(field)
		}
	}
	return max(count, 1)
}

// countExact counts the leaves of a result for which a shape allows nothing else.
func countExact(s shape, actual datum) int {
	if !s.covers(actual) {
		return 0
	}
	count := 0
	switch s := s.(type) {
	case scalar, zero, thrown, absent:
		return 1
	case oneOf:
		count = countValues(actual)
		for _, alternative := range s {
			count = min(count, countExact(alternative, actual))
		}
	case list:
		if len(s.items) == 0 && !s.open {
			return 1
		}
		for i, item := range s.items {
			count += countExact(item, actual.([]any)[i])
		}
	case dict:
		fields := actual.(map[string]any)
		if len(fields) == 0 && len(s.fields) == 0 && !s.open {
			return 1
		}
		for name, value := range fields {
			if field := s.fields[name]; field != nil {
				count += countExact(field, value)
			}
		}
	}
	return count
}

func TestShapes(t *testing.T) {
	one, two := scalar{1.0}, scalar{2.0}
	for _, test := range []struct {
		shape  shape
		actual string
		covers bool
		exact  int
	}{
		{one, `1`, true, 1},
		{one, `"1"`, false, 0},
		{one, `[1]`, false, 0},
		{unknown{}, `[1]`, true, 0},
		{unknown{}, throws, false, 0},
		{oneOf{one, thrown{}}, throws, true, 0},
		{oneOf{}, `1`, false, 0},
		{list{items: []shape{one, unknown{}}}, `[1,2]`, true, 1},
		{list{items: []shape{one}}, `[1,2]`, false, 0},
		{list{items: []shape{one}, open: true}, `[1,2]`, true, 1},
		{list{items: []shape{one, two}, open: true}, `[1]`, false, 0},
		{dict{fields: map[string]shape{"a": one}}, `{"a":1,"b":2}`, false, 0},
		{dict{fields: map[string]shape{"a": one, "b": two}}, `{"a":1}`, false, 0},
		{dict{fields: map[string]shape{"a": one, "b": oneOf{two, absent{}}}}, `{"a":1}`, true, 1},
	} {
		actual, err := decode(test.actual)
		if err != nil {
			t.Fatal(err)
		}
		if covers, exact := test.shape.covers(actual), countExact(test.shape, actual); covers != test.covers || exact != test.exact {
			t.Errorf("%s against %s: covers is %v with %d exact, want %v with %d", test.shape, test.actual, covers, exact, test.covers, test.exact)
		}
	}
}
