package eval

import (
	"slices"
	"strconv"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// keyName returns the name under which a known key is stored.
func (m *Machine) keyName(key Value) (string, bool) {
	if s, ok := key.(*Scalar); ok {
		return s.Show(m.Language), true
	}
	return "", false
}

// Index reads x[key].
func (m *Machine) Index(st *State, x, key Value, span source.Span) Results {
	return m.Cases(st, x, func(st *State, x Value) Results {
		return m.Cases(st, key, func(st *State, key Value) Results { return m.index(st, st.Deref(x), key, span) })
	})
}

func (m *Machine) index(st *State, x, key Value, span source.Span) Results {
	m.Coerce(st, key, ReadAsText, span)
	name, isKnown := m.keyName(key)
	o := st.Object(x)
	_, isPosition := NumberOf(key)
	switch {
	case m.Language == ir.JavaScript && isKnown && !isPosition:
		return m.attr(st, x, name, span, false)
	case IsNothing(x):
		return m.memberOfNothing(st, x, "an item", span)
	case o != nil && o.Kind == Instance && m.Language == ir.Python:
		return m.instanceItem(st, x, key, span)
	case o == nil:
		return st.Gives(m.unknownItem(st, x, key))
	case o.Kind == List:
		return st.Gives(m.item(st, o, key))
	case !isKnown:
		return st.Gives(m.anyMember(st, o, key))
	}
	v := st.Resolve(o.Get(name))
	switch {
	case v == nil && o.Extra != nil:
		return st.Gives(m.extraMember(st, o, name))
	case m.Language != ir.Python:
		return st.Gives(m.orElse(st, v, Undefined))
	case !mayBeAbsent(v) || v != nil && !o.Declared:
		return m.read(st, v, x, span)
	}
	return m.Split(st, v).Then(func(st *State, v Value) Results {
		switch {
		case v != nil:
			return st.Gives(v)
		case o.Declared:
			return st.Crash(MissingProperty, span, "the template does not set "+name, "KeyError", "LookupError")
		}
		return st.Crash(Crashed, span, "there is no key "+strconv.Quote(name), "KeyError", "LookupError")
	})
}

// instanceItem indexes a Python object, which may derive from dict or from a named tuple.
func (m *Machine) instanceItem(st *State, self, key Value, span source.Span) Results {
	o := st.Object(self)
	if method, _ := m.inherited(st, o.Class, "__getitem__"); method != nil {
		return m.Invoke(st, span, method, self, key)
	}
	if position, ok := NumberOf(key); ok && position >= 0 && position < float64(len(o.Fields)) {
		return st.Gives(o.Fields[int(position)].Value)
	}
	if name, ok := TextOf(key); ok && st.Field(self, name) != nil {
		return m.read(st, st.Field(self, name), self, span)
	}
	return st.Gives(m.Unread(m.OriginsOf(st, self, key)))
}

func (m *Machine) unknownItem(st *State, x, key Value) Value {
	item := Unknown{From: m.OriginsOf(st, x, key)}
	u, _ := x.(*Unknown)
	item.Path = elementPath(u)
	if name, ok := m.keyName(key); ok && u != nil {
		return m.Derive(u, "["+name, item)
	}
	return m.Unknown(item)
}

func (m *Machine) item(st *State, list *Object, key Value) Value {
	position, ok := NumberOf(key)
	if ok && position < 0 && list.Extra == nil && m.Language == ir.Python {
		position += float64(len(list.Items))
	}
	switch {
	case ok && position >= 0 && position < float64(len(list.Items)):
		return list.Items[int(position)]
	case ok && position >= 0 && list.Extra != nil:
		return list.Extra
	case ok && list.Extra == nil && m.Language != ir.Python:
		return Undefined
	}
	return m.anyMember(st, list, key)
}

// anyMember reads a member whose key is unknown.
func (m *Machine) anyMember(st *State, o *Object, key Value) Value {
	values := append(slices.Clone(o.Items), o.Extra)
	for _, field := range o.Fields {
		values = append(values, field.Value)
	}
	// Picking functions and objects keeps them in view. Picking a scalar would hide the key's origins.
	if slices.ContainsFunc(values, func(v Value) bool { return IsFunction(v) || st.Object(v) != nil }) {
		return m.Either(st, values...)
	}
	return m.Data(m.OriginsOf(st, append(values, key)...))
}

// SetMember performs x[key] = v or x.key = v.
func (m *Machine) SetMember(st *State, x, key, v Value) Results {
	return m.Cases(st, x, func(st *State, x Value) Results {
		name, isKnown := m.keyName(st.Resolve(key))
		switch x := st.Deref(x).(type) {
		case Ref:
			m.Spend(len(st.Object(x).Fields) / 16)
			st.Update(x, func(o *Object) { m.putKey(st, o, key, v) })
		case *Closure:
			return m.SetMember(st, x.props, key, v)
		case *Class:
			return m.SetMember(st, x.members, key, v)
		case *Module:
			if global := x.Globals[name]; isKnown && global != nil {
				st.heap.set(x.scope.address(global), v)
			}
		default:
			if m.Reach(st, v).From.Has(ResponseURL) || IsFunction(v) {
				st.Marks |= HandedOff
			}
		}
		return st.Gives(v)
	})
}

func (m *Machine) putKey(st *State, o *Object, key, v Value) {
	key = st.Deref(key)
	position, isPosition := NumberOf(key)
	name, isKnown := m.keyName(key)
	switch {
	case o.Kind == List && isPosition && position >= 0 && position < float64(len(o.Items)):
		o.Items[int(position)] = v
	case isKnown && (o.Kind != List || !isPosition):
		o.put(name, v)
	default:
		o.Extra = m.Either(st, o.Extra, v)
	}
}
