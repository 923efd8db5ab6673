package eval

// Deref returns what a Go pointer points at. Any other value is its own pointer.
func (st *State) Deref(v Value) Value {
	v = st.Resolve(v)
	if p, ok := v.(Pointer); ok {
		if v = st.Resolve(st.heap.get(p.at)); v == nil {
			return Undefined
		}
	}
	return v
}

// NewPointer returns a pointer to a new Go variable.
func (m *Machine) NewPointer(st *State, v Value) Pointer {
	p := Pointer{m.allocate(1)}
	st.heap.set(p.at, v)
	return p
}

// Store writes through a Go pointer.
func (st *State) Store(pointer, v Value) {
	switch pointer := st.Resolve(pointer).(type) {
	case Pointer:
		st.heap.set(pointer.at, v)
	case Ref:
		if o := st.Object(v); o != nil {
			st.heap.set(pointer.at, o)
		} else {
			st.Update(pointer, func(o *Object) { o.Fields, o.Items, o.Extra = nil, nil, v })
		}
	}
}
