package plan

import (
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A codeFile is one file of a handler, or its inline code.
type codeFile struct {
	*source.Text
	extension string
}

// A word is a piece of a program that matters to what it does.
type word struct {
	text       string
	start, end int
}

func grammarOf(extension string) (syntax.Grammar, bool) {
	switch extension {
	case ".py":
		return syntax.Python, true
	case ".js", ".mjs", ".cjs", ".jsx":
		return syntax.JavaScript, true
	case ".ts", ".mts", ".cts", ".tsx":
		return syntax.TypeScript, true
	}
	return 0, false
}

func isSource(path string) bool {
	_, known := grammarOf(filepath.Ext(path))
	return known || filepath.Ext(path) == ".go"
}

func inlineExtension(function *model.Function) string {
	switch aws.ParseRuntime(function.Runtime.Text).Family {
	case aws.Python:
		return ".py"
	case aws.Node:
		return ".js"
	}
	return ""
}

// firstDifference returns where a later version first departs from the unit. Comments and layout do not count.
func (u codeFile) firstDifference(later codeFile) (source.Span, bool) {
	before, after := u.words(), later.words()
	i := 0
	for i < len(before) && i < len(after) && before[i].text == after[i].text {
		i++
	}
	if i == len(before) && i == len(after) {
		return source.Span{}, false
	}
	if j := slices.IndexFunc(after[i:], func(w word) bool { return w.end > w.start }); j >= 0 {
		return later.Span(after[i+j].start, after[i+j].end), true
	}
	return later.Span(0, 0), true
}

// words returns the tokens of the unit, or its lines if it cannot be parsed.
func (u codeFile) words() (words []word) {
	if u.extension == ".go" {
		return goWords(u.Content)
	}
	if grammar, known := grammarOf(u.extension); known {
		if tree, err := syntax.Parse(grammar, u.Text); err == nil && tree.Flaw == nil {
			return appendWords(nil, tree, tree.Root)
		}
	}
	offset := 0
	for line := range strings.Lines(u.Content) {
		if text := strings.TrimRight(line, " \t\r\n"); text != "" {
			words = append(words, word{text, offset, offset + len(text)})
		}
		offset += len(line)
	}
	return words
}

// appendWords writes out a tree with its structure, which in Python only indentation shows.
func appendWords(words []word, tree *syntax.Tree, n *syntax.Node) []word {
	switch {
	case n.Kind == ";" || n.Kind == "," || n.Kind == "string_end":
		return words
	case n.Kind == "expression_statement" && len(n.Children) == 1 && n.Children[0].Is("string") && n.Children[0].Find("string_start") != nil:
		return words // a docstring
	case n.Kind == `"` || n.Kind == "'" || n.Kind == "string_start":
		return append(words, word{strings.Trim(tree.Text(n), `"'`), n.Start, n.End})
	case len(n.Children) == 0 && n != tree.Root || n.Kind == "string_content" || n.Kind == "format_specifier":
		return append(words, word{strings.ReplaceAll(tree.Text(n), "\r\n", "\n"), n.Start, n.End})
	}
	words = append(words, word{text: "(" + n.Kind})
	for _, child := range n.Children {
		words = appendWords(words, tree, child)
	}
	return append(words, word{text: ")"})
}

func goWords(content string) (words []word) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(content))
	s.Init(file, []byte(content), nil, 0)
	for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
		if kind == token.SEMICOLON || kind == token.COMMA {
			continue
		}
		if text == "" {
			text = kind.String()
		}
		words = append(words, word{text, file.Offset(at), file.Offset(at) + len(text)})
	}
	return words
}
