package syntax

import (
	"strconv"
	"strings"
)

// Unescape decodes the backslash escapes that Python and JavaScript share with Go. Any other
// escape keeps its backslash if keepUnknown is set.
func Unescape(text string, keepUnknown bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var decoded strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		decoded.WriteString(before)
		if !found || after == "" {
			return decoded.String()
		}
		r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0)
		switch {
		case err == nil:
			decoded.WriteRune(r)
			text = rest
		case after[0] == '\n' || after[0] == '\r':
			text = strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
		default:
			if keepUnknown && after[0] != '"' && after[0] != '\'' {
				decoded.WriteByte('\\')
			}
			decoded.WriteByte(after[0])
			text = after[1:]
		}
	}
}

// Number parses a numeric literal.
func Number(text string) (float64, bool) {
	text = strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return float64(n), true
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}
