package eval

// maxSnapshot bounds how deep a snapshot goes; objects can hold themselves.
const maxSnapshot = 8

// Snapshot returns a deep copy, which later changes to the original leave alone.
func (m *Machine) Snapshot(st *State, v Value) Value { return m.snapshot(st, v, 0) }

func (m *Machine) snapshot(st *State, v Value, depth int) Value {
	m.Spend(1)
	v = st.Deref(v)
	if choice, ok := v.(*OneOf); ok {
		copied := *choice
		copied.Alternatives = make([]Value, len(choice.Alternatives))
		for i, alternative := range choice.Alternatives {
			if i > 0 && alternative == choice.Alternatives[i-1] {
				copied.Alternatives[i] = copied.Alternatives[i-1]
			} else {
				copied.Alternatives[i] = m.snapshot(st, alternative, depth)
			}
		}
		return &copied
	}
	original := st.Object(v)
	switch {
	case original == nil || original.Path != "":
		return v
	case depth > maxSnapshot:
		return m.Data(m.OriginsOf(st, v))
	}
	o := *original
	o.Fields, o.Items = make([]Field, len(o.Fields)), make([]Value, len(o.Items))
	for i, field := range original.Fields {
		o.Fields[i] = Field{field.Name, m.snapshot(st, field.Value, depth+1)}
	}
	for i, item := range original.Items {
		o.Items[i] = m.snapshot(st, item, depth+1)
	}
	return m.New(st, o)
}
