package cdkgo_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/source"
)

// markedRules are those whose every error and warning has a mark in the cases.
var markedRules = []string{"missing-service-timeout", "no-update-trigger", "physical-id-churn", "internal-provider", "cfn-response-in-framework"}

// marks returns "file:line rule" for each comment "// expect: rule", and whether a finding met it.
func marks(t *testing.T, dir string) map[string]bool {
	t.Helper()
	found := map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		content, err := os.ReadFile(path)
		for i, line := range strings.Split(string(content), "\n") {
			if _, rule, ok := strings.Cut(line, "// expect: "); ok {
				found[fmt.Sprintf("%s:%d %s", path, i+1, strings.TrimSpace(rule))] = false
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// TestFindings holds that each marked line is part of a finding, and each finding has a marked line.
func TestFindings(t *testing.T) {
	dir := casesDir(t)
	result, err := lint.Run(t.Context(), lint.Options{Dir: dir, Paths: []string{"./..."}})
	if err != nil || len(result.Errors) > 0 {
		t.Fatal(err, result)
	}
	met := marks(t, dir)
	for _, finding := range result.Findings {
		places, rule := []source.Span{finding.Span}, finding.Rule
		for _, r := range finding.Resources {
			places = append(places, r.Span)
		}
		for _, label := range finding.Related {
			places = append(places, label.Span)
		}
		if finding.Severity == diag.Note {
			rule += ":note"
		}
		isMarked := false
		for _, place := range places {
			mark := fmt.Sprintf("%s:%d %s", place.Path(), place.Position().Line, rule)
			if _, ok := met[mark]; ok {
				met[mark], isMarked = true, true
			}
		}
		if !isMarked && slices.Contains(markedRules, rule) {
			t.Errorf("%s:%d: unexpected: %s", finding.Span.Path(), finding.Span.Position().Line, finding.Message)
		}
	}
	for mark, isMet := range met {
		if !isMet {
			t.Errorf("missed %s", mark)
		}
	}
}
