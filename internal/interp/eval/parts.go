package eval

// Parts lets a host follow which part of some unknown data a value holds. The zero value follows nothing.
type Parts struct {
	// Kinds are the origins that stand for content. A length or the outcome of a test does not have them.
	Kinds OriginKind
	// Select returns the origins of a member of unknown data, given those of the data.
	Select func(from Origins, key string) Origins
	// Held returns the origins of what a text holds that shows an object, besides those of its members.
	Held func(st *State, object Value) Origins
	// Gathered returns the origins of a text that holds one value with these origins for each turn of a loop.
	Gathered func(from Origins) Origins
	// Keyed returns the origins that a member takes from a key with these, if each turn of a loop has another.
	Keyed func(from Origins) Origins
}

// Lists reports whether the host follows the entries of listings.
func (p Parts) Lists() bool { return p.Gathered != nil }

// The keys that Parts.Select is given in place of a name.
const (
	EachMember = "*" // a turn of a loop
	SomeMember = "?" // the key is unknown
)

// originsOfMember returns where a member of unknown data comes from.
func (m *Machine) originsOfMember(from Origins, key string) Origins {
	if !from.Has(m.Parts.Kinds) {
		return from
	}
	return m.Parts.Select(from, key)
}

// withoutContent returns the origins of something that is only about a value, such as its length.
func (m *Machine) withoutContent(from Origins) Origins { return m.Without(from, m.Parts.Kinds) }
