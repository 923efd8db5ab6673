package library

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// Secret returns the origin of a secret that the template supplies.
func (l *Library) Secret(what source.Label) eval.Origins {
	return l.follow(whole{Label: what, secrets: []string{""}})
}

// secretKey matches the keys of a JSON secret that are secret themselves, unlike its host or user name.
var secretKey = lazy.NewRegexp(`(?i)(pass(word|wd|phrase)?|pwd|secret|token|(api|private|access|secret|license)[-_]?key)$`)

// plainName matches the names of parameters that are encrypted only because those beside them are, and of AWS's public ones.
var plainName = lazy.NewRegexp(`(?i)(\bid|_id|username|arn|host|endpoint|\bport) $|^\s*/aws/service/`)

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
