package tree

import (
	"strings"
	"unicode/utf8"
)

// A locator finds where YAML nodes start and end; the parser gives only the line and column of
// their first tag, anchor or character. Nodes come in order, so it keeps its place.
type locator struct {
	content                         string
	line, column, lineStart, offset int
}

// seek returns the offset of a line and column.
func (l *locator) seek(line, column int) int {
	for l.line > line && l.line > 1 {
		previous := strings.TrimSuffix(strings.TrimSuffix(l.content[:l.lineStart], "\n"), "\r")
		l.startLine(l.line-1, strings.LastIndexAny(previous, "\r\n")+1)
	}
	for l.line < line {
		end := lineEnd(l.content, l.offset)
		switch {
		case end == len(l.content):
			return end
		case strings.HasPrefix(l.content[end:], "\r\n"):
			end++
		}
		l.startLine(l.line+1, end+1)
	}
	for ; l.column > column && l.offset > l.lineStart; l.column-- {
		_, size := utf8.DecodeLastRuneInString(l.content[:l.offset])
		l.offset -= size
	}
	for ; l.column < column && l.offset < len(l.content) && l.content[l.offset] != '\n' && l.content[l.offset] != '\r'; l.column++ {
		_, size := utf8.DecodeRuneInString(l.content[l.offset:])
		l.offset += size
	}
	return l.offset
}

func (l *locator) startLine(line, start int) {
	l.line, l.column, l.lineStart, l.offset = line, 1, start, start
}

// skipBlank skips white space and comments.
func (l *locator) skipBlank(i int) int {
	for i = skipSpace(l.content, i); i < len(l.content) && l.content[i] == '#'; {
		i = skipSpace(l.content, lineEnd(l.content, i))
	}
	return i
}

// skipProperties returns the end of the tag and the anchor at i, if there are any.
func (l *locator) skipProperties(i int) int {
	end := i
	for seen := byte(0); i < len(l.content) && (l.content[i] == '!' || l.content[i] == '&') && l.content[i] != seen; {
		isSecond := seen != 0
		seen = l.content[i]
		end = i
		for end < len(l.content) && !isSpace(l.content[end]) && strings.IndexByte(",]}", l.content[end]) < 0 {
			end++
		}
		if isSecond {
			break
		}
		i = l.skipBlank(end)
	}
	return end
}

// scalarExtent returns where a scalar is written, without its tag and anchor.
func (l *locator) scalarExtent(start int, node *Node) (int, int) {
	start = l.skipProperties(start)
	if node.Style == Plain && node.Text == "" {
		return start, start
	}
	start = l.skipBlank(start)
	switch {
	case start == len(l.content):
		return start, start
	case node.Style == SingleQuoted || node.Style == DoubleQuoted:
		return start, quotedEnd(l.content, start)
	case node.Style == Block && strings.TrimSpace(node.Text) == "":
		return start, skipWord(l.content, start)
	case node.Style == Block:
		return start, wordsEnd(l.content, lineEnd(l.content, start), node.Text)
	}
	return start, wordsEnd(l.content, start, node.Text)
}

// wordsEnd returns where text ends in content, which has the same words with other spacing.
func wordsEnd(content string, i int, text string) int {
	for j := skipSpace(text, 0); j < len(text); j = skipSpace(text, j) {
		i = skipSpace(content, i)
		length := sameRun(content[i:], text[j:])
		i, j = min(i+length, len(content)), j+length
	}
	return i
}

// sameRun returns the length of a start of text that is written byte for byte: the rest of its line
// if that is so, and else its first word.
func sameRun(written, text string) int {
	// Folded text is one long line, which must not be searched to its end for every word.
	const longestLine = 256
	line, _, _ := strings.Cut(text[:min(len(text), longestLine)], "\n")
	if line = strings.TrimRight(line, " \t\r"); strings.HasPrefix(written, line) {
		return len(line)
	}
	return skipWord(text, 0)
}

// flowEnd returns the end of the flow collection at start, given the end of its last value.
func (l *locator) flowEnd(start, last int) int {
	if start >= len(l.content) || l.content[start] != '[' && l.content[start] != '{' {
		return last // the pair in [key: value] has no brackets of its own
	}
	for i := l.skipBlank(last); i < len(l.content); i = l.skipBlank(i + 1) {
		if l.content[i] == ']' || l.content[i] == '}' {
			return i + 1
		}
	}
	return last
}
