package eval

import "strings"

// Traits are what is certain about an Unknown.
type Traits uint8

// The traits.
const (
	NotNull Traits = 1 << iota
	truthy
	isString
	// NoError marks the error result of a Go function that is taken not to fail: it equals nil.
	NoError
	// Input marks a value just as the host supplied it, or the length of one.
	Input
	// Endless marks a collection that no loop comes to the end of.
	Endless
	// NotNegative marks a number such as the position at which a text was found.
	NotNegative
	// Verbatim marks data just as an outside call returned it, or a member of that. What is computed
	// from such data may hold the same content, but has another shape.
	Verbatim

	// Truthy and IsString include NotNull, which they imply.
	Truthy   = NotNull | truthy
	IsString = NotNull | isString
)

// Has reports whether all the wanted traits are present.
func (t Traits) Has(want Traits) bool { return t&want == want }

// An Unknown is a value that is decided at run time, or that belongs to a library.
type Unknown struct {
	From   Origins
	Traits Traits
	// Path names a library value, such as "boto3.client". It is "" for plain data.
	Path string
	// Owner and Member are set when it was read from another value; a call uses Owner as self.
	Owner  Value
	Member string
	// Text is what is known of a string, with Gap for each part that is not.
	Text string
	// Payload is what a library keeps with the value, such as the document that a JSON string encodes.
	Payload Payload
	Tag     Tag
	// Throws is the exception that a lazy collection raises when it is consumed.
	Throws Value

	id       symbol
	identity symbol      // by which edits find it; see Copy
	joined   *joinedText // set by Concat
}

// A Payload is a value that an Unknown wraps. Its type says in what role.
type Payload interface{ Contents() Value }

// PayloadOf returns the payload of an Unknown, if it is of the wanted type.
func PayloadOf[P Payload](v Value) (payload P, ok bool) {
	if u, isUnknown := v.(*Unknown); isUnknown {
		payload, ok = u.Payload.(P)
	}
	return payload, ok
}

// isBuiltin reports whether it is a name that the language itself defines, such as str.
func (u *Unknown) isBuiltin() bool {
	return u.Path != "" && u.Owner == nil && u.From == Origins{} && u.Traits.Has(Truthy) && !strings.ContainsAny(u.Path, ".:(")
}

// Gap stands in Unknown.Text for a part that is not known.
const Gap = "${}"

// NoSuchMember is what Library.Member returns for a member that is known not to exist.
var NoSuchMember Value = &Unknown{}

// Unknown returns a new value that nothing is known of, except what the description says.
func (m *Machine) Unknown(description Unknown) *Unknown {
	description.id = m.newSymbol()
	description.identity = description.id
	return &description
}

// Data returns new unknown data.
func (m *Machine) Data(from Origins) *Unknown { return m.Unknown(Unknown{From: from}) }

// LibraryValue returns a library value that is certain to exist, such as a module or a client.
func (m *Machine) LibraryValue(path string) *Unknown {
	return m.Unknown(Unknown{Path: path, Traits: Truthy})
}

// A derivation is a pure operation on a value. Repeating it gives the same Unknown, so that
// two tests of one condition agree.
type derivation struct {
	of, with  Value
	operation string
}

// Derive returns the result of a pure operation on a value, which is the same each time.
func (m *Machine) Derive(of Value, operation string, description Unknown) *Unknown {
	return m.derive(derivation{of: of, operation: operation}, description)
}

func (m *Machine) derive(key derivation, description Unknown) *Unknown {
	u, ok := m.derived[key]
	if !ok {
		u = m.Unknown(description)
		m.derived[key] = u
	}
	return u
}
