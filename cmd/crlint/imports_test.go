package main

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// layers lists the packages from the bottom up. Each may import only those on earlier lines.
const layers = `
source paths suggest
model ir atomicfile lang/syntax template/tree locate/recipe
diag eval template locate lang/python lang/js
library lang/golang assembly config baseline suppress
lifecycle cdkgo/signatures discover fix
cdkgo diff/plan fixture
rules
lint
report
explain vet/survey cfnlint
diff analyzers
cli vet
cmd/crlint`

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/crlint/crlint/"
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, module+"...")
	if err != nil || len(loaded) == 0 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	short := func(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, module), "internal/") }
	layerOf := func(path string) int {
		return slices.IndexFunc(strings.Split(layers, "\n"), func(line string) bool { return slices.Contains(strings.Fields(line), short(path)) })
	}
	for _, pkg := range loaded {
		if layerOf(pkg.PkgPath) < 0 {
			t.Errorf("%s is in no layer", pkg.PkgPath)
		}
		for path := range pkg.Imports {
			seesSyntax := short(pkg.PkgPath) == "rules" && (strings.HasPrefix(short(path), "lang/") || strings.HasPrefix(short(path), "template"))
			if strings.HasPrefix(path, module) && (layerOf(path) >= layerOf(pkg.PkgPath) || seesSyntax) {
				t.Errorf("%s must not import %s", short(pkg.PkgPath), short(path))
			}
		}
	}
}
