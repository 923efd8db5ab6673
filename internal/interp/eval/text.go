package eval

import (
	"slices"
	"strings"
)

// IsText reports whether a value is certain to be a string.
func IsText(v Value) bool {
	if u, ok := v.(*Unknown); ok {
		return u.Traits.Has(IsString)
	}
	_, ok := TextOf(v)
	return ok
}

// isAlwaysText reports whether a value is a string on each of the paths that were merged.
func (st *State) isAlwaysText(v Value) bool {
	return !slices.ContainsFunc(st.Alternatives(v), func(v Value) bool { return !IsText(v) })
}

// PiecesOf returns the values that a text was joined from, in order, or else the value itself.
func PiecesOf(v Value) []Value {
	const maxPieces = 16
	pieces := []Value{v}
	for i := 0; i < len(pieces) && len(pieces) < maxPieces; {
		if u, ok := pieces[i].(*Unknown); ok && u.joined != nil && !u.joined.hasChoices {
			pieces = slices.Replace(pieces, i, i+1, u.joined.parts...)
		} else {
			i++
		}
	}
	return pieces
}

// maySpell reports whether an unknown can be a text, going by the literals that it starts and ends with.
func (u *Unknown) maySpell(text string) bool {
	if u.joined == nil {
		return true
	}
	pieces := PiecesOf(u)
	start, _ := TextOf(pieces[0])
	end, _ := TextOf(pieces[len(pieces)-1])
	return strings.HasPrefix(text, start) && strings.HasSuffix(text, end)
}

// differInLength reports whether two texts are joined from the same unknown pieces, and from literals of different lengths.
func differInLength(a, b *Unknown) bool {
	if a.joined == nil && b.joined == nil {
		return false
	}
	measure := func(text Value) (unknown []Value, length int) {
		for _, piece := range PiecesOf(text) {
			if known, isKnown := TextOf(piece); isKnown {
				length += len(known)
			} else {
				unknown = append(unknown, piece)
			}
		}
		return unknown, length
	}
	inA, lengthOfA := measure(a)
	inB, lengthOfB := measure(b)
	return lengthOfA != lengthOfB && slices.Equal(inA, inB)
}

// maxText bounds a computed string; a longer one is unknown.
const maxText = 1 << 20

// Concat joins the text of values.
func (m *Machine) Concat(st *State, parts ...Value) Value {
	var text strings.Builder
	traits, known := IsString, true
	for _, part := range parts {
		piece := Gap
		switch part := st.Deref(part).(type) {
		case *Scalar:
			piece = m.Semantics.Show(part)
			if piece != "" {
				traits |= Truthy
			}
		case *Unknown:
			if len(parts) == 1 && part.Traits.Has(IsString) {
				return part
			}
			known, traits = false, traits|part.Traits&Truthy
			if part.Text != "" {
				piece = part.Text
			}
		default:
			known = false
		}
		if text.Len()+len(piece) > maxText {
			piece, known = Gap, false
		}
		text.WriteString(piece)
	}
	m.Spend(text.Len() / 256)
	var from Origins
	for _, part := range parts {
		from = from.Union(m.OriginsOfText(st, part))
	}
	if known {
		return &Scalar{Kind: StringKind, Text: text.String(), From: from}
	}
	joined := &joinedText{}
	for _, part := range parts {
		joined.parts = append(joined.parts, st.Alternatives(part)...)
	}
	joined.hasChoices = len(joined.parts) != len(parts)
	return m.Unknown(Unknown{From: from, Traits: traits, Text: text.String(), joined: joined})
}
