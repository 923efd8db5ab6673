package suppress

import (
	"encoding/json"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A Language says how comments are written.
type Language int

// The languages. A JSON template is YAML without comments.
const (
	YAML Language = iota + 1
	Go
	Python
	JavaScript // and TypeScript; the comments of Java and C# are found the same way
)

// LanguageOfFile returns the language of a source file, or fallback if its name does not tell.
func LanguageOfFile(path string, fallback Language) Language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".go":
		return Go
	case ".py":
		return Python
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".java", ".cs":
		return JavaScript
	}
	return fallback
}

// A comment is the range of bytes after a comment's opening marker and before its closing one.
type comment struct{ start, end int }

// comments returns, in order, at least those comments of the text that hold the keyword.
func comments(text string, language Language) []comment {
	switch language {
	case YAML:
		return yamlComments(text)
	case Go:
		return goComments(text)
	case Python:
		return pythonComments(text)
	case JavaScript:
		return javaScriptComments(text)
	}
	return nil
}

func lineStart(text string, offset int) int { return strings.LastIndexAny(text[:offset], "\r\n") + 1 }

func lineEnd(text string, offset int) int {
	if n := strings.IndexAny(text[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(text)
}

// slashComment returns the // or /* comment at an offset, and the offset after it.
func slashComment(text string, offset int) (comment, int) {
	start := offset + len("//")
	if text[offset+1] == '/' {
		end := lineEnd(text, start)
		return comment{start, end}, end
	}
	if n := strings.Index(text[start:], "*/"); n >= 0 {
		return comment{start, start + n}, start + n + len("*/")
	}
	return comment{start, len(text)}, len(text)
}

func goComments(text string) []comment {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	var all []comment
	for {
		switch pos, kind, _ := s.Scan(); kind {
		case token.EOF:
			return all
		case token.COMMENT:
			c, _ := slashComment(text, file.Offset(pos))
			all = append(all, c)
		}
	}
}

// yamlComments lets the parser tell comments from text. It numbers each keyword: those that then
// turn up in no scalar are in comments.
func yamlComments(text string) []comment {
	if json.Valid([]byte(text)) {
		return nil // and a YAML parser may refuse its escapes
	}
	pieces := strings.Split(text, keyword)
	var numbered strings.Builder
	for i, piece := range pieces {
		if i > 0 {
			numbered.WriteString(keyword + strconv.Itoa(i) + "_")
		}
		numbered.WriteString(piece)
	}
	inScalar := map[string]bool{}
	for decoder := yaml.NewDecoder(strings.NewReader(numbered.String())); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		collectNumbers(&document, inScalar)
	}
	var all []comment
	offset := len(pieces[0])
	for i := 1; i < len(pieces); i++ {
		start := lineStart(text, offset)
		if hash := strings.LastIndexByte(text[start:offset], '#'); hash >= 0 && !inScalar[strconv.Itoa(i)] {
			all = append(all, comment{start + hash + 1, lineEnd(text, offset)})
		}
		offset += len(keyword) + len(pieces[i])
	}
	return all
}

func collectNumbers(node *yaml.Node, numbers map[string]bool) {
	for _, after := range strings.Split(node.Value, keyword)[1:] {
		number, _, _ := strings.Cut(after, "_")
		numbers[number] = true
	}
	for _, child := range node.Content {
		collectNumbers(child, numbers)
	}
}

// stringEnd returns the offset after the string whose content starts at an offset.
func stringEnd(text string, offset int, quote string) int {
	for i := offset; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			if i++; strings.HasPrefix(text[i:], "\r\n") {
				i++
			}
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\n' && len(quote) == 1:
			return i
		}
	}
	return len(text)
}

func pythonComments(text string) []comment {
	var all []comment
	for i := 0; i < len(text); {
		switch c := text[i]; c {
		case '#':
			all = append(all, comment{i + 1, lineEnd(text, i)})
			i = lineEnd(text, i)
		case '"', '\'':
			quote := strings.Repeat(string(c), 3)
			if !strings.HasPrefix(text[i:], quote) {
				quote = string(c)
			}
			i = stringEnd(text, i+len(quote), quote)
		default:
			i++
		}
	}
	return all
}
