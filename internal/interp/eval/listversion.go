package eval

import "slices"

// When paths that have put different items in one list are merged, the list has the items that
// all share, and the others as its Extra. It also keeps its version on each path, which comes back
// once the path is known:
//
//	if a: errors.append("a")
//	if b: errors.append("b")
//	if errors: ...             # just on the paths where a or b held

// versions returns the choice between the lists of several paths, or nil if it adds nothing or is too large.
func (j *joiner) versions(objects []*Object) *OneOf {
	first := objects[0]
	hasOtherShape := func(o *Object) bool {
		return o.versions != nil || len(o.Items) != len(first.Items) || (o.Extra == nil) != (first.Extra == nil)
	}
	if first.Kind != List || !slices.ContainsFunc(objects, hasOtherShape) {
		return nil
	}
	alternatives := make([]Value, len(objects))
	for i, o := range objects {
		if alternatives[i] = o; o.versions != nil {
			alternatives[i] = j.state(i).Resolve(o.versions)
		}
	}
	if choice, ok := j.selector.Of(alternatives...).(*OneOf); ok && choice.weight <= maxVersions {
		return choice
	}
	return nil
}

// version returns the version of a merged list that the path has settled on, or else the list.
func (st *State) version(o *Object) *Object {
	if o.versions != nil {
		if settled, ok := st.Resolve(o.versions).(*Object); ok {
			return settled
		}
	}
	return o
}

func (st *State) hasVersions(v Value) bool {
	o := st.Object(v)
	return o != nil && o.versions != nil
}

// EachVersion calls f once for each version of a merged list, and just once for any other value.
func (m *Machine) EachVersion(st *State, v Value, f func(*State) Results) Results {
	if !st.hasVersions(v) {
		return f(st)
	}
	return m.Cases(st, st.Object(v).versions, func(st *State, _ Value) Results { return f(st) })
}

// versionsOf returns the choice between the versions of an object, or else the object.
func versionsOf(o *Object) Value {
	if o.versions != nil {
		return o.versions
	}
	return o
}
