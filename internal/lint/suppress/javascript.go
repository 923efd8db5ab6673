package suppress

import (
	"strings"
	"unicode"
)

func javaScriptComments(text string) []comment {
	var (
		all    []comment
		braces []bool // for each open brace, whether it is the ${ of a template literal
		code   int    // the offset after the last token
	)
	for i := 0; i < len(text); {
		c, next := text[i], i+1
		switch {
		case strings.HasPrefix(text[i:], "//") || strings.HasPrefix(text[i:], "/*"):
			var found comment
			found, i = slashComment(text, i)
			all = append(all, found)
			continue
		case c <= ' ':
			i++
			continue
		case c == '"' || c == '\'':
			next = stringEnd(text, next, string(c))
		case c == '/' && startsOperand(text[:code]):
			next = regexpEnd(text, next)
		case c == '{':
			braces = append(braces, false)
		case c == '}' && len(braces) > 0 && !braces[len(braces)-1]:
			braces = braces[:len(braces)-1]
		case c == '`' || c == '}' && len(braces) > 0:
			if c == '}' {
				braces = braces[:len(braces)-1]
			}
			if next = templateEnd(text, next); text[next-1] == '{' {
				braces = append(braces, true)
			}
		}
		i, code = next, next
	}
	return all
}

// startsOperand reports whether a slash after this code opens a regular expression, and does not divide.
func startsOperand(code string) bool {
	rest := strings.TrimRightFunc(code, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' })
	switch code[len(rest):] {
	case "return", "typeof", "case", "in", "of", "void", "delete", "else", "do", "await", "yield", "throw":
		return true
	case "":
		return code == "" || !strings.ContainsAny(code[len(code)-1:], ")]'\"`") && !strings.HasSuffix(code, "++") && !strings.HasSuffix(code, "--")
	}
	return false
}

// regexpEnd returns the offset after the regular expression whose pattern starts at an offset.
func regexpEnd(text string, offset int) int {
	inClass := false
	for i := offset; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = text[i] == '['
		case '\n':
			return i
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return len(text)
}

// templateEnd returns the offset after the next ` or ${ of a template literal.
func templateEnd(text string, offset int) int {
	for i := offset; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i + 1
		case strings.HasPrefix(text[i:], "${"):
			return i + len("${")
		}
	}
	return len(text)
}
