package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// A Leak is a call that writes a secret to the log.
type Leak struct {
	Secret source.Label // what it is, and where it comes from
	Span   source.Span
	// ByCrhelper is set if it is crhelper that logs it, with the rest of the event.
	ByCrhelper bool
}

// Secret returns the origin of a secret that the template supplies.
func (l *Library) Secret(what source.Label) eval.Origins {
	return l.follow(whole{Label: what, secrets: []string{""}})
}

// secretKey matches the keys of a JSON secret that are secret themselves, unlike its host or user name.
var secretKey = lazy.NewRegexp(`(?i)(pass(word|wd|phrase)?|pwd|secret|token|(api|private|access|secret|license)[-_]?key)$`)

// plainName matches the names of parameters that are encrypted only because those beside them are.
var plainName = lazy.NewRegexp(`(?i)(\bid|_id|username|arn|host|endpoint|\bport) $`)

func (p part) holdsSecret() bool {
	keys, members := p.keys(), p.members()
	return !p.edited && slices.ContainsFunc(p.secrets, func(secret string) bool {
		if members == secret { // an index would pick a character, or a member that could be any
			return len(keys) == 0 || !isIndex(keys[len(keys)-1])
		}
		return isWithin(secret, members) || isWithin(members, secret) && secretKey.MatchString(keys[len(keys)-1])
	})
}

// SecretsIn returns the secrets that some values hold.
func (l *Library) SecretsIn(st *eval.State, values ...eval.Value) []source.Label {
	if !l.parts.hasSecrets {
		return nil
	}
	l.noteOverwritten(st, values)
	var secrets []source.Label
	for _, v := range values {
		l.eachValue(st, v, func(v eval.Value, _ bool) {
			u, isUnknown := v.(*eval.Unknown)
			if !isUnknown || u.From.Has(eval.Unread) && u.Text == "" && u.Payload == nil {
				return
			}
			for _, p := range l.partsIn(u.From) {
				if p.holdsSecret() && !slices.Contains(secrets, p.Label) {
					secrets = append(secrets, p.Label)
				}
			}
		})
	}
	return secrets
}

// MayAllBePlain reports whether a secret is a listing of parameters. Programs ask to decrypt
// those as a matter of course, whether or not any is encrypted.
func (l *Library) MayAllBePlain(secret source.Label) bool {
	_, isListing := l.parts.wholes[secret].shape.Member("NextToken")
	return isListing
}

// noteOverwritten notes the copies of unknown data that have some members replaced, as in
// {**found, "SecretString": "***"}, and the fields that a test which could not be computed may have masked.
func (l *Library) noteOverwritten(st *eval.State, values []eval.Value) {
	for _, ref := range l.Reach(st, values...).Objects {
		o := st.Object(ref)
		if o.Extra != nil && len(o.Fields) > 0 && !o.Supplied {
			l.noteEdited(l.OriginsOf(st, o.Extra))
		}
		for _, field := range o.Fields {
			if slices.ContainsFunc(st.Alternatives(field.Value), isMask) {
				l.noteEdited(l.OriginsOf(st, field.Value))
			}
		}
	}
}

func isMask(v eval.Value) bool {
	s, isKnown := v.(*eval.Scalar)
	return isKnown && s.Text != "" && !s.From.Has(origin.Property)
}

var (
	printers  = stdlib.SetOf("print println pprint.pprint pprint.pp sys.stdout.write sys.stderr.write process.stdout.write process.stderr.write")
	logMethod = lazy.NewRegexp(`^(log|dir|info|warn|warning|error|exception|critical|fatal|(Print|Info|Warn|Error|Fatal|Panic)(f|ln|w|Context)?)$`)
)

// writesToLog reports whether a call prints its arguments. A logger drops what is at the debug level, unless it was told otherwise.
func (l *Library) writesToLog(c *eval.Call) bool {
	path, name := c.Callee.Path, c.Callee.Member
	switch {
	case printers[path]:
		return c.Arg(-1, "file") == nil || strings.HasPrefix(stdlib.PathOf(c.Arg(-1, "file")), "sys.std")
	case strings.HasPrefix(path, "fmt.Fprint"):
		return strings.HasPrefix(stdlib.PathOf(c.Arg(0)), "os.Std")
	case path == "fmt.Errorf", strings.HasPrefix(path, awsPrefix), strings.Contains(path, "errors."):
		return false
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
	}
	if l.parts.hasSecrets && l.writesToLog(c) {
		l.noteLeaks(c.State, Leak{Span: c.Span}, c.Arguments()...)
	}
}

func (l *Library) noteLeaks(st *eval.State, leak Leak, logged ...eval.Value) {
	if st.Is(EmptyInput) || st.IsApproximate() || st.HasAssumed(eval.Guess) || !l.OriginsOf(st, logged...).Has(origin.Content) {
		return
	}
	for _, leak.Secret = range l.SecretsIn(st, logged...) {
		if !slices.Contains(l.Log.Leaks, leak) {
			l.Log.Leaks = append(l.Log.Leaks, leak)
		}
	}
}
