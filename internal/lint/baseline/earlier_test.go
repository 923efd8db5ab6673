package baseline

import (
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

func TestEarlierRevisionsMatchLoosely(t *testing.T) {
	const root = "/app"
	old := finding(root, "", code, "Assets")
	old.Rule = "unhandled-error"
	old.Resources[0].Path = "Site/Assets"
	edit := func(f diag.Finding, change func(*diag.Finding)) diag.Finding {
		resource := *old.Resources[0]
		f.Rule, f.Resources[0] = old.Rule, &resource
		change(&f)
		return f
	}
	same := func() diag.Finding { return finding(root, "", code, "Assets") }
	moved := func() diag.Finding { return finding(root, "x = "+code+" # sent\n", "other()", "Assets") }
	for name, tt := range map[string]struct {
		finding diag.Finding
		covered bool
	}{
		"worse":           {edit(same(), func(f *diag.Finding) { f.Severity = diag.Error }), true},
		"related rule":    {edit(same(), func(f *diag.Finding) { f.Rule = "request-always-fails" }), true},
		"unrelated rule":  {edit(same(), func(f *diag.Finding) { f.Rule = "secret-exposed" }), false},
		"at another step": {edit(moved(), func(f *diag.Finding) { f.Steps = []source.Label{{Span: source.Span{File: f.Span.File, End: 1}}} }), true},
		"other code":      {edit(moved(), func(*diag.Finding) {}), false},
		"other resource":  {edit(same(), func(f *diag.Finding) { f.Resources[0].Path = "Site/Logs" }), false},
		"read from source": {edit(moved(), func(f *diag.Finding) {
			f.Resources[0].Span = source.Span{File: source.NewFile("/app/lib/site.ts", nil)}
		}), true},
	} {
		for _, written := range []int{0, revision} {
			b := &Baseline{base: root, accepted: map[Identity][]diag.Severity{Identify(old, root)[0]: {diag.Warning}}, revision: written}
			want := 2
			if tt.covered && written < revision {
				want = 1 // an entry covers one occurrence only
			}
			if got := len(b.Filter([]diag.Finding{tt.finding, tt.finding})); got != want {
				t.Errorf("%s, revision %d: %d findings are new, want %d", name, written, got, want)
			}
			if isTold := len(b.Worsened) > 0; isTold != (want == 1 && tt.finding.Severity > diag.Warning) {
				t.Errorf("%s, revision %d: worsened %v", name, written, b.Worsened)
			}
		}
	}
}
