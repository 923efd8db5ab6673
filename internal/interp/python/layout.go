package python

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// checkLayout finds the mistakes that every version of Python rejects: in brackets, quotes,
// colons and indentation. The grammar cannot tell those from forms that it lacks, and it
// accepts bad indentation. Flawed says whether the grammar found fault with the text.
func checkLayout(text *source.Text, flawed bool) error {
	s := layoutScanner{code: text.Content, indents: []int{0}}
	for s.offset < len(s.code) && s.problem == "" {
		s.scanLine()
	}
	if s.problem != "" && s.hasGap {
		return &syntax.Error{Span: text.Span(s.problemAt, s.problemAt+1), Message: "the template fills in the indentation of this Python"}
	}
	if s.problem == "" || s.lexical && !flawed || s.uncertain {
		return nil
	}
	return &syntax.Error{Span: text.Span(s.problemAt, s.problemAt+1), Message: s.problem, Certain: true}
}

type layoutScanner struct {
	code        string
	offset      int
	indents     []int
	expectBlock bool

	problem   string
	problemAt int
	lexical   bool // the problem is not one of indentation
	// uncertain is set by text that could hide the real layout.
	uncertain bool
	hasGap    bool // a line starts with a placeholder
}

func (s *layoutScanner) fail(at int, lexical bool, problem string) {
	if s.problem == "" {
		s.problem, s.problemAt, s.lexical = problem, at, lexical
	}
}

// scanLine scans one logical line.
func (s *layoutScanner) scanLine() {
	indent := 0
	for ; s.offset < len(s.code) && strings.IndexByte(" \t\f", s.code[s.offset]) >= 0; s.offset++ {
		if indent++; s.code[s.offset] == '\t' {
			indent = (indent + 7) / 8 * 8
		}
	}
	start := s.offset
	last, hasColon := s.scanTokens()
	if last == 0 {
		return
	}
	line := s.code[start:s.offset]
	s.uncertain, s.hasGap = s.uncertain || line[0] == '\\', s.hasGap || strings.HasPrefix(line, source.PlaceholderPrefix)
	s.checkIndent(start, indent)
	s.expectBlock = last == ':'
	keyword := line[:max(strings.IndexAny(line+" ", " \t\r\n("), 0)]
	switch keyword {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "def", "class", "with":
		if !hasColon {
			s.fail(start, true, "a colon is missing at the end of this "+keyword)
		}
	}
}

func (s *layoutScanner) checkIndent(at, indent int) {
	switch current := s.indents[len(s.indents)-1]; {
	case s.expectBlock && indent <= current:
		s.fail(at, false, "an indented block is missing")
	case s.expectBlock:
		s.indents = append(s.indents, indent)
	case indent > current:
		s.fail(at, false, "this line is indented for no reason")
	default:
		for indent < s.indents[len(s.indents)-1] {
			s.indents = s.indents[:len(s.indents)-1]
		}
		if indent != s.indents[len(s.indents)-1] {
			s.fail(at, false, "this line's indentation matches no outer block")
		}
	}
}

// scanTokens returns the last character of the logical line, and whether it has a colon outside brackets.
func (s *layoutScanner) scanTokens() (last byte, hasColon bool) {
	var open []int
	for s.offset < len(s.code) && s.problem == "" {
		c := s.code[s.offset]
		s.offset++
		switch c {
		case '\n':
			if len(open) == 0 {
				return last, hasColon
			}
			continue
		case ' ', '\t', '\r', '\f':
			continue
		case '#':
			for s.offset < len(s.code) && s.code[s.offset] != '\n' {
				s.offset++
			}
			continue
		case '\\':
			s.offset = len(s.code) - len(strings.TrimPrefix(strings.TrimPrefix(s.code[s.offset:], "\r"), "\n"))
		case '"', '\'':
			s.scanString(s.offset - 1)
		case ':':
			hasColon = hasColon || len(open) == 0
		case '(', '[', '{':
			open = append(open, s.offset-1)
		case ')', ']', '}':
			if len(open) == 0 || s.code[open[len(open)-1]] != "([{"[strings.IndexByte(")]}", c)] {
				s.fail(s.offset-1, true, "this "+string(c)+" closes nothing")
				continue
			}
			open = open[:len(open)-1]
		}
		last = c
	}
	if len(open) > 0 {
		s.fail(open[len(open)-1], true, "this "+string(s.code[open[len(open)-1]])+" is never closed")
	}
	return last, hasColon
}

func (s *layoutScanner) scanString(start int) {
	quote := s.code[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.code[start:], triple) {
		quote = triple
	}
	for s.offset = start + len(quote); s.offset < len(s.code); s.offset++ {
		switch c := s.code[s.offset]; {
		case strings.HasPrefix(s.code[s.offset:], "\\\r\n"):
			s.offset += 2
		case c == '\\':
			s.offset++
		case strings.HasPrefix(s.code[s.offset:], quote):
			s.noteNestedQuotes(start)
			s.offset += len(quote)
			return
		case c == '\n' && len(quote) == 1:
			s.noteNestedQuotes(start)
			s.fail(start, true, "this string is never closed")
			return
		}
	}
	s.offset = len(s.code)
	s.fail(start, true, "this string is never closed")
}

// noteNestedQuotes allows for Python 3.12, where the braces of an f-string can hold quotes and line ends.
func (s *layoutScanner) noteNestedQuotes(start int) {
	prefix, body := s.code[max(start-2, 0):start], s.code[start:s.offset]
	if strings.ContainsAny(prefix, "fFtT") && strings.Count(body, "{") > strings.Count(body, "}") {
		s.uncertain = true
	}
}
