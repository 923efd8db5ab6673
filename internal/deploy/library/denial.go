package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source/lazy"
)

// denialClasses are the classes that catch a denial in Python, whichever part of boto3 meets it.
var denialClasses = []string{
	"Exception", "ClientError", "WaiterError", "Boto3Error", "S3UploadFailedError",
	"AccessDenied", "AccessDeniedException", "AuthorizationErrorException", "ForbiddenException", "UnauthorizedException", "NotAuthorizedException",
}

// deny returns the path on which a call is denied, if it is the one that Config.DeniedCall names.
// The path that goes on is marked as having made it.
func (l *Library) deny(st *eval.State, call *Call) eval.Results {
	if chosen := l.Function.DeniedCall; chosen == nil || chosen.Span != call.Span || chosen.Name != call.Name {
		return nil
	}
	denied := st.Fork()
	st.Marks |= Allowed
	denied.Marks |= Denied
	if st.HasAssumed(settledTest) {
		denied.Marks |= PerhapsSpared
	}
	results := l.failure(denied, eval.CallFailed, call)
	if l.Function.Language == aws.Python { // the class of the error is known, so an except clause need not be tried both ways
		results[0].Value = &eval.Exception{Classes: denialClasses}
	}
	return results
}

// isSettled reports whether a value is made only from what the stack fixes, such as an ARN, or by code that is out of view.
func (l *Library) isSettled(from eval.Origins) bool {
	const varying = origin.Parameter | origin.OldProperty | origin.PhysicalID | origin.Lookup | origin.Creation | origin.Volatile | eval.Failure
	isParameter := func(s eval.Source) bool { return s.Kind == origin.Property && l.Function.IsParameter(s.Name) }
	if l.Function.DeniedCall == nil || from.Has(varying) {
		return false
	}
	return from.Has(eval.Unread) || from.Has(origin.Property|origin.Setting) && !slices.ContainsFunc(l.Sources(from), isParameter)
}

// Parts of the codes and messages by which programs tell errors apart, in lower case and without spaces.
var (
	denialWords = []string{"denied", "authoriz", "forbidden", "permission", "403", "401"}
	otherWords  = []string{
		"notfound", "nosuch", "404", "409", "exist", "already", "duplicate", "conflict", "inuse", "notempty", "dependency",
		"throttl", "limit", "toomany", "invalid", "validation", "concurrent", "noupdates", "conditional",
	}
)

// A phrase that is sought in a message tells of another error, unless it has a word that the message of a denial has.
var (
	phrase         = lazy.NewRegexp(`[a-z] [a-z']+ [a-z]`)
	phraseOfDenial = lazy.NewRegexp(`(?i)error|fail|user|polic|action|allow|perform|resource|operation|deny|access`)
)

// noteMistakenDenial marks a path that takes a denial for another error, so cannot be the denial's own.
func noteMistakenDenial(st *eval.State, assumed eval.Assumption) {
	if !st.Is(Denied) || !assumed.About.From.Has(eval.Failure) {
		return
	}
	var tested string
	switch {
	case assumed.Equal && assumed.Compared != nil:
		tested = assumed.Compared.String()
	case assumed.Truthy:
		tested = assumed.About.Text
	}
	isPhrase := phrase.MatchString(tested) && !phraseOfDenial.MatchString(tested)
	tested = strings.NewReplacer(" ", "", "_", "").Replace(strings.ToLower(tested))
	isTested := func(word string) bool { return strings.Contains(tested, word) }
	if (isPhrase || slices.ContainsFunc(otherWords, isTested)) && !slices.ContainsFunc(denialWords, isTested) {
		st.Marks |= MistookDenial
	}
}
