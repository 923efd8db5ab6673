package signatures

import "bytes"

// An outline is the top level of a file.
type outline struct {
	packageName  string
	headerEnd    int // the end of the package clause
	declarations []topLevel
}

type topLevel struct {
	names      []string
	start, end int
}

// A skimmer splits well-formed Go into words and punctuation. It is several times faster than
// go/scanner, as it keeps no text and no lines, and jumps over comments.
type skimmer struct {
	src       []byte
	start, at int  // of the latest token, and after it
	depth     int  // of brackets, after the latest token
	token     byte // its first byte, one of the constants below, or 0 at the end
	before    byte // the token before it
}

const (
	word      = 'a' // an identifier, keyword, number, string or rune
	semicolon = ';' // written, or implied by a line end
)

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

func (s *skimmer) text() []byte { return s.src[s.start:s.at] }

func (s *skimmer) next() byte {
	s.before, s.token = s.token, 0
	for s.token == 0 && s.at < len(s.src) {
		s.start = s.at
		s.at++
		s.token = s.scan(s.src[s.start])
	}
	return s.token
}

// scan finishes the token that starts with c. It returns 0 for white space and comments.
func (s *skimmer) scan(c byte) byte {
	switch c {
	case ' ', '\t', '\r':
		return 0
	case '\n':
		if s.before == word || s.before == ')' || s.before == ']' || s.before == '}' {
			return semicolon
		}
		return 0
	case '(', '[', '{':
		s.depth++
	case ')', ']', '}':
		s.depth--
	case '/':
		return s.comment()
	case '`':
		s.skipTo("`", 1)
		return word
	case '"', '\'':
		for ; s.at < len(s.src) && s.src[s.at] != c; s.at++ {
			if s.src[s.at] == '\\' {
				s.at++
			}
		}
		s.at = min(s.at+1, len(s.src))
		return word
	}
	if !isWordByte(c) {
		return c
	}
	for s.at < len(s.src) && isWordByte(s.src[s.at]) {
		s.at++
	}
	return word
}

func (s *skimmer) comment() byte {
	switch rest := s.src[s.at:]; {
	case bytes.HasPrefix(rest, []byte("/")):
		s.skipTo("\n", 0)
	case bytes.HasPrefix(rest, []byte("*")):
		s.at++
		s.skipTo("*/", 2)
	default:
		return '/'
	}
	return 0
}

// skipTo moves to a mark, and then some bytes further.
func (s *skimmer) skipTo(mark string, further int) {
	if i := bytes.Index(s.src[s.at:], []byte(mark)); i >= 0 {
		s.at += i + further
	} else {
		s.at = len(s.src)
	}
}

// inDeclaration reads a token, and reports whether it belongs to the declaration at hand.
func (s *skimmer) inDeclaration() bool {
	return s.next() != 0 && (s.token != semicolon || s.depth > 0)
}

func skim(src []byte) outline {
	var found outline
	s := &skimmer{src: src}
	if bytes.HasPrefix(src, []byte("\ufeff")) {
		s.at = len("\ufeff")
	}
	for s.next() != 0 {
		switch string(s.text()) {
		case "package":
			s.next()
			found.packageName, found.headerEnd = string(s.text()), s.at
		case "func":
			found.declarations = append(found.declarations, s.function())
		case "type", "var", "const":
			found.declarations = append(found.declarations, s.general())
		}
	}
	return found
}

// function reads a function or method. Its body is the last pair of braces.
func (s *skimmer) function() topLevel {
	top := topLevel{start: s.start}
	name := ""
	if s.next() == word {
		name = string(s.text())
	}
	// The receiver's type is its last word outside square brackets.
	for s.depth > 0 && s.next() != 0 {
		if s.token == word && s.depth == 1 {
			name = string(s.text())
		}
	}
	isStructure := false
	for s.inDeclaration() {
		if s.token == '{' && s.depth == 1 && !isStructure {
			top.end = s.start
		}
		isStructure = s.depth == 0 && (string(s.text()) == "struct" || string(s.text()) == "interface")
	}
	if top.names = []string{name}; top.end == 0 {
		top.end = s.at
	}
	return top
}

// general reads a type, var or const declaration, grouped or not.
func (s *skimmer) general() topLevel {
	top := topLevel{start: s.start}
	specDepth, naming := 0, true
	for first := true; s.inDeclaration(); first = false {
		switch {
		case first && s.token == '(':
			specDepth = 1
		case s.depth != specDepth:
			naming = false
		case s.token == semicolon:
			naming = true
		case naming && s.token == word && (first || s.before != word):
			top.names = append(top.names, string(s.text()))
		case s.token != ',':
			naming = false
		}
	}
	top.end = s.at
	return top
}
