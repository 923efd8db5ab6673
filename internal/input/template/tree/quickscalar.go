package tree

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crlint/crlint/internal/source"
)

// scalar reads a plain or quoted scalar in a collection whose column is indent.
func (r *quickReader) scalar(indent int, inFlow bool) *Node {
	switch c := r.peek(0); {
	case c == '"' || c == '\'':
		return r.quoted(indent)
	case strings.IndexByte("?,[]{}#&*!|>%@`\t\n", c) >= 0, (c == '-' || c == ':') && strings.IndexByte(" \t\n,[]{}", r.peek(1)) >= 0, c == ':' && inFlow, r.atDocumentMark():
		return r.decline()
	}
	return r.plain(indent, inFlow)
}

func (r *quickReader) atDocumentMark() bool {
	return r.column() == 0 && (strings.HasPrefix(r.text[r.at:], "---") || strings.HasPrefix(r.text[r.at:], "..."))
}

func (r *quickReader) plain(indent int, inFlow bool) *Node {
	start := r.at
	end := r.plainLine(inFlow)
	firstEnd := end
	for r.at < len(r.text) && r.text[r.at] == '\n' {
		for r.at < len(r.text) && r.text[r.at] == '\n' {
			r.at++
			r.lineStart = r.at
			r.skipSpaces()
		}
		if r.column() <= max(indent, 0) || r.peek(0) == '#' {
			break
		}
		next := r.at
		if last := r.plainLine(inFlow); last > next {
			end = last
		}
	}
	if end < r.lineStart && r.peek(0) == ':' {
		return r.decline() // the colon is not that of a key
	}
	if end > firstEnd {
		return r.askLibrary(start, end)
	}
	kind, isClear := plainKind(r.text[start:end])
	if !isClear {
		return r.askLibrary(start, end)
	}
	return r.finish(Node{Kind: kind, Text: r.text[start:end]}, start, end)
}

// plainLine goes to where a plain scalar or its line stops, and returns the end of the last word.
func (r *quickReader) plainLine(inFlow bool) (end int) {
	for end = r.at; r.at < len(r.text); r.at++ {
		switch r.text[r.at] {
		case ' ':
			continue
		case '\n', '\t':
			return end
		case '#':
			if r.text[r.at-1] == ' ' {
				return end
			}
		case ':':
			if isSpace(r.peek(1)) || inFlow && strings.IndexByte(",[]{}", r.peek(1)) >= 0 {
				return end
			}
		case ',', '[', ']', '{', '}', '?':
			if inFlow {
				return end
			}
		}
		end = r.at + 1
	}
	return end
}

// plainKind returns the kind of a plain scalar, unless it may be one of the rarer forms of a number.
func plainKind(text string) (kind Kind, isClear bool) {
	switch text {
	case "~", "null", "Null", "NULL":
		return Null, true
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool, true
	}
	switch {
	case isOldBool(text):
		return Bool, true
	case text[0] < '+' || text[0] > '9':
		return String, true
	case strings.Trim(text, "0123456789.-") != "":
		return String, strings.Trim(text, "0123456789.-+_abcdefinoxABCDEFINOX") != ""
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return String, true
	}
	return Number, true
}

func (r *quickReader) quoted(indent int) *Node {
	start, end := r.at, quotedEnd(r.text, r.at)
	written := r.text[start:end]
	inner := strings.TrimSuffix(written[1:], written[:1])
	r.at = end
	switch {
	case strings.Contains(inner, "\n"):
		r.lineStart = start + strings.LastIndexByte(written, '\n') + 1
		for _, line := range strings.Split(written, "\n")[1:] {
			if line != "" && indentOf(line) <= max(indent, 0) {
				return r.decline()
			}
		}
	case end == len(r.text): // the quote may be open
	case written[0] == '\'':
		return r.finish(Node{Kind: String, Style: SingleQuoted, Text: strings.ReplaceAll(inner, "''", "'")}, start, end)
	case !strings.Contains(inner, `\`):
		return r.finish(Node{Kind: String, Style: DoubleQuoted, Text: inner}, start, end)
	case !strings.Contains(inner, `\u`) && !strings.Contains(inner, `\/`): // the other escapes of JSON are YAML's too
		if text, err := jsontext.AppendUnquote(nil, []byte(written)); err == nil {
			return r.finish(Node{Kind: String, Style: DoubleQuoted, Text: string(text)}, start, end)
		}
	}
	return r.askLibrary(start, end)
}

// askLibrary has the library read one scalar, as the value of a key.
func (r *quickReader) askLibrary(start, end int) *Node {
	alone := &source.File{Content: "k: " + r.text[start:end]}
	documents, err := parseWithLibrary(alone, alone.Content)
	if err != nil || len(documents) != 1 || len(documents[0].Fields) != 1 {
		return r.decline()
	}
	return r.finish(*documents[0].Fields[0].Value, start, end)
}

// blockScalar reads the text after | or >.
func (r *quickReader) blockScalar(indent int) *Node {
	start, isFolded, isStripped := r.at, r.peek(0) == '>', r.peek(1) == '-'
	if r.at++; isStripped {
		r.at++
	}
	if r.skipSpaces(); r.peek(0) == '#' && r.text[r.at-1] == ' ' {
		r.at = lineEnd(r.text, r.at)
	}
	first := skipSpace(r.text, r.at)
	margin := first - strings.LastIndexByte(r.text[:first], '\n') - 1
	if r.peek(0) != '\n' || first == len(r.text) || margin <= max(indent, 0) || strings.Contains(r.text[r.at:first], "\t") {
		return r.decline()
	}
	r.at++
	body := r.indentedLines(margin)
	text := blockText(body, margin, isFolded)
	if isStripped {
		text = strings.TrimSuffix(text, "\n")
	}
	// How YAML reads spaces before the first line, and after the last line break, is left to the library.
	if strings.TrimSpace(text) == "" || strings.HasPrefix(strings.TrimLeft(text, "\n"), " ") || r.at == len(r.text) && strings.HasSuffix(body, " ") || strings.HasSuffix(body, "\t") {
		return r.decline()
	}
	return r.finish(Node{Kind: String, Style: Block, Text: text}, start, r.at-len(body)+len(strings.TrimRight(body, " \t\n")))
}

// indentedLines reads the lines that are blank or start at the margin or beyond.
func (r *quickReader) indentedLines(margin int) string {
	start := r.at
	for line := range strings.Lines(r.text[start:]) {
		if spaces := indentOf(line); spaces < margin && line[spaces:] != "\n" {
			break
		}
		r.at += len(line)
	}
	r.lineStart = r.at
	return r.text[start:r.at]
}

// blockText returns the lines without their margin, and with at most one line break after the last.
// Folding joins the lines that start at the margin.
func blockText(body string, margin int, isFolded bool) string {
	var text strings.Builder
	text.Grow(len(body))
	breaks, canFold := 0, false
	for line := range strings.Lines(body) {
		line = strings.TrimSuffix(line, "\n")
		if len(line) <= margin {
			breaks++
			continue
		}
		line = line[margin:]
		folds := isFolded && !isSpace(line[0])
		if folds && canFold {
			if breaks--; breaks == 0 {
				text.WriteByte(' ')
			}
		}
		for range breaks {
			text.WriteByte('\n')
		}
		text.WriteString(line)
		breaks, canFold = 1, folds
	}
	if strings.HasSuffix(body, "\n") {
		text.WriteByte('\n')
	}
	return text.String()
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
