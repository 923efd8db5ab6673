package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

var (
	printers        = stdlib.SetOf("print println pprint.pprint pprint.pp sys.stdout.write sys.stderr.write process.stdout.write process.stderr.write")
	levelsAboveInfo = stdlib.SetOf("WARN WARNING ERROR CRITICAL")
	logMethod       = lazy.NewRegexp(`^(log|dir|info|warn|warning|error|exception|critical|fatal|(Print|Info|Warn|Error|Fatal|Panic)(f|ln|w|Context)?)$`)
)

// writesToLog reports whether a call prints its arguments. A logger drops what is at the debug level, unless it was told otherwise.
func (l *Library) writesToLog(c *eval.Call) bool {
	path, name := c.Callee.Path, c.Callee.Member
	switch {
	case printers[path]:
		return c.Keyword("file") == nil || strings.HasPrefix(stdlib.PathOf(c.Keyword("file")), "sys.std")
	case strings.HasPrefix(path, "fmt.Fprint"):
		return strings.HasPrefix(stdlib.PathOf(c.Arg(0)), "os.Std")
	case path == "fmt.Errorf", strings.HasPrefix(path, awsPrefix), strings.Contains(path, "errors."):
		return false
	case l.filtersLog && stdlib.RootOf(path) != "console", name == "info" && l.dropsInfo[c.Self]:
		return false
	case name == "With" && strings.Contains(path, "slog"): // every later line has these attributes
		return true
	case name == "debug":
		return path == "console.debug" || l.logsDebug
	}
	return logMethod.MatchString(name)
}

// noteLogging notes the secrets that a call writes to the log, and a change of the log's level.
func (l *Library) noteLogging(c *eval.Call) {
	if name := c.Callee.Member; name == "setLevel" || name == "basicConfig" {
		level := c.Arg(0, "level")
		text, _ := eval.TextOf(level)
		l.logsDebug = text == "DEBUG" || stdlib.PathOf(level) == "logging.DEBUG"
		if name == "setLevel" {
			l.dropsInfo[c.Self] = levelsAboveInfo[text] || levelsAboveInfo[stdlib.LastOf(stdlib.PathOf(level))]
		}
	}
	l.filtersLog = l.filtersLog || c.Callee.Member == "addFilter" || stdlib.RootOf(c.Callee.Path) == "pino" && c.State.Field(c.Arg(0), "redact") != nil
	if l.parts.hasSecrets && l.writesToLog(c) {
		l.noteLeaks(c.State, Leak{Span: c.Span}, l.loggedBy(c)...)
	}
}

// loggedBy returns what a call prints: its arguments, and the text that a Python object makes of itself.
func (l *Library) loggedBy(c *eval.Call) []eval.Value {
	logged := shownArguments(c)
	for _, v := range logged {
		if l.Function.Language == aws.Python && l.OriginsOf(c.State, v).Has(origin.Content) {
			logged = append(slices.Clip(logged), python.OwnText(l.At(c.State, c.Span), v)...)
		}
	}
	return logged
}

func (l *Library) noteLeaks(st *eval.State, leak Leak, logged ...eval.Value) {
	if st.Is(EmptyInput) || !l.OriginsOf(st, logged...).Has(origin.Content) {
		return
	}
	l.noteOverwritten(st, logged)
	for _, leak.Secret = range l.SecretsIn(st, l.shownIn(st, inspected, logged...)...) {
		switch {
		case slices.Contains(l.Log.Leaks, leak):
		case st.IsApproximate():
			l.Omit(leak.Span, "a test that is not computed decides whether a secret is logged")
		default:
			l.Log.Leaks = append(l.Log.Leaks, leak)
		}
	}
}

// A Leak is a call that writes a secret to the log.
type Leak struct {
	Secret source.Label // what it is, and where it comes from
	Span   source.Span
	// ByCrhelper is set if it is crhelper that logs it, with the rest of the event.
	ByCrhelper bool
}
