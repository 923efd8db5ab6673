package template

import (
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// timeoutEditor returns a function that writes ServiceTimeout into the resource's properties. It
// returns nil where the text is generated, or is shared with a resource that the edit may not suit.
func (r *Resource) timeoutEditor() func(seconds int) []source.Edit {
	properties := r.node.Get("Properties")
	token := properties.Field(tokenKey)
	if r.template.synthesized || r.variables != nil || token.Key == nil || properties.Shared || properties.Get(timeoutKey) != nil {
		return nil
	}
	at, before, after, ok := insertionPoint(properties, token)
	if !ok {
		return nil
	}
	key, colon := timeoutKey, ": "
	if quote := token.Key.Span.Text()[:1]; quote == `"` || quote == "'" {
		key = quote + key + quote
	}
	if content := at.File.Content; properties.Style == tree.Flow && !token.Value.Shared && token.Key.Style != tree.Plain {
		if written := content[token.Key.Span.End:token.Value.Span.Start]; written == ":" || written == " : " {
			colon = written
		}
	}
	return func(seconds int) []source.Edit {
		return []source.Edit{{Span: at, Text: before + key + colon + strconv.Itoa(seconds) + after}}
	}
}

// insertionPoint returns where a new entry goes in a map, and the text that must surround it.
// That is after the token where the token's end is plain to see, and else first in the map.
func insertionPoint(properties *tree.Node, token tree.Field) (at source.Span, before, after string, ok bool) {
	file := properties.Span.File
	point := func(offset int) source.Span { return source.Span{File: file, Start: offset, End: offset} }
	followsToken := !token.Key.Shared && !endsOpen(token.Value)
	lineBreak, startsLine := breakBefore(file, token.Key.Span.Start)
	switch {
	case properties.Style == tree.Flow && followsToken && startsLine:
		return point(token.Value.Span.End), "," + lineBreak, "", true
	case properties.Style == tree.Flow && followsToken:
		return point(token.Value.Span.End), ", ", "", true
	case properties.Style == tree.Flow:
		return point(properties.Span.Start + 1), "", ", ", strings.HasPrefix(properties.Span.Text(), "{")
	case followsToken && startsLine:
		return point(file.Line(file.Position(token.Value.Span.End).Line).End), lineBreak, "", true
	}
	lineBreak, startsLine = breakBefore(file, properties.Span.Start)
	return point(properties.Span.Start), "", lineBreak, startsLine
}

// endsOpen reports whether a value ends in an alias, nothing, or a block that the next lines could join.
func endsOpen(node *tree.Node) bool {
	switch {
	case node.Shared || node.Span.Start == node.Span.End:
		return true
	case node.Style == tree.Flow:
		return false
	case len(node.Items) > 0:
		return endsOpen(node.Items[len(node.Items)-1])
	case len(node.Fields) > 0:
		return endsOpen(node.Fields[len(node.Fields)-1].Value)
	}
	return node.Style == tree.Block
}

// breakBefore returns the line end and the indentation before an offset, if it starts a line.
func breakBefore(file *source.File, offset int) (string, bool) {
	before := strings.TrimRight(file.Content[:offset], " \t")
	for _, lineEnd := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(before, lineEnd) {
			return file.Content[len(before)-len(lineEnd) : offset], true
		}
	}
	return "", false
}
