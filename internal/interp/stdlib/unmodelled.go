package stdlib

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source/lazy"
)

// givesPlainValue matches the names of functions whose result is a text, a number or a handle that
// nothing looks into, so that little is lost by not computing it.
var givesPlainValue = lazy.NewRegexp(`(?i)code|quote|escape|format|dump|stringify|string$|path$|compress|digest|hash|sum|crc|^(md5|sha\d+|hmac|new|hex|len|repr|chr|ord|bin|oct|ascii|round|abs|pow|min|max|btoa|atob|inspect|decimal|buffer|from|alloc|concat|join|resolve|basename|dirname|extname|base|dir|clean|signature|regexp|typevar|object)$`)

// Unmodelled is a function of a standard library that only computes, and that no table knows.
// If its inputs are known, what it makes of them is a gap wherever it decides something.
func Unmodelled(l *Library, c *eval.Call) eval.Results {
	path := c.Callee.Path
	if !l.language.IsExact(path) || l.IgnoreApproximations || givesPlainValue.MatchString(path[strings.LastIndexAny(path, "./")+1:]) {
		return Pure(l, c)
	}
	if c.Syntax != nil && c.Syntax.Fails && l.uncomputed(c) != (eval.Origins{}) {
		l.Omit(c.Span, "whether "+NameOf(c)+" fails is not computed")
	}
	return pureFrom(l, c, l.Origin(eval.Source{Kind: eval.Unmodelled, Name: "the result of " + NameOf(c) + " is not computed", Span: c.Span}))
}
