package eval

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Contains tests for an item of a list, a key of a dict or a part of a string.
func (m *Machine) Contains(st *State, container, item Value, span source.Span) Results {
	return m.Split(st, container).Then(func(st *State, container Value) Results {
		if results := m.overloadedComparison(st, ir.In, item, container, span); results != nil {
			return results
		}
		o := st.Object(container)
		if o != nil && o.Kind == List {
			return m.Split(st, versionsOf(o)).Then(func(st *State, o Value) Results { return m.listContains(st, o.(*Object), item, span) })
		}
		return m.Split(st, item).Then(func(st *State, item Value) Results {
			text, isText := TextOf(container)
			name, isKnown := m.KeyName(item)
			from, missing := m.OriginsOf(st, item), m.Missing(container, item)
			switch {
			case isText && isKnown:
				m.NoteUse(st, item, ReadAsText, span)
				return st.Gives(Bool(strings.Contains(text, name)).With(from.Union(m.OriginsOf(st, container))))
			case missing != nil && !missing.InList:
				return st.Gives(False)
			case o == nil || !isKnown || o.Kind == Instance && !m.Semantics.FieldsAreKeys():
				return m.withEditedMember(st, container, item,
					func(st *State, v Value) Results { return st.Gives(Bool(v != nil)) },
					func(st *State) Results { return st.Gives(m.UnknownTest(st, item, "in", container)) })
			}
			return m.Split(st, o.Get(name)).Then(func(st *State, v Value) Results {
				if v == nil && o.Extra != nil {
					return st.Gives(m.UnknownTest(st, item, "in", o.Extra))
				}
				return st.Gives(Bool(v != nil).With(from))
			})
		})
	})
}

// maxCompared bounds how many items of a list an unknown is compared with one by one.
const maxCompared = 8

func (m *Machine) listContains(st *State, list *Object, item Value, span source.Span) Results {
	if _, isUnknown := item.(*Unknown); isUnknown && len(list.Items) > maxCompared {
		return st.Gives(m.UnknownTest(st, item, "in", list))
	}
	var found Results
	searching := st.Gives(nil)
	for _, candidate := range list.Items {
		// Every candidate counts as a use, also those after a match.
		m.noteComparison(st, st.Resolve(item), st.Resolve(candidate), false, span)
		outcomes := searching.Then(func(st *State, _ Value) Results { return m.Equal(st, item, candidate, span).Then(m.Truth) })
		searching = nil
		for _, r := range outcomes {
			if r.Value.(*Scalar).IsTruthy() {
				found = append(found, r)
			} else {
				searching = append(searching, r)
			}
		}
		searching = m.Merge(searching)
	}
	return slices.Concat(found, searching.Then(func(st *State, _ Value) Results {
		if list.Extra != nil {
			return st.Gives(m.UnknownTest(st, item, "in", list.Extra))
		}
		return st.Gives(False.With(m.OriginsOf(st, item)))
	}))
}
