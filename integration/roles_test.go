//go:build integration

package integration

import (
	"regexp"
	"testing"

	"golang.org/x/tools/txtar"
)

// What is read of roles in CDK source must lead to the findings that the synthesized templates do.
func TestRolesInSourceAgreeWithSynthesis(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("../testdata/script/cdk-roles.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	dir := writeFiles(t, t.TempDir(), files)
	scene := regexp.MustCompile(`^(Good|Bad)[A-Z][a-z]+([A-Z][a-z]+)*`)
	faults := func(path string) (all []string) {
		for _, finding := range lintJSON(t, dir, "--enable=missing-permission,policy-not-ordered", path).Findings {
			for _, resource := range finding.Resources {
				all = append(all, finding.Severity+" "+finding.Rule+" "+scene.FindString(resource.ID))
			}
		}
		return all
	}
	inSource := faults(".")
	in(dir, "tsx", "app.ts").with("CDK_OUTDIR=cdk.out", "NODE_PATH="+nodeModules(t)).expect(t, 0)
	sameLines(t, inSource, faults("cdk.out"))
}
