package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/crlint/crlint/"

// stages lists the folders of internal. Each may import only itself and those before it.
var stages = []string{"source", "model", "diag", "aws", "interp", "input", "deploy", "rules", "lint", "ui"}

// forbidden lists what a package must not import although the order of the stages allows it.
var forbidden = []struct{ importer, imported, why string }{
	{"interp", "model", "the interpreter knows no CloudFormation"},
	{"interp", "diag", "the interpreter knows no CloudFormation"},
	{"interp", "aws", "the interpreter knows no CloudFormation"},
	{"interp/eval", "interp/python", "the evaluator knows no language"},
	{"interp/eval", "interp/js", "the evaluator knows no language"},
	{"interp/eval", "interp/golang", "the evaluator knows no language"},
	{"rules", "interp/syntax", "a rule sees no syntax"},
	{"rules", "interp/ir", "a rule sees no syntax"},
	{"rules", "input", "a rule means the same on every input"},
}

func isWithin(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func stageOf(path string) int {
	return slices.IndexFunc(stages, func(stage string) bool { return isWithin(path, stage) })
}

func TestEveryFolderIsAStage(t *testing.T) {
	folders, err := os.ReadDir("../../internal")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if !slices.Contains(stages, folder.Name()) {
			t.Errorf("internal/%s is not a stage", folder.Name())
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, module+"internal/...")
	if err != nil || len(loaded) == 0 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	for _, pkg := range loaded {
		importer := strings.TrimPrefix(pkg.PkgPath, module+"internal/")
		for path := range pkg.Imports {
			imported, isInternal := strings.CutPrefix(path, module+"internal/")
			if isInternal && stageOf(imported) > stageOf(importer) {
				t.Errorf("%s must not import %s, which is a later stage", importer, imported)
			}
			for _, ban := range forbidden {
				if isInternal && isWithin(importer, ban.importer) && isWithin(imported, ban.imported) {
					t.Errorf("%s must not import %s: %s", importer, imported, ban.why)
				}
			}
		}
	}
}
