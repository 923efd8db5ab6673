package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// A verdict is the answer to a question that may be open.
type verdict uint8

const (
	no verdict = iota
	yes
	maybe
)

// InstanceOf tests whether a value is an instance of a class, or of one of a list of classes.
func (m *Machine) InstanceOf(st *State, v, class Value) Results {
	m.Coerce(st, v, ReadAsText, source.Span{})
	classes := []Value{class}
	if list := st.Object(class); list != nil && list.Kind == List {
		classes = list.Items
	}
	return m.Split(st, v).Then(func(st *State, v Value) Results {
		var outcome Value = False
		for _, class := range classes {
			e, isException := v.(*Exception)
			switch verdict := m.isInstance(st, v, st.Resolve(class)); {
			case verdict == yes:
				return st.Gives(True)
			case verdict == maybe, isException && e.Families != nil && className(class) != "":
				outcome = m.Relate(st, v, "is", String(className(class)))
			}
		}
		return st.Gives(outcome)
	})
}

func (m *Machine) isInstance(st *State, v, class Value) verdict {
	name := className(class)
	is := func(names ...string) verdict {
		if slices.Contains(names, name) {
			return yes
		}
		return no
	}
	switch v := v.(type) {
	case *Scalar:
		return is([...]string{BoolKind: "bool", NumberKind: "int", StringKind: "str"}[v.Kind], "object")
	case *Exception:
		return is(append([]string{"BaseException", "Error"}, v.Classes...)...)
	case *Unknown:
		if v.Traits.Has(IsString) {
			return is("str", "object")
		}
	case Ref:
		switch o := st.Object(v); {
		case o.Class != nil:
			return m.descends(st, o.Class, class, 0)
		case o.Kind == Dict:
			return is("dict", "Mapping", "Object")
		case o.Kind == List:
			return is("list", "tuple", "set", "Sequence", "Array", "Object")
		case o.Kind == Promise:
			return is("Promise", "Object")
		}
	}
	return maybe
}

func (m *Machine) descends(st *State, class, ancestor Value, depth int) verdict {
	own, isOwn := st.Resolve(class).(*Class)
	switch name := className(ancestor); {
	case class == ancestor, name == "BaseException", name != "" && name == className(class):
		return yes
	case !isOwn && className(class) != "" && name == "Exception":
		return yes
	case !isOwn && className(class) != "":
		return no
	case !isOwn || depth > maxInheritance:
		return maybe
	}
	for _, base := range own.bases {
		if verdict := m.descends(st, base, ancestor, depth+1); verdict != no {
			return verdict
		}
	}
	return no
}
