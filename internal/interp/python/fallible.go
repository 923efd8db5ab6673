package python

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/python/names"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// fallible gives, for the functions that parse or open what they are given, the class that they raise if they cannot.
var fallible = map[string]string{
	"int": "ValueError", "float": "ValueError", "uuid.UUID": "ValueError", "ast.literal_eval": "ValueError",
	"datetime.datetime.strptime": "ValueError", "datetime.datetime.fromisoformat": "ValueError", "datetime.date.fromisoformat": "ValueError",
	"ipaddress.ip_address": "ValueError", "ipaddress.ip_network": "ValueError", "ipaddress.IPv4Address": "ValueError", "ipaddress.IPv4Network": "ValueError",
	"base64.b64decode": "ValueError", "json.loads": "JSONDecodeError", "json.load": "JSONDecodeError", "next": "StopIteration",
	"open": "FileNotFoundError", "os.remove": "FileNotFoundError", "os.listdir": "FileNotFoundError", "shutil.rmtree": "FileNotFoundError",
	"os.mkdir": "FileExistsError", "os.makedirs": "FileExistsError",
}

// noteFallible tells the evaluator of a call that may raise, unless its outcome is computed.
func noteFallible(l *stdlib.Library, c *eval.Call) {
	path := c.Callee.Path
	class := fallible[path]
	_, isKnown := c.Arg(0).(*eval.Scalar)
	_, isOwnJSON := eval.PayloadOf[stdlib.JSONText](c.Arg(0))
	switch {
	case path == "datetime.datetime.strptime" && isKnown && isKnownText(c.Arg(1)):
		l.Omit(c.Span, "whether this text fits its format is not computed")
	case class == "" || !l.Guarded():
	case (isKnown || isOwnJSON) && (path == "int" || path == "float" || path == "json.loads"):
	case path == "next" && (len(c.Args) > 1 || exactList(c.State, c.Arg(0)) != nil):
	case class == "JSONDecodeError":
		l.MayFail(c.State, c.Span, path, slices.Concat([]string{class}, names.ExceptionClasses("ValueError"))...)
	default:
		l.MayFail(c.State, c.Span, path, names.ExceptionClasses(class)...)
	}
}

func isKnownText(v eval.Value) bool {
	_, isKnown := eval.TextOf(v)
	return isKnown
}
