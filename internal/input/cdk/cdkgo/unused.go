package cdkgo

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// unusedProviders returns the CustomResourceProviders that serve no resource in view, as when a
// token is exported. GetOrCreate gives one provider to many calls, so a package that has a used
// one is taken to have no other.
func (a *app) unusedProviders(found []*resource, wanted func(packageDir string) bool) []*model.Provider {
	hasUsed := map[string]bool{}
	for _, r := range found {
		for _, provider := range r.Providers {
			if provider.Kind == model.Core || provider.Kind == model.CoreUnwrapped {
				hasUsed[filepath.Dir(provider.Span.Path())] = true
			}
		}
	}
	var unused []*model.Provider
	for _, site := range slices.SortedFunc(maps.Keys(a.graph.callees), source.Span.Compare) {
		callee, dir := a.graph.callees[site], filepath.Dir(site.Path())
		if callee == nil || callee.Pkg() == nil || !isCDK(callee.Pkg().Path()) || hasUsed[dir] || !wanted(dir) {
			continue
		}
		name := cdkName(callee.Pkg().Path(), callee.Name())
		if class, _ := constructedClass(name); class == coreProviderClass || class == coreProviderBaseClass || strings.HasPrefix(name, coreProviderClass+"_GetOrCreate") {
			unused = append(unused, &model.Provider{Kind: model.Core, Span: site})
		}
	}
	return unused
}
