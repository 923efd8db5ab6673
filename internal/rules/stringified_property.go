package rules

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

var stringifiedProperty = &Rule{
	ID:       "stringified-property",
	Summary:  "A boolean or number arrives as a string, and the handler uses it as if it had not.",
	Severity: diag.Warning,
	check:    checkStringified,
	Page: func() Page {
		return Page{
			What: doc(`
- **warning**: a property holds a boolean or a number, and the handler tests the boolean's truth, compares the value
  with a real boolean or number, or in Go asserts or decodes it to one. In CDK source, a value that is not known
  counts as a boolean if its file declares it as one.
- **note**: the handler tests the truth of the literal ‹true›, so the right branch runs.

The rule is silent if the handler also compares the value with a string, parses it or checks its type; ‹str()› alone is
none of those, and parsing it elsewhere does not excuse comparing ‹"0"› with 0. A test that only asks whether the property is set, and rejects the request if it is not, is not reported.`),
			Why: doc(`
CloudFormation turns every scalar into a string on its way to the handler. ‹"false"› is true, ‹"5"› is not 5, and
nothing fails: the wrong branch just runs.`),
			Bad:        sample{code: flagHandler, properties: usualProperties + "\nLive: false"}.example().with(` == "true"`, ""),
			Good:       sample{code: flagHandler, properties: usualProperties + "\nLive: false"}.example(),
			References: []string{providerPage},
		}
	},
}

const flagHandler = `
import cfnresponse
def handler(event, context):
    mode = "live" if event["ResourceProperties"]["Live"] == "true" else "test"
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {"Mode": mode}, "app-mode")`

func checkStringified(p *pass) {
	for _, life := range p.lives() {
		isHandled := func(coercion library.Coercion) bool {
			return slices.ContainsFunc(life.Coercions, func(other library.Coercion) bool {
				return other.Use == eval.ReadAsText && other.Span == coercion.Span && (!other.Converts || !coercion.IsMistaken)
			})
		}
		var reported []string
		// Each property gets one finding, so a use that goes wrong comes before one that works by luck.
		for _, severity := range []diag.Severity{diag.Warning, diag.Note} {
			for _, coercion := range life.Coercions {
				if finding := p.coercionFinding(coercion); finding.Severity == severity && !isHandled(coercion) && !slices.Contains(reported, coercion.Property) {
					reported = append(reported, coercion.Property)
					p.report(finding)
				}
			}
		}
	}
}

func (p *pass) coercionFinding(coercion library.Coercion) diag.Finding {
	consequence := map[eval.Use]string{
		eval.TestedAsTruth:      `this test holds even for "false"`,
		eval.ComparedWithNative: "this comparison with a boolean or number cannot work",
		eval.AssertedAsNative:   "it is never the boolean or number that is expected here",
	}[coercion.Use]
	finding := diag.Finding{
		Severity: diag.Warning, Span: coercion.At,
		Message: "the property " + coercion.Property + " of " + who + " arrives as a string, so " + consequence,
		Help:    `Compare it with a string such as "true", or parse it first.`,
		Related: append([]source.Label{{Span: coercion.Span, Message: coercion.Property + " is set here"}}, p.Resource.Related...),
	}
	if coercion.Use == eval.TestedAsTruth && p.isAlwaysTrue(coercion.Span) {
		finding.Severity = diag.Note
		finding.Message += "; it is true today, so the right branch runs"
	}
	return finding
}

// isAlwaysTrue reports whether the value that is written at a place is the literal true. A parameter
// that allows true and false gives both from one place.
func (p *pass) isAlwaysTrue(at source.Span) bool {
	found := false
	for v := range p.Resource.Properties.All() {
		if v.Span == at && v.Kind != model.Choice {
			if found = strings.EqualFold(v.Text, "true"); !found {
				return false
			}
		}
	}
	return found
}
