// Package naming compares the names that people give to one thing in different places: a folder
// seed_table, a key seed-table-v2.zip, a parameter SeedTableLambdaArn. A name is taken as its
// words. What is filled in later, such as a version, is no part of it.
package naming

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/source/lazy"
)

// gaps matches what a deployment or a build replaces.
var gaps = lazy.NewRegexp(`\$\{[^}]*\}|\{\{[^}]*\}\}|%%\w+%%|<\w+>|\x{FFFD}`)

// generic are the words that the name of any handler may have.
var generic = []string{
	"app", "application", "assets", "bin", "bootstrap", "build", "cfn", "cjs", "cmd", "code", "cr", "custom", "customresource",
	"dist", "event", "fn", "func", "function", "functions", "go", "handler", "handlers", "index", "js", "lambda", "lambdas",
	"lib", "main", "mjs", "node", "nodejs", "on", "package", "packages", "provider", "py", "python", "resource", "resources",
	"source", "src", "ts", "zip",
}

// IsWordRune reports whether a character can be part of an identifier.
func IsWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words splits a name at punctuation and at humps, in lower case, without gaps, versions and hashes.
func Words(name string) []string {
	if strings.ContainsAny(name, "{%<\uFFFD") {
		name = gaps.ReplaceAllString(name, " ")
	}
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		startsHump := i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if startsHump {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return slices.DeleteFunc(strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '_' || !IsWordRune(r) }), isVersion)
}

func isVersion(word string) bool {
	const shortestHash = 7
	isHash := len(word) >= shortestHash && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789")
	return isHash || word == "latest" || strings.Trim(word, "v0123456789") == ""
}

// Distinctive returns the words of a name, without those that any handler has.
func Distinctive(name string) []string {
	return slices.DeleteFunc(Words(name), func(word string) bool { return slices.Contains(generic, word) })
}

// OfProvider returns what the name of a function, or of a parameter or an output that holds its
// ARN, says about which provider is meant. It is "" for a name such as ServiceToken or LambdaArn.
func OfProvider(name string) string {
	return strings.Join(slices.DeleteFunc(Distinctive(name), func(word string) bool {
		return slices.Contains([]string{"arn", "export", "name", "output", "param", "parameter", "service", "token"}, word)
	}), "")
}

// Matches reports whether a text could be what a pattern with gaps becomes.
func Matches(pattern, text string) bool {
	pieces := gaps.Split(pattern, -1)
	if len(pieces) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}

// IsGap reports whether a text is nothing but a marker that a build or a deployment replaces.
func IsGap(text string) bool { return text != "" && gaps.FindString(text) == text }
