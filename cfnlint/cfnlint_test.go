package cfnlint

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestUnreadableInputIsInTheReport(t *testing.T) {
	report, err := Lint(t.Context(), Options{Dir: "../examples", Enable: []string{"missing-service-timeout"}}, "missing.yaml", "prefix-list")
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Errors) != 1 || report.Errors[0].File != "missing.yaml" {
		t.Errorf("errors: %v", report.Errors)
	}
	if len(report.Findings) != 1 || !strings.HasPrefix(report.Findings[0].String(), "prefix-list/template.yaml:30:3: warning: ") {
		t.Errorf("findings: %v", report.Findings)
	}
}

func TestWhatStopsARun(t *testing.T) {
	if _, err := Lint(t.Context(), Options{Disable: []string{"churn"}}); err == nil || !strings.Contains(err.Error(), "physical-id-churn") {
		t.Errorf("an unknown rule gave %v", err)
	}
	if _, err := Lint(t.Context(), Options{Config: "missing.yaml"}); err == nil || !strings.Contains(err.Error(), "missing.yaml:1: ") {
		t.Errorf("a missing configuration gave %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lint(cancelled, Options{}, "../examples"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
}
