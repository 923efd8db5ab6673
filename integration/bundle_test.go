//go:build integration

package integration

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
)

// NodejsFunction and SAM deploy what esbuild makes, so that must read as its source does.
func TestBundlingChangesNoFinding(t *testing.T) {
	for _, c := range fixture.Load(t, filepath.Join(projectRoot, "testdata", "rules")) {
		// These cases are about what is packaged, which bundling changes.
		if !slices.Contains([]string{".js", ".ts"}, c.Extension()) || c.Topic == "handler-cannot-load" || strings.Contains(c.Code, `("cfn-response")`) {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			c.Code += "// packaged\n"
			dir := t.TempDir()
			c.Write(t, dir)
			want := ruleNames(lintJSON(t, dir))
			if slices.Contains(want, "error handler-cannot-load") {
				t.Skip("esbuild refuses or repairs code that cannot load")
			}
			if c.Has("read when bundled") {
				want = slices.DeleteFunc(want, func(name string) bool { return name == "unanalysed" })
			}
			for _, options := range [][]string{{"--target=node20"}, {"--target=node20", "--minify"}, {"--target=es2016"}, {"--target=es2016", "--minify", "--keep-names"}} {
				argv := append([]string{"esbuild", "--bundle", "--platform=node", "--packages=external", "src/index" + c.Extension()}, options...)
				built := in(dir, argv...).run(t)
				if built.status != 0 && len(want) > 0 && strings.Contains(built.stderr, "[ERROR]") {
					t.Skipf("esbuild refuses this faulty code too:\n%s", built.stderr)
				} else if built.status != 0 {
					t.Fatalf("%v: %s", argv, built.stderr)
				}
				deployed := writeFiles(t, t.TempDir(), map[string]string{"src/index.js": built.stdout, "template.json": readFile(t, dir, "template.json")})
				if got := ruleNames(lintJSON(t, deployed)); !slices.Equal(got, want) {
					t.Errorf("with %v: got %v, want %v\n%s", options, got, want, built.stdout)
				}
			}
		})
	}
}

func ruleNames(report jsonReport) []string {
	var names []string
	for _, finding := range report.Findings {
		names = append(names, finding.Severity+" "+finding.Rule)
	}
	for range report.Unanalysed {
		names = append(names, "unanalysed")
	}
	slices.Sort(names)
	return names
}
