package api

import (
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/aws/table"
)

// A Kind is the type of a Shape.
type Kind int

// The kinds of shape.
const (
	Structure Kind = iota
	List
	Map // with strings for keys
	String
	Integer
	Float
	Boolean
	Timestamp
	Blob
	Document // any JSON value
)

// kinds holds the first character of each code but a structure's, which is its number in the table.
// The code of a list or a map goes on with that of its elements.
var kinds = map[byte]Kind{'[': List, '{': Map, 's': String, 'i': Integer, 'f': Float, 'b': Boolean, 't': Timestamp, 'x': Blob, 'd': Document}

// A Shape is the type of a parameter or a result. The zero Shape is a structure with no members.
type Shape struct {
	service *Service
	code    string
}

// A Member is one field of a structure.
type Member struct {
	Name string
	Shape
	Required bool // and no SDK fills it in, as they do an idempotency token
}

// Kind returns the type of the shape.
func (s Shape) Kind() Kind {
	if s.code == "" {
		return Structure
	}
	return kinds[s.code[0]]
}

// Element returns the shape of the elements of a List or a Map.
func (s Shape) Element() Shape { return Shape{s.service, s.code[1:]} }

// Members returns the fields of a Structure, in order.
func (s Shape) Members() []Member {
	if s.code == "" || s.Kind() != Structure {
		return nil
	}
	return cached(&s.service.structures, s.code, func() []Member {
		row, _ := table.Get[string](s.service.table, s.code)
		var members []Member
		for entry := range strings.FieldsSeq(row) {
			at := strings.IndexAny(entry, ":!")
			members = append(members, Member{Name: entry[:at], Shape: Shape{s.service, entry[at+1:]}, Required: entry[at] == '!'})
		}
		return members
	})
}

// Member returns the field of a Structure with exactly that name.
func (s Shape) Member(name string) (Member, bool) {
	for _, member := range s.Members() {
		if member.Name == name {
			return member, true
		}
	}
	return Member{}, false
}

// At follows a path such as "Reservations.0.Instances" as far as it exists. It returns the shape
// that it reached and the steps that are left. Any path exists inside a Document or a Map's keys.
func (s Shape) At(path string) (Shape, []string) {
	steps := strings.Split(path, ".")
	for i, step := range steps {
		member, isMember := s.Member(step)
		_, notIndex := strconv.Atoi(step)
		switch {
		case isMember:
			s = member.Shape
		case s.Kind() == List && notIndex == nil:
			s = s.Element()
		case s.Kind() == Map && i == len(steps)-1:
			s = s.Element()
		case s.Kind() == Map, s.Kind() == Document: // a key may hold dots itself
			return Shape{s.service, "d"}, nil
		default:
			return s, steps[i:]
		}
	}
	return s, nil
}
