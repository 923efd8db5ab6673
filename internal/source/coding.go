package source

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/crlint/crlint/internal/source/lazy"
)

// codingComment is how a Python file declares its encoding, on one of its first two lines.
var codingComment = lazy.NewRegexp(`^(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([\w.-]+)`)

// pythonCodecs are Python's names for encodings that the web knows by others.
var pythonCodecs = map[string]string{
	"cp932": "sjis", "shiftjis": "sjis", "mskanji": "sjis", "shiftjis2004": "sjis", "eucjp": "euc-jp", "ujis": "euc-jp",
	"cp936": "gbk", "cp949": "euc-kr", "euckr": "euc-kr", "cp950": "big5", "latin1": "latin1",
}

// decodeDeclared converts Python source from the encoding that it declares, if that is a known one.
// In several of them the second byte of a character can look like a backslash or a bracket.
func decodeDeclared(raw []byte) []byte {
	match := codingComment.FindSubmatch(raw)
	if match == nil {
		return raw
	}
	name := strings.ToLower(string(match[1]))
	declared, err := htmlindex.Get(cmp.Or(pythonCodecs[strings.NewReplacer("-", "", "_", "").Replace(name)], name))
	if err != nil || strings.HasPrefix(name, "utf") {
		return raw
	}
	if decoded, err := declared.NewDecoder().Bytes(raw); err == nil {
		return decoded
	}
	return raw
}
