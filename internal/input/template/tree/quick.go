package tree

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// A quickReader reads the YAML that most templates are written in, several times faster than the
// library. It gives the tree that the library would, or declines the file. It declines every error,
// and all that is rare: anchors, several documents, tabs between values, carriage returns.
type quickReader struct {
	file          *source.File
	text          string
	at, lineStart int
	end           int // of the value that was read last
	depth         int
	declined      bool

	nodes  arena
	fields []Field // of the maps that are open
	items  []*Node // of the lists that are open
}

// readQuickly returns the one document of a file, which is a map, or nil to decline the file.
func readQuickly(file *source.File, content string) *Node {
	if hasUnusualCharacter(content) {
		return nil
	}
	r := &quickReader{file: file, text: content}
	if r.skip(); r.column() == 0 && strings.HasPrefix(r.text[r.at:], "---\n") {
		r.at += len("---")
		r.skip()
	}
	root := r.untagged(-1, true)
	if r.skip(); r.declined || r.at < len(r.text) || root.Kind != Map {
		return nil
	}
	return root
}

func hasUnusualCharacter(content string) bool {
	for _, c := range content {
		if c < ' ' && c != '\n' && c != '\t' || c > '~' && (c < 0xA0 || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF) {
			return true
		}
	}
	return false
}

// decline goes to the end of the text, where every loop stops.
func (r *quickReader) decline() *Node {
	r.declined, r.at = true, len(r.text)
	return &Node{}
}

// peek returns the byte that is some way ahead. The text ends with endless line breaks.
func (r *quickReader) peek(ahead int) byte {
	if r.at+ahead >= len(r.text) {
		return '\n'
	}
	return r.text[r.at+ahead]
}

// column counts from 0, and is -1 at the end of the text.
func (r *quickReader) column() int {
	if r.at == len(r.text) {
		return -1
	}
	return r.at - r.lineStart
}

// atMark reports whether the next byte is a mark that stands alone, as the dash of a list does.
func (r *quickReader) atMark(mark byte) bool {
	return r.peek(0) == mark && (r.peek(1) == ' ' || r.peek(1) == '\n')
}

func (r *quickReader) skipSpaces() {
	for r.peek(0) == ' ' {
		r.at++
	}
}

// skip skips spaces, line breaks and comments.
func (r *quickReader) skip() {
	for r.skipSpaces(); r.at < len(r.text); r.skipSpaces() {
		switch {
		case r.text[r.at] == '\n':
			r.at++
			r.lineStart = r.at
		case r.text[r.at] == '#' && (r.at == 0 || isSpace(r.text[r.at-1])):
			r.at = lineEnd(r.text, r.at)
		default:
			return
		}
	}
}

// finish makes a node that is written from start to end.
func (r *quickReader) finish(node Node, start, end int) *Node {
	node.Span, r.end = source.Span{File: r.file, Start: start, End: end}, end
	return r.nodes.new(node)
}

// blockValue reads what follows the colon or the dash of a collection whose column is indent.
func (r *quickReader) blockValue(indent int, afterKey bool) *Node {
	mark := r.at
	r.skip()
	start, tag := r.at, ""
	if r.peek(0) == '!' && r.column() > indent {
		tag = r.tag()
		mark = r.at
		r.skip()
	}
	var node *Node
	if r.column() > indent || afterKey && r.column() == indent && r.atMark('-') {
		node = r.untagged(indent, r.lineStart > mark || !afterKey && tag == "")
	} else {
		node = r.finish(Node{Kind: Null}, mark, mark)
	}
	return r.tagged(tag, node, start)
}

// tag reads the tag of a function, and returns it without its "!".
func (r *quickReader) tag() string {
	start := r.at + len("!")
	r.at = skipWord(r.text, start)
	tag := r.text[start:r.at]
	if tag == "" || strings.ContainsFunc(tag, func(c rune) bool { return (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > ':') }) {
		r.decline()
	}
	return tag
}

func (r *quickReader) tagged(tag string, node *Node, start int) *Node {
	if tag == "" {
		return node
	}
	if node.Kind != Map && node.Kind != List {
		node.Kind = String
	}
	return r.nodes.function(functionOf(tag), node, source.Span{File: r.file, Start: start, End: r.end})
}

// untagged reads a value. A block collection can start only at the start of a line or after a dash.
func (r *quickReader) untagged(indent int, canNest bool) *Node {
	column := r.column()
	switch c := r.peek(0); {
	case c == '|' || c == '>':
		return r.blockScalar(indent)
	case c == '[' || c == '{':
		return r.flowCollection(indent)
	case canNest && r.atMark('-'):
		return r.blockList(column)
	}
	node := r.scalar(indent, false)
	if r.skipSpaces(); canNest && r.atMark(':') {
		return r.blockMap(column, node)
	}
	return node
}

func (r *quickReader) blockMap(column int, key *Node) *Node {
	start, base := key.Span.Start, len(r.fields)
	for r.enter(); ; key = r.scalar(column, false) {
		if r.skipSpaces(); !r.atMark(':') || !r.isKey(key) {
			return r.decline()
		}
		r.at++
		value := r.blockValue(column, true)
		r.fields = append(r.fields, Field{key, value})
		if !r.nextEntry(column) {
			return r.finish(Node{Kind: Map, Style: Block, Fields: r.leaveMap(base)}, start, r.end)
		}
	}
}

func (r *quickReader) blockList(column int) *Node {
	start, base := r.at, len(r.items)
	r.enter()
	for more := r.atMark('-'); more; more = r.nextEntry(column) && r.atMark('-') {
		r.at++
		item := r.blockValue(column, false)
		r.items = append(r.items, item)
	}
	return r.finish(Node{Kind: List, Style: Block, Items: r.leaveList(base)}, start, r.end)
}

// nextEntry goes to the next line, and reports whether it starts in the column.
func (r *quickReader) nextEntry(column int) bool {
	if r.skip(); r.at < len(r.text) && (r.lineStart < r.end || r.column() > column) {
		r.decline()
	}
	return r.at < len(r.text) && r.column() == column
}

// isKey reports whether the scalar before this colon is an ordinary key.
func (r *quickReader) isKey(key *Node) bool {
	const longestKey = 1000 // YAML allows 1024 characters
	return key.Span.Start >= r.lineStart && r.at-key.Span.Start < longestKey && key.Text != "<<"
}

// flowCollection reads a list or a map in brackets.
func (r *quickReader) flowCollection(indent int) *Node {
	start, fields, items := r.at, len(r.fields), len(r.items)
	isMap, closer := r.peek(0) == '{', byte(']')
	if isMap {
		closer = '}'
	}
	r.at++
	r.enter()
	for r.skipInFlow(indent); r.peek(0) != closer; r.skipInFlow(indent) {
		if isMap {
			field := r.flowField(r.scalar(indent, true), indent)
			r.fields = append(r.fields, field)
		} else {
			item := r.flowItem(indent)
			r.items = append(r.items, item)
		}
		if r.skipInFlow(indent); r.peek(0) == ',' {
			r.at++
		} else if r.peek(0) != closer {
			return r.decline()
		}
	}
	r.at++
	if isMap {
		return r.finish(Node{Kind: Map, Style: Flow, Fields: r.leaveMap(fields)}, start, r.at)
	}
	return r.finish(Node{Kind: List, Style: Flow, Items: r.leaveList(items)}, start, r.at)
}

// flowItem reads an item of a list, where "key: value" is a map without brackets.
func (r *quickReader) flowItem(indent int) *Node {
	item := r.flowValue(indent)
	if r.skipSpaces(); !item.IsScalar() || !r.atMark(':') {
		return item
	}
	field := r.flowField(item, indent)
	return r.finish(Node{Kind: Map, Style: Flow, Fields: []Field{field}}, item.Span.Start, r.end)
}

func (r *quickReader) flowField(key *Node, indent int) Field {
	if r.skipSpaces(); !r.atMark(':') || !r.isKey(key) {
		return Field{key, r.decline()}
	}
	r.at++
	r.skipInFlow(indent)
	return Field{key, r.flowValue(indent)}
}

func (r *quickReader) flowValue(indent int) *Node {
	start, tag := r.at, ""
	if r.peek(0) == '!' {
		tag = r.tag()
		r.skipInFlow(indent)
	}
	if c := r.peek(0); c == '[' || c == '{' {
		return r.tagged(tag, r.flowCollection(indent), start)
	}
	return r.tagged(tag, r.scalar(indent, true), start)
}

func (r *quickReader) skipInFlow(indent int) {
	if r.skip(); r.column() < max(indent, 1) || r.column() == indent && r.peek(0) != ']' && r.peek(0) != '}' {
		r.decline()
	}
}

func (r *quickReader) enter() {
	if r.depth++; r.depth > source.MaxNesting/2 {
		r.decline()
	}
}

// leaveMap returns the fields of the innermost map, which start at base.
func (r *quickReader) leaveMap(base int) []Field {
	fields := lastWins(slices.Clone(r.fields[base:]))
	r.fields, r.depth = r.fields[:base], r.depth-1
	return fields
}

// leaveList returns the items of the innermost list, which start at base.
func (r *quickReader) leaveList(base int) []*Node {
	items := slices.Clone(r.items[base:])
	r.items, r.depth = r.items[:base], r.depth-1
	return items
}
