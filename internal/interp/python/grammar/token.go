package grammar

import (
	"strings"

	"github.com/crlint/crlint/internal/source/lazy"
)

type kind uint8

const (
	endOfFile kind = iota
	name
	number
	text
	operator
	newline
	indent
	dedent
)

type token struct {
	kind       kind
	text       string
	start, end int
}

var (
	numberPattern = lazy.NewRegexp(`^(?i:0x[0-9a-f_]+|0o[0-7_]+|0b[01_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d[\d_]*)?j?)[lL]?`)
	oldNumber     = lazy.NewRegexp(`^0+[1-9]\d*$|[lL]$`)
	stringPrefix  = lazy.NewRegexp(`^(?i:[rubft]|[bft]r|r[bft]|ur)$`)
)

// longOperators has the longest first.
var longOperators = strings.Fields("**= //= >>= <<= ... ** // >> << <= >= == != <> -> := += -= *= /= %= &= |= ^= @=")

// A level is the indentation of a block, with a tab as 8 columns and as 1. Python 3 wants the two to agree.
type level struct{ wide, narrow int }

// next reads the next token into c.token.
func (c *checker) next() {
	c.previous = c.token
	if c.dedents > 0 {
		c.dedents--
		c.token.kind = dedent
		return
	}
	startsLine := c.previous.kind == newline
	lineStart := c.skipSpace(startsLine)
	c.token = token{start: c.offset, end: c.offset}
	if startsLine {
		if c.lineStart = c.offset; c.changeLevel(c.code[lineStart:c.offset]) {
			return
		}
	}
	switch {
	case c.offset < len(c.code):
		c.token.kind = c.scanToken()
	case len(c.brackets) > 0:
		open := c.brackets[len(c.brackets)-1]
		c.failAt(open, "this "+c.code[open:open+1]+" is never closed")
	case !startsLine && c.previous.kind != dedent && c.previous.kind != endOfFile:
		c.token.kind = newline
	}
	c.token.text, c.token.end = c.code[c.token.start:c.offset], c.offset
}

// skipSpace passes over spaces, comments and the line ends that mean nothing. It returns where the last line started.
func (c *checker) skipSpace(startsLine bool) (lineStart int) {
	for lineStart = c.offset; c.offset < len(c.code); c.offset++ {
		switch rest := c.code[c.offset:]; rest[0] {
		case ' ', '\t', '\f':
		case '#':
			c.inert = append(c.inert, Range{c.offset, c.offset + lineLength(rest)})
			c.offset += lineLength(rest) - 1
		case '\r', '\n':
			if !startsLine && len(c.brackets) == 0 {
				return lineStart
			}
			lineStart = c.offset + 1
		case '\\':
			if lineLength(rest) > 1 {
				c.failAt(c.offset, "a backslash outside a string must end its line")
			}
			c.offset = len(c.code) - len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "\r"), "\n")) - 1
		default:
			return lineStart
		}
	}
	return c.offset
}

func lineLength(code string) int {
	if end := strings.IndexAny(code, "\r\n"); end >= 0 {
		return end
	}
	return len(code)
}

// changeLevel makes the token an indent or a dedent, if the line's margin calls for one.
func (c *checker) changeLevel(margin string) bool {
	const tab = 8
	margin, _, _ = strings.Cut(margin[strings.LastIndexByte(margin, '\f')+1:], "\\")
	now := level{narrow: len(margin)}
	for _, space := range margin {
		if now.wide++; space == '\t' {
			now.wide = (now.wide + tab - 1) / tab * tab
		}
	}
	c.noteGap()
	if outer := c.levels[len(c.levels)-1]; now.wide > outer.wide {
		c.checkTabs(now.narrow > outer.narrow)
		c.levels, c.token.kind = append(c.levels, now), indent
		return true
	}
	depth := len(c.levels)
	for now.wide < c.levels[len(c.levels)-1].wide {
		c.levels = c.levels[:len(c.levels)-1]
	}
	if now.wide != c.levels[len(c.levels)-1].wide {
		c.fail("this line's indentation matches no outer block")
	}
	c.checkTabs(now == c.levels[len(c.levels)-1])
	if depth == len(c.levels) {
		return false
	}
	c.dedents, c.token.kind = depth-len(c.levels)-1, dedent
	return true
}

func (c *checker) checkTabs(agree bool) {
	if !agree && c.version.Major == 3 {
		c.fail("this line's indentation mixes tabs and spaces")
	}
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isWordByte(b byte) bool {
	return b == '_' || isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'z' || b >= 0x80
}

func isQuote(b byte) bool { return b == '"' || b == '\'' }

func (c *checker) scanToken() kind {
	switch rest := c.code[c.offset:]; {
	case rest[0] == '\r' || rest[0] == '\n':
		c.offset++
		return newline
	case isDigit(rest[0]) || rest[0] == '.' && len(rest) > 1 && isDigit(rest[1]):
		literal := numberPattern.FindString(rest)
		if oldNumber.MatchString(literal) {
			c.onlyPython2("the number " + literal)
		}
		c.offset += len(literal)
		return number
	case isWordByte(rest[0]) || isQuote(rest[0]):
		return c.scanWord()
	}
	c.scanOperator()
	return operator
}

// scanWord reads a name, or a string with its prefix.
func (c *checker) scanWord() kind {
	start := c.offset
	for c.offset < len(c.code) && isWordByte(c.code[c.offset]) {
		c.offset++
	}
	word := c.code[start:c.offset]
	if c.offset < len(c.code) && isQuote(c.code[c.offset]) && (word == "" || stringPrefix.MatchString(word)) {
		c.scanString(start, strings.ToLower(word))
		return text
	}
	// Text that was pasted from a word processor.
	if i := strings.IndexAny(word, "\u00a0\u200b‘’“”–—"); i >= 0 {
		c.failAt(start+i, "this character cannot stand outside a string")
	}
	return name
}

func (c *checker) scanOperator() {
	rest := c.code[c.offset:]
	if closer := strings.IndexByte(")]}", rest[0]); closer >= 0 {
		if len(c.brackets) == 0 || c.code[c.brackets[len(c.brackets)-1]] != "([{"[closer] {
			c.fail("this " + rest[:1] + " closes nothing")
		}
		c.brackets = c.brackets[:len(c.brackets)-1]
	} else if strings.IndexByte("([{", rest[0]) >= 0 {
		c.brackets = append(c.brackets, c.offset)
	}
	for _, long := range longOperators {
		if strings.HasPrefix(rest, long) {
			c.offset += len(long)
			return
		}
	}
	c.offset++
}

func (c *checker) scanString(start int, prefix string) {
	defer c.nest()()
	switch {
	case prefix == "ur":
		c.onlyPython2("the prefix ur")
	case strings.Contains(prefix, "t"):
		c.since(14, "a template string")
	case strings.Contains(prefix, "f"):
		c.since(6, "an f-string")
	}
	quote := c.code[c.offset : c.offset+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(c.code[c.offset:], triple) {
		quote = triple
	}
	hasFields := strings.ContainsAny(prefix, "ft")
	for c.offset += len(quote); c.offset < len(c.code); c.offset++ {
		switch rest := c.code[c.offset:]; {
		case strings.HasPrefix(rest, quote):
			c.offset += len(quote)
			return
		case strings.HasPrefix(rest, "\\\r\n"):
			c.offset += 2
		case strings.HasPrefix(rest, `\N{`) && !strings.Contains(prefix, "r"):
			c.offset += 2
		case rest[0] == '\\' && !strings.HasPrefix(rest, `\{`), hasFields && strings.HasPrefix(rest, "{{"):
			c.offset++
		case rest[0] == '\n' && len(quote) == 1:
			c.failAt(start, "this string is never closed")
		case hasFields && rest[0] == '{':
			c.scanField(quote)
		}
	}
	c.failAt(start, "this string is never closed")
}

// scanField goes to the brace that closes a field of an f-string. The expression in it is not checked.
func (c *checker) scanField(quote string) {
	defer c.nest()()
	start, depth, inFormat := c.offset, 0, false
	for c.offset++; c.offset < len(c.code); c.offset++ {
		switch b := c.code[c.offset]; {
		case b == '}' && depth == 0:
			if strings.Contains(c.code[start:c.offset], quote) {
				c.since(12, "an f-string's own quote inside its braces")
			}
			return
		case inFormat && b == '{':
			c.scanField(quote)
		case inFormat:
		case isWordByte(b) || isQuote(b):
			c.scanWord()
			c.offset--
		case b == '#':
			c.offset += lineLength(c.code[c.offset:])
		case b == ':':
			inFormat = depth == 0
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			depth--
		}
	}
	c.failAt(start, "this { of an f-string is never closed")
}
