package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/rules"
)

const fixtures = "../../testdata/rules"

func everyRule(string) bool { return true }

func check(t testing.TB, c fixture.Case) ([]diag.Finding, []diag.Unanalysed) {
	t.Helper()
	dir := t.TempDir()
	c.Write(t, dir)
	return rules.Check([]*lifecycle.Subject{fixture.Evaluate(t, dir, nil)}, everyRule)
}

func TestFixtures(t *testing.T) {
	for _, c := range fixture.Load(t, fixtures) {
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			findings, unanalysed := check(t, c)
			var wanted []string
			for _, want := range c.Directives("want") {
				wanted = append(wanted, fmt.Sprintf("%s on line %d", want.Text, want.Line))
			}
			for _, expect := range c.Directives("expect") {
				wanted = append(wanted, expect.Text)
			}
			for _, finding := range findings {
				kind := finding.Severity.String() + " " + finding.Rule
				here := fmt.Sprintf("%s on line %d", kind, finding.Span.Position().Line)
				if i := max(slices.Index(wanted, here), slices.Index(wanted, kind)); i >= 0 {
					wanted = slices.Delete(wanted, i, i+1)
				} else if finding.Severity != diag.Note {
					t.Errorf("unwanted %s: %s", here, finding.Message)
				}
			}
			if len(wanted) > 0 {
				t.Errorf("missing %s", strings.Join(wanted, "; "))
			}
			reasons := c.Directives("unanalysed")
			if len(unanalysed) != len(reasons) || len(reasons) > 0 && !strings.Contains(unanalysed[0].Reason, reasons[0].Text) {
				t.Errorf("unanalysed: got %v, want %v", unanalysed, reasons)
			}
		})
	}
}

// A rule about handlers must be shown to fire in each language that can have the defect.
func TestHandlerRulesHaveFixturesInEachLanguage(t *testing.T) {
	all := []string{".py", ".js", ".go"}
	needed := map[string][]string{
		"no-update-trigger": all, "physical-id-churn": all, "cfn-response-in-framework": all, "missing-response": all,
		"unhandled-error": all, "ignored-framework-result": all, "timeout-budget": all, "missing-attribute": all,
		"stringified-property": all, "fragile-delete": all, "malformed-response": all, "response-too-large": all,
		"request-always-fails": all, "fragile-update": all, "secret-exposed": all, "missing-permission": all, "invalid-sdk-call": all,
		"response-not-awaited": {".js", ".ts"}, "handler-cannot-load": {".py", ".js"},
	}
	cases := fixture.Load(t, fixtures)
	for rule, extensions := range needed {
		for _, extension := range extensions {
			if !slices.ContainsFunc(cases, func(c fixture.Case) bool {
				return c.Extension() == extension && slices.ContainsFunc(slices.Concat(c.Directives("want"), c.Directives("expect")),
					func(d fixture.Directive) bool { return strings.HasSuffix(d.Text, " "+rule) })
			}) {
				t.Errorf("no %s fixture fires %s", extension, rule)
			}
		}
	}
}
