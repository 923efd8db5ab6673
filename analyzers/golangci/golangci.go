// Package golangci registers crlint as a module plugin of golangci-lint, under the name "crlint".
// It is for the import key of .custom-gcl.yml, and exports nothing.
//
// golangci-lint knows only Go files: it drops a finding in any other, and keeps a package's
// results until its Go files change. The plugin makes up for both.
package golangci

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/crlint/crlint/analyzers"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/vet/survey"
)

const name = "crlint"

func init() { register.Plugin(name, newPlugin) }

type plugin struct{}

func newPlugin(settings any) (register.LinterPlugin, error) {
	if _, err := register.DecodeSettings[struct{}](settings); err != nil {
		return nil, fmt.Errorf("crlint takes its settings from .crlint.yaml: %w", err)
	}
	return plugin{}, nil
}

// GetLoadMode asks for types, without which a pass has no package.
func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	rules := analyzers.All()
	linter := &analysis.Analyzer{
		Name: name, Doc: "Check CloudFormation and CDK custom resources.", Requires: rules[0].Requires, RunDespiteErrors: true,
		Run: func(pass *analysis.Pass) (any, error) {
			inner := *pass
			inner.Report = func(d analysis.Diagnostic) { pass.Report(inGoFile(pass, d, dir)) }
			for _, rule := range rules {
				if _, err := rule.Run(&inner); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
	// The names of the analyzers are part of the cache's key.
	cacheKey := &analysis.Analyzer{
		Name: name + "_" + digestOfFindings(dir), Doc: "Renew the cache when crlint's findings change.",
		Run: func(*analysis.Pass) (any, error) { return nil, nil },
	}
	return []*analysis.Analyzer{linter, cacheKey}, nil
}

// digestOfFindings describes the module around dir. Where it cannot, it differs each time.
func digestOfFindings(dir string) string {
	root, err := survey.Root(dir)
	if err != nil || paths.Enclosing(dir, "go.work") != "" {
		return rand.Text()
	}
	found, err := survey.Take(context.Background(), root, func(string) bool { return true })
	digest := sha256.New()
	if err != nil || json.NewEncoder(digest).Encode(found) != nil {
		return rand.Text()
	}
	if len(found.Items) > 0 {
		digest.Write([]byte(dir)) // their messages have paths that start here
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// inGoFile moves a diagnostic that lies elsewhere into the package, and starts its message with its real place.
func inGoFile(pass *analysis.Pass, d analysis.Diagnostic, dir string) analysis.Diagnostic {
	isGo := func(pos token.Pos) bool { return strings.HasSuffix(pass.Fset.Position(pos).Filename, ".go") }
	if isGo(d.Pos) {
		d.Related = nil // each would count as an issue
		return d
	}
	place := pass.Fset.Position(d.Pos)
	place.Filename = paths.Rel(dir, place.Filename)
	moved := analysis.Diagnostic{Pos: pass.Files[0].Package, Category: d.Category, Message: place.String() + ": " + d.Message}
	if i := slices.IndexFunc(d.Related, func(r analysis.RelatedInformation) bool { return isGo(r.Pos) }); i >= 0 {
		moved.Pos = d.Related[i].Pos
	}
	return moved
}
