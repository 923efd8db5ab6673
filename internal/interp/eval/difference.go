package eval

import "slices"

// Difference returns the members of x that y lacks, if both are known collections of scalars.
// A dict stands for its keys.
func (m *Machine) Difference(st *State, x, y Value) ([]Value, bool) {
	left, leftIsKnown := knownMembers(st, x)
	right, rightIsKnown := knownMembers(st, y)
	if !leftIsKnown || !rightIsKnown {
		return nil, false
	}
	m.Spend(len(left) * len(right) / 16)
	var rest []Value
	for _, member := range left {
		if !slices.ContainsFunc(right, member.equals) {
			rest = append(rest, member)
		}
	}
	return rest, true
}

func knownMembers(st *State, v Value) ([]*Scalar, bool) {
	o := st.Object(v)
	if o == nil || o.Extra != nil || !o.IsCollection() {
		return nil, false
	}
	var members []*Scalar
	for _, item := range o.Items {
		s, ok := st.Resolve(item).(*Scalar)
		if !ok {
			return nil, false
		}
		members = append(members, s)
	}
	for _, field := range o.Fields {
		if MayBeAbsent(st.Resolve(field.Value)) {
			return nil, false
		}
		members = append(members, String(field.Name))
	}
	return members, true
}
