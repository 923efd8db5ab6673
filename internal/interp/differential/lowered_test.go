//go:build integration

package differential

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// What esbuild makes of a program has the program's result, and as much of that must be known.
// A comment "not lowered: REASON" leaves a program out.
func TestLoweredPrograms(t *testing.T) {
	s, dir := readSuite(t, languages[slices.IndexFunc(languages, func(l language) bool { return l.name == "javascript" })]), t.TempDir()
	programs := slices.DeleteFunc(slices.Concat(s.handPicked, s.seeded), func(p program) bool {
		return s.failing[p.name] || strings.Contains(p.code, "// not lowered: ")
	})
	var paths []string
	for _, p := range programs {
		paths = append(paths, p.write(t, dir))
	}
	for _, options := range []string{"--target=node20 --minify", "--target=es2016", "--target=es2016 --minify"} {
		out := t.TempDir()
		output(t, dir, "esbuild", slices.Concat(strings.Fields(options+" --format=cjs --platform=node --keep-names --log-level=error"), []string{"--outdir=" + out}, paths)...)
		for i, p := range programs {
			t.Run(p.name+" "+options, func(t *testing.T) {
				actual, err := decode(p.record)
				if err != nil {
					t.Fatal(err)
				}
				built := filepath.Join(out, p.name+".d", "program.js")
				want, _ := compare(p, paths[i], actual)
				if got, err := compare(p, built, actual); err != nil {
					t.Errorf("%v\n\n%s", err, readFile(t, built))
				} else if got < want {
					t.Errorf("%d values are exact, and %d in the source\n\n%s", got, want, readFile(t, built))
				}
			})
		}
	}
}
