package lint

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
	"github.com/crlint/crlint/internal/lint/baseline"
	"github.com/crlint/crlint/internal/lint/config"
)

// layOutFixtures puts the examples, the assemblies and the rules' cases into one project.
func layOutFixtures(t *testing.T, dir string) {
	t.Helper()
	for name, from := range map[string]string{"examples": "../../examples", "assemblies": "../../testdata/assemblies"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range fixture.Load(t, "../../testdata/rules") {
		c.Write(t, filepath.Join(dir, "rules", c.Topic, c.Name))
	}
}

// TestReleasedBaseline holds the promise that a baseline goes on covering its findings. The file is
// what the first release wrote for these fixtures: do not write it again. If you change the code at
// fault in a fixture, delete that fixture's entry.
func TestReleasedBaseline(t *testing.T) {
	dir := t.TempDir()
	layOutFixtures(t, dir)
	content, err := os.ReadFile("testdata/released-baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	var stored struct{ Findings []baseline.Identity }
	settings := config.Default()
	settings.Baseline = filepath.Join(dir, "baseline.json")
	if err := cmp.Or(json.Unmarshal(content, &stored), os.WriteFile(settings.Baseline, content, 0o600)); err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), Options{Dir: dir, Config: settings})
	if err != nil {
		t.Fatal(err)
	}

	// A rule may find more than it did, so a finding is lost only if fewer are covered than were recorded.
	defect := func(id baseline.Identity) baseline.Identity {
		id.Code = ""
		return id
	}
	recorded, covered := map[baseline.Identity]int{}, map[baseline.Identity]int{}
	for _, id := range stored.Findings {
		recorded[defect(id)]++
	}
	for _, finding := range result.Unfiltered {
		for _, id := range baseline.Identify(finding, dir) {
			covered[defect(id)]++
		}
	}
	for _, finding := range result.Findings {
		for _, id := range baseline.Identify(finding, dir) {
			covered[defect(id)]--
		}
	}
	for _, finding := range result.Findings {
		for _, id := range baseline.Identify(finding, dir) {
			if covered[defect(id)] < recorded[defect(id)] {
				t.Errorf("%s: no longer covered: %s: %s [%s]", id.File, finding.Severity, finding.Message, finding.Rule)
			}
		}
	}
	if result.Baselined < len(stored.Findings)/2 {
		t.Errorf("only %d findings are covered, by %d entries", result.Baselined, len(stored.Findings))
	}
}
