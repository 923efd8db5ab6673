package cdkgo

import (
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/source"
)

// providerSites returns the wanted calls that make a CustomResourceProvider, reached or not.
func (a *app) providerSites(isWanted func(source.Span) bool) []source.Span {
	var sites []source.Span
	for site, callee := range a.graph.callees {
		if callee == nil || callee.Pkg() == nil || !isWanted(site) {
			continue
		}
		class, member := memberOf(callee.Pkg().Path(), callee.Name())
		if (class == jsii.CoreProvider || class == jsii.CoreProviderBase) && (member == "" || strings.HasPrefix(member, "getOrCreate")) {
			sites = append(sites, site)
		}
	}
	return sites
}
