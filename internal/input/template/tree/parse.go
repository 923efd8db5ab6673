package tree

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// maxValues bounds the memory that one file takes, which can reach a kilobyte for each value.
// A file within the size limit can hold eight million.
const maxValues = 200_000

// An Error says why a file has no tree.
type Error struct {
	Line    int
	Message string
	Limit   bool // the file is past a limit, and may well be valid
}

func (e *Error) Error() string { return e.Message }

func tooDeep(line int) *Error {
	return &Error{line, fmt.Sprintf("nesting is deeper than the limit of %d levels", source.MaxNesting), true}
}

// Parse returns the documents of a YAML or JSON file. JSON may have comments.
func Parse(file *source.File) ([]*Node, *Error) {
	if estimateValues(file.Content) > maxValues {
		// The start of the file is enough to tell whether it is the nesting that is out of bounds.
		if _, err := Parse(&source.File{Content: file.Content[:maxValues/10]}); err != nil && err.Limit {
			return nil, err
		}
		return nil, &Error{1, fmt.Sprintf("the file holds more than the limit of %d values", maxValues), true}
	}
	content := maskUnusual(file.Content)
	start := strings.TrimLeft(content, " \t\r\n")
	if !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "//") && !strings.HasPrefix(start, "/*") {
		documents, err := parseYAML(file, content)
		if err != nil && !err.Limit && strings.Contains(content, "%%") {
			return parseYAML(file, buildMarker.ReplaceAllString(content, "${1}<_${2}_>"))
		}
		return documents, err
	}
	root, jsonErr := parseJSON(file, content)
	if jsonErr != nil && !jsonErr.Limit {
		root, jsonErr = parseJSON(file, maskComments(content))
	}
	switch {
	case jsonErr == nil:
		return []*Node{root}, nil
	case jsonErr.Limit || start[0] != '{':
		return nil, jsonErr
	}
	// Flow YAML starts like JSON. If it is neither, the name of the file tells what was meant.
	documents, yamlErr := parseYAML(file, content)
	if yamlErr == nil || yamlErr.Limit || strings.HasSuffix(file.Path, ".yaml") || strings.HasSuffix(file.Path, ".yml") {
		return documents, yamlErr
	}
	return nil, jsonErr
}

// buildMarker matches a value such as %%VERSION%%, which a build replaces. No YAML value can start so
// without quotes, so it is read as <_VERSION_>, a marker of the same length.
var buildMarker = lazy.NewRegexp(`([:-] +)%%(\w+)%%`)

// estimateValues counts the marks that can start a value, also where they are part of a string.
// A tag counts, as it becomes a map around its value.
func estimateValues(content string) int {
	if len(content) <= maxValues {
		return 0
	}
	count := 0
	for i := range len(content) {
		switch content[i] {
		case ',', ':', '[':
			count++
		case '{', '!':
			if before := content[:i]; !strings.HasSuffix(before, "$") && !strings.HasSuffix(before, "${") { // not Fn::Sub's
				count++
			}
		case '-', '?':
			if i+1 < len(content) && isSpace(content[i+1]) {
				count++
			}
		}
	}
	return count
}

// maskUnusual replaces, keeping every offset and column, the bytes that are not UTF-8 and the
// characters that end a line for the YAML parser but not for an editor.
func maskUnusual(content string) string {
	if !utf8.ValidString(content) {
		masked := []byte(content)
		for i, r := range content {
			if r == utf8.RuneError && !strings.HasPrefix(content[i:], string(utf8.RuneError)) {
				masked[i] = '?'
			}
		}
		content = string(masked)
	}
	content = strings.ReplaceAll(content, "\u0085", "\u00b7")
	content = strings.ReplaceAll(content, "\u2028", "\u2022")
	return strings.ReplaceAll(content, "\u2029", "\u2022")
}

// maskComments turns the comments of a JSON text into spaces.
func maskComments(content string) string {
	masked := []byte(content)
	for i := 0; i < len(content); {
		end := len(content)
		switch rest := content[i:]; {
		case rest[0] == '"':
			i = quotedEnd(content, i)
			continue
		case rest[0] == '#' || strings.HasPrefix(rest, "//"):
			end = lineEnd(content, i)
		case strings.HasPrefix(rest, "/*"):
			if length := strings.Index(rest[2:], "*/"); length >= 0 {
				end = i + length + len("/**/")
			}
		default:
			i++
			continue
		}
		for ; i < end; i++ {
			masked[i] = ' '
		}
	}
	return string(masked)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func skipSpace(text string, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

func skipWord(text string, i int) int {
	for i < len(text) && !isSpace(text[i]) {
		i++
	}
	return i
}

func lineEnd(text string, i int) int {
	for i < len(text) && text[i] != '\n' && text[i] != '\r' {
		i++
	}
	return i
}

// quotedEnd returns the offset after the string whose opening quote is at start.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}
