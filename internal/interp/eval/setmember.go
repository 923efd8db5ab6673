package eval

import (
	"math"
	"strconv"
)

// SetMember performs x[key] = v or x.key = v.
func (m *Machine) SetMember(st *State, x, key, v Value) Results {
	return m.Cases(st, x, func(st *State, x Value) Results {
		name, isKnown := m.KeyName(st.Resolve(key))
		if library, ok := m.Library.(ObjectLibrary); ok && isKnown {
			library.SetMember(st, x, name, v)
		}
		if m.isNil(st.Deref(x)) {
			return st.Crash(Crashed, m.Running(), "a map or pointer that is nil is written to")
		}
		switch x := st.Deref(x).(type) {
		case Ref:
			if setter := m.setterOf(st, x, name); setter != nil && isKnown {
				return m.Invoke(st, m.Running(), m.Semantics.Bind(setter, x), v).Giving(v)
			}
			m.Spend(len(st.Object(x).Fields) / 16)
			st.Update(x, func(o *Object) { m.putKey(st, o, key, v) })
			if position, ok := NumberOf(st.Resolve(key)); ok && st.Object(x).Window != nil {
				window := st.Object(x).Window
				return m.SetMember(st, window.List, Number(position+float64(window.Start)), v)
			}
		case *Closure:
			return m.SetMember(st, x.props, key, v)
		case *Class:
			return m.SetMember(st, x.Members, key, v)
		case *Exception:
			if isKnown && !m.IgnoreApproximations {
				m.noteEdit(st, m.standIn(x).editName()+"."+name, v)
			}
		case *Module:
			if global := x.Globals[name]; isKnown && global != nil {
				st.heap.set(x.scope.address(global), v)
			}
		default:
			if data, ok := x.(*Unknown); ok {
				m.EditMember(st, data, key, v)
			}
			if m.Reach(st, v).From.Has(m.Tracked) || IsFunction(v) && !doesNothing(v) {
				m.NoteEscape(st)
			}
		}
		return st.Gives(v)
	})
}

func (m *Machine) putKey(st *State, o *Object, key, v Value) {
	key = st.Deref(key)
	position, isPosition := NumberOf(key)
	name, isKnown := m.KeyName(key)
	m.noteWrite(st, o, name)
	if o.Kind == List && !isPosition && isKnown { // JavaScript takes "0" for 0
		n, err := strconv.Atoi(name)
		position, isPosition = float64(n), err == nil
	}
	switch {
	case o.Kind == List && isPosition && position >= 0 && position < float64(len(o.Items)):
		o.Items[int(position)] = v
	case o.Kind == List && isPosition && o.Extra == nil && m.growsTo(position, o.Items):
		for len(o.Items) < int(position) {
			o.Items = append(o.Items, Undefined)
		}
		o.Items = append(o.Items, v)
	case isKnown && (o.Kind != List || !isPosition):
		o.put(name, v)
	default:
		o.Extra = m.Either(st, o.Extra, m.underKey(st, key, v))
	}
}

// growsTo reports whether a write just past the end of a list makes it longer, as it does in JavaScript.
func (m *Machine) growsTo(position float64, items []Value) bool {
	const maxHoles = 8
	holes := position - float64(len(items))
	return m.tolerates(MissingKey) && !m.Semantics.HasZeroValues() && holes >= 0 && holes <= maxHoles && holes == math.Trunc(holes)
}

// underKey returns what stands for a value and its unknown key, which an object has no place for.
// In a set that is made of a map, the keys are all that there is.
func (m *Machine) underKey(st *State, key, v Value) Value {
	if !m.Parts.Lists() {
		return v
	}
	from := m.Parts.Keyed(m.OriginsOf(st, key))
	if from == (Origins{}) {
		return v
	}
	switch v := st.Resolve(v).(type) {
	case *Scalar:
		return v.With(v.From.Union(from))
	case *Unknown:
		keyed := *v
		keyed.From = v.From.Union(from)
		return &keyed
	}
	if o := st.Object(v); o != nil && len(o.Fields) == 0 && o.Kind != Promise {
		return m.Either(st, v, m.Data(from))
	}
	return v
}

// doesNothing reports whether a function has an empty body, like one that mutes a library's logging.
func doesNothing(function Value) bool {
	closure, ok := function.(*Closure)
	return ok && len(closure.Func.Body) == 0
}
