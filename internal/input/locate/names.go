package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
)

// nameOf returns what a file or an asset is called: by its own name if that says anything, else
// by the nearer of the two directories above it that does, else "".
func nameOf(file string) string { return strings.Join(wordsOfName(file), "") }

func wordsOfName(file string) []string {
	file = filepath.ToSlash(file)
	for range 3 {
		if own := naming.Distinctive(path.Base(file)); len(own) > 0 {
			return own
		}
		file = path.Dir(file)
	}
	return nil
}

// plainName spells one segment of a path without its extension, version, case and punctuation.
func plainName(segment string) string {
	if extension := path.Ext(segment); extension == ".zip" || IsSource(segment) {
		segment = strings.TrimSuffix(segment, extension)
	}
	return strings.Join(naming.Words(segment), "")
}

// isLayout reports whether a segment of a path tells how a package is laid out, and not which it is.
func isLayout(segment string) bool {
	return slices.Contains([]string{
		"", "app", "archive", "bin", "build", "bundle", "code", "deployment", "deploymentpackage", "dist", "function", "functions",
		"handler", "handlers", "index", "lambda", "lambdafunction", "lambdafunctions", "lambdas", "lib", "main", "out", "package",
		"packages", "source", "src",
	}, plainName(segment))
}

// packageSegment returns the last segment of a path that names a package, if one of the last three does.
func packageSegment(slashed string) string {
	for range 3 {
		if segment := path.Base(slashed); !isLayout(segment) {
			return segment
		}
		slashed = path.Dir(slashed)
	}
	return ""
}

// sharedSegments counts the directories of a key that are on a path as well.
func sharedSegments(key, file string) int {
	own := strings.Split(filepath.ToSlash(file), "/")
	for i, segment := range own {
		own[i] = plainName(segment)
	}
	count := 0
	for segment := range strings.SplitSeq(path.Dir(key), "/") {
		if name := plainName(segment); name != "" && slices.Contains(own, name) {
			count++
		}
	}
	return count
}

// partsOfName returns the runs of words that an asset's name starts and ends with. A build may put
// other words around the name of a folder.
func partsOfName(asset string) (starts, ends []string) {
	const maxWords = 12
	words := wordsOfName(asset)
	for i := 1; i < len(words) && len(words) <= maxWords; i++ {
		starts, ends = append(starts, strings.Join(words[:i], "")), append(ends, strings.Join(words[i:], ""))
	}
	return starts, ends
}

// withoutHash drops the eight hex digits that the CDK appends to a logical id.
func withoutHash(id string) string {
	if cut := len(id) - 8; cut > 0 && strings.Trim(id[cut:], "0123456789ABCDEF") == "" {
		return id[:cut]
	}
	return id
}

// mentions reports whether text holds the word, other than as part of a longer one.
func mentions(text, word string) bool {
	for start := 0; word != ""; {
		i := strings.Index(text[start:], word)
		if i < 0 {
			break
		}
		start += i
		end := start + len(word)
		if (start == 0 || !naming.IsWordRune(rune(text[start-1]))) && (end == len(text) || !naming.IsWordRune(rune(text[end]))) {
			return true
		}
		start = end
	}
	return false
}
