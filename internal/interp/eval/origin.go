package eval

import (
	"iter"
	"math/bits"

	"github.com/crlint/crlint/internal/source"
)

// An OriginKind is a kind of place that a value can come from. Kinds can be or-ed together.
type OriginKind uint32

// The kinds of origin.
const (
	Supplied OriginKind = 1 << iota // an input from the host, by its name
	Clock
	Random
	Deadline // the time that the program has left to run
	FileContent
	Failure // an error's text
	Timer   // the handle of the timer that was set at the Source's span
	Unread  // the result of code that is out of view
	widened // see Machine.Widened; the Source's name is the reason

	// FirstHostOrigin is the first kind that is the host's to define.
	FirstHostOrigin
)

// A Source is one place that a value came from.
type Source struct {
	Kind OriginKind
	Name string
	Span source.Span
}

// Origins is a set of one Machine's Sources. The zero value is empty: a constant.
type Origins struct {
	kinds OriginKind
	bits  string // indexes into Machine.sources
}

// Has reports whether some source is of one of the kinds.
func (o Origins) Has(kinds OriginKind) bool { return o.kinds&kinds != 0 }

// Union returns the sources of both.
func (o Origins) Union(other Origins) Origins {
	if len(o.bits) < len(other.bits) {
		o, other = other, o
	}
	for i := range len(other.bits) {
		if other.bits[i]&^o.bits[i] != 0 {
			bits := []byte(o.bits)
			for ; i < len(other.bits); i++ {
				bits[i] |= other.bits[i]
			}
			return Origins{o.kinds | other.kinds, string(bits)}
		}
	}
	return o
}

// Origin returns the set of one source.
func (m *Machine) Origin(s Source) Origins {
	index, ok := m.sourceAt[s]
	if !ok {
		index = len(m.sources)
		m.sourceAt[s] = index
		m.sources = append(m.sources, s)
	}
	bits := make([]byte, index/8+1)
	bits[index/8] = 1 << (index % 8)
	return Origins{s.Kind, string(bits)}
}

// Sources lists a set in the order in which the machine met them.
func (m *Machine) Sources(o Origins) []Source { return m.allSources(m.Without(o, widened)) }

func (m *Machine) allSources(o Origins) []Source {
	var sources []Source
	for i := range o.indexes() {
		sources = append(sources, m.sources[i])
	}
	return sources
}

// indexes yields the positions of the sources in Machine.sources.
func (o Origins) indexes() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(o.bits) {
			for rest := o.bits[i]; rest != 0; rest &= rest - 1 {
				if !yield(8*i + bits.TrailingZeros8(rest)) {
					return
				}
			}
		}
	}
}

// Without returns the sources that are of none of the kinds.
func (m *Machine) Without(o Origins, kinds OriginKind) Origins {
	if !o.Has(kinds) {
		return o
	}
	bits := []byte(o.bits)
	for i := range o.indexes() {
		if m.sources[i].Kind&kinds != 0 {
			bits[i/8] &^= 1 << (i % 8)
		}
	}
	for len(bits) > 0 && bits[len(bits)-1] == 0 {
		bits = bits[:len(bits)-1]
	}
	return Origins{o.kinds &^ kinds, string(bits)}
}

// Unread returns a value that came from code out of view.
func (m *Machine) Unread(from Origins) *Unknown {
	return m.Data(from.Union(m.Origin(Source{Kind: Unread})))
}

// Only returns the sources that are of one of the kinds.
func (m *Machine) Only(o Origins, kinds OriginKind) Origins { return m.Without(o, ^kinds) }
