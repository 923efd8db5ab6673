package eval

import (
	"strconv"
)

// Unknown data has no cell of its own, yet a program can change it in place:
//
//	rules = response["Rules"]
//	if not rules:
//	    rules.append(default)
//	if rules: ...   # holds
//
// So a path keeps its edits in one object. That says what each edited collection has become, and
// what each edited member holds, and the program's reads look there.

// edits is that object. Its cell is the one that allocate never gives.
var edits = Ref{0}

var noEdits = &Object{Kind: Instance}

func (u *Unknown) editName() string { return strconv.Itoa(int(u.identity)) }

// standIn returns the unknown under whose name the edits of an exception are kept.
func (m *Machine) standIn(e *Exception) *Unknown { return m.Derive(e, "", Unknown{}) }

// isEditable tells plain data from a library's object, whose members do what the library says.
func (m *Machine) isEditable(u *Unknown) bool {
	return u.Path == "" && u.Payload == nil && !IsText(u) && !m.IgnoreApproximations
}

func (m *Machine) noteEdit(st *State, name string, v Value) {
	m.hasEdits = true
	m.Spend(len(st.Object(edits).Fields) / 16)
	st.SetField(edits, name, v)
}

// Copy returns data that is as empty or as full as the original, and that an edit of either does not reach.
func (m *Machine) Copy(u *Unknown) *Unknown {
	copied := *u
	copied.identity = m.newSymbol()
	return &copied
}

// edited returns what a value has become by the path's edits.
func (m *Machine) edited(st *State, v Value) Value {
	if !m.hasEdits {
		return v
	}
	switch v := v.(type) {
	case *Unknown:
		if later := st.Field(edits, v.editName()); later != nil {
			return m.OrElse(st, m.edited(st, later), v)
		}
	case *OneOf:
		m.Spend(1)
		if changed := v.converted(func(alternative Value) Value { return m.edited(st, alternative) }); changed != nil {
			return changed
		}
	}
	return v
}

// afterEdits applies edited to what each path gives.
func (m *Machine) afterEdits(results Results) Results {
	for i := 0; i < len(results) && m.hasEdits; i++ {
		if r := &results[i]; r.Exit == Normal {
			r.Value = m.edited(r.State, r.Value)
		}
	}
	return results
}

// A Resize is what an edit does to the number of members.
type Resize uint8

// The ways to resize.
const (
	AddsOne Resize = iota
	MayAdd
	TakesOne
	MayTake
	Empties
)

// Resize notes that the program changes which members an unknown collection has.
func (m *Machine) Resize(st *State, u *Unknown, how Resize) *Unknown {
	if !m.isEditable(u) {
		return u
	}
	least, most := m.sizeBounds(st, u)
	later := *u
	later.Traits = u.Traits&^(Input|truthy) | NotNull
	if !m.Semantics.EmptyIsFalse() {
		later.Traits |= Truthy
	}
	resized := m.Unknown(later)
	switch {
	case how == AddsOne, how == MayAdd && least > 0, how == TakesOne && least > 1:
		st.assume(fact{about: m.fullness(resized).id, cases: unknownCases, excluded: caseNull | caseEmpty})
	case how == Empties, how == TakesOne && most <= 1, how == MayTake && most == 0:
		st.assume(fact{about: m.fullness(resized).id, cases: unknownCases, excluded: caseNull | caseTruthy})
	}
	m.noteEdit(st, u.editName(), resized)
	m.NoteStored(st, resized, st.Field(edits, u.editName()+storedSuffix))
	return resized
}

// fullness returns what is true just if a collection has members.
func (m *Machine) fullness(u *Unknown) *Unknown {
	if m.Semantics.EmptyIsFalse() {
		return u
	}
	return m.LengthOf(u)
}

// sizeBounds returns what the path has learnt of the number of members.
func (m *Machine) sizeBounds(st *State, u *Unknown) (least, most float64) {
	switch {
	case !m.Semantics.EmptyIsFalse():
		return m.boundsOf(st, m.LengthOf(u))
	case st.AssumesEmpty(u):
		return 0, 0
	}
	if least, most = m.boundsOf(st, m.CountOf(u)); !st.AssumesTrue(u) {
		least = 0
	}
	return least, most
}

// NoteStored notes that an unknown object now holds some values too, so that what is made of all of it has their origins.
func (m *Machine) NoteStored(st *State, u *Unknown, values ...Value) {
	from := m.OriginsOf(st, values...)
	for isUnknown := true; isUnknown && !IsText(u) && !u.isConstant() && !m.IgnoreApproximations; u, isUnknown = u.Owner.(*Unknown) {
		if all := m.withStored(st, u); all.Union(from) != all {
			m.noteEdit(st, u.editName()+storedSuffix, m.Data(m.OriginsOf(st, st.Field(edits, u.editName()+storedSuffix)).Union(from)))
		}
	}
}

const storedSuffix = "+"

// withStored returns the origins of an unknown, and of all that the path has stored in it.
func (m *Machine) withStored(st *State, u *Unknown) Origins {
	if !m.hasEdits {
		return u.From
	}
	return u.From.Union(m.OriginsOf(st, st.Field(edits, u.editName()+storedSuffix)))
}

// ownOrigins is OriginsOf for a member that the program has not set: that holds nothing which was stored beside it.
func (m *Machine) ownOrigins(st *State, v Value) Origins {
	if u, isUnknown := v.(*Unknown); isUnknown {
		return u.From
	}
	return m.OriginsOf(st, v)
}

// removed stands among the edits for a member that was taken out.
var removed Value = &Unknown{}

// EditMember notes that the program sets a member of unknown data, or with a nil value removes it.
// It returns what the data has become.
func (m *Machine) EditMember(st *State, u *Unknown, key, v Value) *Unknown {
	if m.Observer != nil {
		m.Observer.Edited(st, u, key, v)
	}
	if !m.isEditable(u) {
		return u
	}
	// Resized data keeps nothing that was learnt of its members, so it is resized only if its size was tested.
	if least, most := m.sizeBounds(st, u); v != nil && most == 0 {
		u = m.Resize(st, u, AddsOne)
	} else if v == nil && least > 0 && !u.Traits.Has(Truthy) {
		u = m.Resize(st, u, MayTake)
	}
	m.NoteStored(st, u, v)
	if name, isKnown := m.KeyName(st.Resolve(key)); isKnown {
		m.noteEdit(st, u.editName()+"."+name, m.OrElse(st, v, removed))
	}
	return u
}

// withEditedMember reads a member of unknown data: by read, with nil if it was removed, on the paths
// that have edited it, and by unedited on the others.
func (m *Machine) withEditedMember(st *State, x, key Value, read func(*State, Value) Results, unedited func(*State) Results) Results {
	u, isUnknown := x.(*Unknown)
	if !isUnknown || !m.hasEdits {
		return unedited(st)
	}
	name, isKnown := m.KeyName(key)
	if !isKnown {
		return unedited(st)
	}
	return m.Cases(st, st.Field(edits, u.editName()+"."+name), func(st *State, v Value) Results {
		switch v {
		case nil:
			return unedited(st)
		case removed:
			return read(st, nil)
		}
		return read(st, v)
	})
}

// memberAfterEdits reads a member of unknown data, which gives the language's null once it is removed.
func (at Site) memberAfterEdits(x, key Value, unedited func(Site) Results) Results {
	return at.withEditedMember(at.State, x, key, func(st *State, v Value) Results {
		if at.reading == withDefault {
			return st.Gives(v)
		}
		return st.Gives(at.OrElse(st, v, at.Semantics.Nothing()))
	}, func(st *State) Results { return unedited(at.On(st)) })
}
