package eval

// withAccessor adds a getter or a setter to the other half of the pair, if that is defined already.
func withAccessor(defined, function Value, isSetter bool) Value {
	var pair Accessor
	switch defined := defined.(type) {
	case *Accessor:
		pair = *defined
	case *Descriptor:
		pair.Get = defined.Func
	}
	switch {
	case isSetter:
		pair.Set = function
	case pair.Set == nil:
		return &Descriptor{Getter, function}
	default:
		pair.Get = function
	}
	return &pair
}

// setterOf returns the function that an assignment to a member runs, or nil.
func (m *Machine) setterOf(st *State, ref Ref, name string) Value {
	o := st.Object(ref)
	member := o.Get(name)
	if member == nil && o.Class != nil {
		member, _ = m.Inherited(st, o.Class, name)
	}
	if accessor, ok := member.(*Accessor); ok {
		return accessor.Set
	}
	return nil
}
