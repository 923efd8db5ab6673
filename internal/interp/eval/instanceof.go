package eval

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// A Verdict is the answer to a question that may be open.
type Verdict uint8

// The verdicts.
const (
	No Verdict = iota
	Yes
	Maybe
)

// VerdictOf returns Yes or No.
func VerdictOf(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}

// instanceTestField is the method by which a JavaScript class decides what its instances are.
const instanceTestField = "%Symbol.hasInstance"

// InstanceOf tests whether a value is an instance of a class, or of one of a list of classes.
func (m *Machine) InstanceOf(st *State, v, class Value) Results {
	m.NoteUse(st, v, ReadAsText, source.Span{})
	if own, isOwn := st.Resolve(class).(*Class); isOwn {
		if test, _ := m.Inherited(st, own, instanceTestField); test != nil {
			return m.Invoke(st, m.Running(), m.Semantics.Bind(test, own), v).Then(m.Truth)
		}
	}
	classes := st.classesIn(class)
	return m.Split(st, v).Then(func(st *State, v Value) Results {
		var open []string
		exception, _ := v.(*Exception)
		for _, class := range classes {
			switch verdict := m.isInstance(st, v, st.Resolve(class)); {
			case verdict == Yes:
				return st.Gives(True)
			case verdict == Maybe, exception.HasUnknownClass() && ClassName(class) != "":
				open = append(open, ClassName(class))
			}
		}
		if open == nil {
			return st.Gives(False)
		}
		return st.Gives(m.UnknownTest(st, v, "is", String(strings.Join(open, "|"))))
	})
}

// classesIn returns the items of a list of classes, or else the one class.
func (st *State) classesIn(v Value) []Value {
	if list := st.Object(v); list != nil && list.Kind == List {
		return list.Items
	}
	return []Value{v}
}

func (m *Machine) isInstance(st *State, v, class Value) Verdict {
	if library, ok := m.Library.(ObjectLibrary); ok {
		if is, known := library.IsInstance(st, v, class); known {
			return VerdictOf(is)
		}
	}
	o := st.Object(v)
	_, isScalar := v.(*Scalar)
	switch e, isException := v.(*Exception); {
	case isException && slices.Contains(e.Classes, ClassName(class)):
		return Yes
	case o != nil && o.Class != nil && !isBuiltinList(o):
		return m.descends(st, o.Class, class, 0)
	case isException, isScalar, IsText(v), o != nil && o.Kind != Instance:
		return VerdictOf(slices.Contains(m.Semantics.BuiltinClasses(st, v), ClassName(class)))
	}
	return Maybe
}

// isBuiltinList reports whether the class of an object only says which of the language's own kinds of list it is.
func isBuiltinList(o *Object) bool {
	class, isLibrary := o.Class.(*Unknown)
	return o.Kind == List && isLibrary && class.isBuiltin()
}

func (m *Machine) descends(st *State, class, ancestor Value, depth int) Verdict {
	own, isOwn := st.Resolve(class).(*Class)
	switch name := ClassName(ancestor); {
	case class == ancestor:
		return Yes
	case ClassName(class) != "":
		return VerdictOf(name == ClassName(class) || slices.Contains(m.Semantics.ErrorRoots(), name))
	case !isOwn || depth > maxInheritance:
		return Maybe
	}
	for _, base := range own.bases {
		if verdict := m.descends(st, base, ancestor, depth+1); verdict != No {
			return verdict
		}
	}
	return No
}

// ClassName returns the last part of a library class's path.
func ClassName(class Value) string {
	if u, ok := class.(*Unknown); ok {
		return u.Path[strings.LastIndexByte(u.Path, '.')+1:]
	}
	return ""
}
