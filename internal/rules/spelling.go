package rules

import (
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/lazy"
)

// notationOf returns the notation in which the user would edit a resource. For one that is read
// from an assembly, that is the language of the file that declares it.
func notationOf(resource *model.Resource) model.Notation {
	if resource.Stack.Notation != model.Assembly {
		return resource.Stack.Notation
	}
	switch filepath.Ext(resource.Span.Path()) {
	case ".py":
		return model.PythonSource
	case ".go":
		return model.GoSource
	}
	return model.NodeSource
}

var capital = lazy.NewRegexp(`[A-Z]`)

// spell returns the name that a member of the CDK, given as in TypeScript, has in the user's app.
func spell(resource *model.Resource, member string) string {
	switch notationOf(resource) {
	case model.PythonSource:
		return strings.ToLower(capital.ReplaceAllString(member, "_$0"))
	case model.GoSource:
		return strings.ToUpper(member[:1]) + member[1:]
	}
	return member
}

// resultAdvice says how a handler behind a provider reports its outcome.
func resultAdvice(language aws.Family) string {
	switch language {
	case aws.Go:
		return "Return a value with PhysicalResourceId and Data, and return an error to fail."
	case aws.Python:
		return "Return a dict with PhysicalResourceId and Data, and raise an exception to fail."
	}
	return "Return an object with PhysicalResourceId and Data, and throw to fail."
}

// sendAdvice asks for a response on every path, through what the handler uses on the others.
func sendAdvice(life *lifecycle.Lifecycle) string {
	if response := life.OwnResponse(); response != nil && strings.HasSuffix(response.Via, ".send") {
		return "Call " + response.Via + " on every path, for every request type."
	}
	return "Send a response on every path, for every request type."
}

// echoAdvice says how a handler gives the request's own id back, with what it responds through.
func echoAdvice(s *lifecycle.Subject) string {
	if s.Provider.Kind.AnswersForHandler() {
		return "return the PhysicalResourceId of the request, or none, and the provider keeps it"
	}
	const always = ", whether it succeeds or fails"
	if s.Life == nil || s.Life.OwnResponse() == nil {
		return "answer with the PhysicalResourceId of the request" + always
	}
	id := map[aws.Family]string{
		aws.Python: "`event.get(\"PhysicalResourceId\")`", aws.Node: "`event.PhysicalResourceId`", aws.Go: "`event.PhysicalResourceID`",
	}[s.Life.Language]
	switch via := s.Life.OwnResponse().Via; {
	case via == "crhelper":
		return "return " + id + " from the update function"
	case via == "cfn.LambdaWrap":
		return "return " + id + " as the first result" + always
	case strings.HasSuffix(via, ".send"):
		return "pass " + id + " as the fifth argument of " + via + always
	}
	return "answer with " + id + always
}
