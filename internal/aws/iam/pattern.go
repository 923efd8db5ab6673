package iam

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
)

// A pattern is a text with IAM's wildcards and with gaps, cut into what it matches by.
type pattern []token

type token struct {
	kind tokenKind
	text string // the character, or the whole gap
}

type tokenKind int

const (
	character tokenKind = iota
	anyCharacter
	wildcard
	freeGap // may hold anything
	nameGap // holds no slash, colon or wildcard
)

// parse cuts a text into tokens. The names are those of the gaps that hold one plain name.
func parse(text string, names ...string) pattern {
	p := make(pattern, 0, len(text))
	for text != "" {
		t := token{character, text[:1]}
		switch {
		case text[0] == '*':
			t.kind = wildcard
		case text[0] == '?':
			t.kind = anyCharacter
		case strings.HasPrefix(text, "${"), strings.HasPrefix(text, "{{"): // the second is a dynamic reference
			t = token{freeGap, text[:gapLength(text)]}
			if name := strings.Trim(t.text, "${}"); slices.Contains(names, name) || isPlainPseudoParameter(name) {
				t.kind = nameGap
			}
		}
		p, text = append(p, t), text[len(t.text):]
	}
	return p
}

// gapLength returns the length of the gap at the start of a text. Gaps may nest.
func gapLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func isPlainPseudoParameter(name string) bool {
	return slices.Contains([]string{"AWS::Partition", "AWS::Region", "AWS::AccountId", "AWS::StackName"}, name)
}

// gapNames returns the names of the gaps in a text.
func gapNames(text string) []string {
	var names []string
	for _, t := range parse(text) {
		if t.kind == freeGap && t.text != model.UnnamedGap {
			names = append(names, strings.Trim(t.text, "${}"))
		}
	}
	return names
}

func (t token) repeats() bool { return t.kind >= wildcard }

// admits reports whether two tokens can match one character.
func (t token) admits(other token) bool {
	switch {
	case t.kind == character && other.kind == character:
		return t.text == other.text
	case t.kind == nameGap && other.kind == character:
		return other.text != "/" && other.text != ":"
	case t.kind == character:
		return other.admits(t)
	}
	return true
}

// overlaps reports whether some text matches both patterns.
func (p pattern) overlaps(other pattern) bool {
	// row[j] says that some text matches both p[:i] and other[:j], where a token that repeats may go on.
	row, next := make([]bool, len(other)+1), make([]bool, len(other)+1)
	row[0] = true
	for i := 0; ; i++ {
		for j, theirs := range other {
			if row[j] && (theirs.repeats() || i < len(p) && p[i].repeats() && p[i].admits(theirs)) {
				row[j+1] = true
			}
		}
		if i == len(p) {
			return row[len(other)]
		}
		clear(next)
		for j, reached := range row {
			switch {
			case !reached:
			case p[i].repeats():
				next[j] = true
			case j == len(other) || !p[i].admits(other[j]):
			case other[j].repeats():
				next[j] = true
			default:
				next[j+1] = true
			}
		}
		row, next = next, row
	}
}

// covers reports whether p matches all that the other does, whatever fills their gaps.
func (p pattern) covers(other pattern) bool {
	row := make([]bool, len(other)+1) // row[j] says that the tokens so far cover other[:j]
	row[0] = true
	for _, ours := range p {
		if ours.kind == wildcard {
			for j := range other {
				row[j+1] = row[j+1] || row[j]
			}
			continue
		}
		for j := len(other); j > 0; j-- {
			theirs := other[j-1]
			same := ours.text == theirs.text && ours.text != model.UnnamedGap
			row[j] = row[j-1] && (same || ours.kind == anyCharacter && theirs.kind == character)
		}
		row[0] = false
	}
	return row[len(other)]
}

// split cuts a pattern at its first colons, into at most n parts.
func (p pattern) split(n int) []pattern {
	var parts []pattern
	for len(parts) < n-1 {
		at := slices.Index(p, token{character, ":"})
		if at < 0 {
			break
		}
		parts, p = append(parts, p[:at]), p[at+1:]
	}
	return append(parts, p)
}

func (p pattern) String() string {
	var text strings.Builder
	for _, t := range p {
		text.WriteString(t.text)
	}
	return text.String()
}

// matchesAction reports whether an action of a statement may match a name, and whether it must.
func matchesAction(written, name string) (may, must bool) {
	if !strings.ContainsAny(written, "*?{") {
		may = strings.EqualFold(strings.TrimSpace(written), name)
		return may, may
	}
	// Managed policies list thousands of actions, and most differ before their first wildcard.
	if start := written[:strings.IndexAny(written, "*?${")]; len(start) > len(name) || !strings.EqualFold(start, name[:len(start)]) {
		return false, false
	}
	ours, theirs := parse(strings.ToLower(written)), parse(strings.ToLower(name))
	return ours.overlaps(theirs), ours.covers(theirs)
}
