package suppress

import (
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

func TestAnIdleSuppressionCoversTheRuleThatTookOver(t *testing.T) {
	file := source.NewFile("/app/index.py", []byte("first() # crlint:ignore old-rule known\n\nsecond() # crlint:ignore old-rule known\n"))
	at := func(rule, code string) diag.Finding {
		start := strings.Index(file.Content, code)
		return diag.Finding{Rule: rule, Message: code, Span: source.Span{File: file, Start: start, End: start + len(code)}}
	}
	set := &Set{}
	set.AddFile(file, Python)
	left := set.Filter([]diag.Finding{at("new-rule", "first"), at("other-rule", "first"), at("old-rule", "second"), at("new-rule", "second")})
	var got []string
	for _, f := range set.FilterInherited(left, func(rule, earlier string) bool { return rule == "new-rule" && earlier == "old-rule" }) {
		got = append(got, f.Rule+" "+f.Message)
	}
	if want := "other-rule first; new-rule second"; strings.Join(got, "; ") != want {
		t.Errorf("left %q, want %q", got, want)
	}
	if faults := set.Faults("bad", []string{"old-rule"}, func(string) bool { return true }); len(faults) > 0 {
		t.Errorf("reported as stale: %v", faults)
	}
}
