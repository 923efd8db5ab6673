package cli

import (
	"path/filepath"
	"strings"
)

// expandWildcards does what the shells of Windows leave to each program. A pattern that matches nothing stays as it is.
func expandWildcards(args []string) (expanded []string) {
	for _, arg := range args {
		var matches []string
		if strings.ContainsAny(arg, "*?") {
			matches, _ = filepath.Glob(arg) // a bad pattern matches nothing
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
