package lsp

import (
	"path/filepath"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/crlint/crlint/internal/source"
)

// pathOf returns the path that a URI names, or "" if it is not that of a file.
func pathOf(address uri.URI) string {
	if path := address.FsPath(); address.IsFile() && filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return ""
}

// positionOf counts as the protocol does: lines from 0, and columns in UTF-16 code units.
func positionOf(file *source.File, offset int) protocol.Position {
	line := file.Position(offset).Line
	column := 0
	for _, r := range file.Content[file.Line(line).Start:offset] {
		column += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line - 1), Character: uint32(column)}
}

// offsetOf is the inverse of positionOf. A position past the end of a line or the file stands for that end.
func offsetOf(file *source.File, position protocol.Position) int {
	if int(position.Line) >= file.LineCount() {
		return len(file.Content)
	}
	line, column := file.Line(int(position.Line)+1), 0
	for i, r := range line.Text() {
		if column >= int(position.Character) {
			return line.Start + i
		}
		column += utf16.RuneLen(r)
	}
	return line.End
}

func rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(span.File, span.Start), End: positionOf(span.File, span.End)}
}

// firstLine cuts a span off at the end of the line that it starts on.
func firstLine(span source.Span) source.Span {
	span.End = max(span.Start, min(span.End, span.File.Line(span.Position().Line).End))
	return span
}
