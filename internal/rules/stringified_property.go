package rules

import (
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

var stringifiedProperty = &Rule{
	ID:       "stringified-property",
	Summary:  "A boolean or number arrives as a string, and the handler uses it as if it had not.",
	Severity: diag.Warning,
	What: doc(`
- **warning**: a property holds a boolean or a number, and the handler tests the boolean's truth, compares the value
  with a real boolean or number, or in Go asserts or decodes it to one.

The rule is silent if the handler also compares the value with a string, parses it or checks its type. A test that
only asks whether the property is set, and rejects the request if it is not, is not reported.`),
	Why: doc(`
CloudFormation turns every scalar into a string on its way to the handler. ‹"false"› is true, ‹"5"› is not 5, and
nothing fails: the wrong branch just runs.`),
	Bad:        sample{code: flagHandler, properties: usualProperties + "\nLive: false"}.example().with(` == "true"`, ""),
	Good:       sample{code: flagHandler, properties: usualProperties + "\nLive: false"}.example(),
	References: []string{providerPage},
	check:      checkStringified,
}

const flagHandler = `
import cfnresponse
def handler(event, context):
    mode = "live" if event["ResourceProperties"]["Live"] == "true" else "test"
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {"Mode": mode}, "app-mode")`

func checkStringified(p *pass) {
	for _, life := range p.lives() {
		var handled []string
		for _, coercion := range life.Coercions {
			if coercion.Use == eval.ReadAsText {
				handled = append(handled, coercion.Property)
			}
		}
		for _, coercion := range life.Coercions {
			if slices.Contains(handled, coercion.Property) {
				continue
			}
			handled = append(handled, coercion.Property)
			consequence := map[eval.Use]string{
				eval.TestedAsTruth:      `this test holds even for "false"`,
				eval.ComparedWithNative: "this comparison with a boolean or number cannot work",
				eval.AssertedAsNative:   "it is never the boolean or number that is expected here",
			}[coercion.Use]
			p.report(diag.Finding{
				Severity: diag.Warning, Span: coercion.At,
				Message: "the property " + coercion.Property + " of " + who + " arrives as a string, so " + consequence,
				Help:    `Compare it with a string such as "true", or parse it first.`,
				Related: []source.Label{{Span: coercion.Span, Message: coercion.Property + " is set here"}},
			})
		}
	}
}
