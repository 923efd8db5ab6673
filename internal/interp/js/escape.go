package js

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source/lazy"
)

// wideEscape matches \u{1F600} and \uD83D\uDE00, and an escaped backslash so that what follows it is left alone.
var wideEscape = lazy.NewRegexp(`\\\\|\\u\{([[:xdigit:]]{1,6})\}|\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})`)

// unescape decodes the text of a string literal.
func unescape(text string) string {
	if strings.Contains(text, `\u`) {
		text = wideEscape.ReplaceAllStringFunc(text, asGoEscape)
	}
	return syntax.Unescape(text, false)
}

func asGoEscape(escape string) string {
	code := func(digits string) rune {
		n, _ := strconv.ParseInt(digits, 16, 32)
		return rune(n)
	}
	switch match := wideEscape.FindStringSubmatch(escape); {
	case match[1] != "":
		return fmt.Sprintf(`\U%08x`, code(match[1]))
	case match[2] != "":
		return fmt.Sprintf(`\U%08x`, utf16.DecodeRune(code(match[2]), code(match[3])))
	}
	return escape
}
