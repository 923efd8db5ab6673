package cdk

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// Distinct drops the repeats that come from running one call on several paths.
func Distinct(found []*Resource) []*Resource {
	type key struct {
		span          source.Span
		path, callers string
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(found, func(r *Resource) bool {
		k := key{span: r.Span, path: r.Path}
		for _, caller := range r.callers {
			k.callers += fmt.Sprint(caller.Path(), caller.Start, caller.End, " ")
		}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// AddTo adds to an inventory the resources that are declared in, or through, a wanted file. It says
// where code out of view keeps a missing timeout from being reported, so that it does not pass in silence.
func AddTo(inventory *model.Inventory, found []*Resource, isWanted func(source.Span) bool) {
	noted := map[source.Span]bool{}
	for _, r := range found {
		if !isWanted(r.Span) && !slices.ContainsFunc(r.callers, isWanted) {
			continue
		}
		inventory.Resources = append(inventory.Resources, r.Resource)
		for _, o := range r.overrides {
			hidesTimeout := o.value.state == nil && r.Timeout.Kind == model.Unknown && r.Timeout.Refs == nil
			if span := o.value.span; hidesTimeout && !noted[span] {
				noted[span] = true
				inventory.Notices = append(inventory.Notices, source.ErrorAt(span,
					"this may change the properties of "+r.ID+" in code that is out of view; synthesize the app to have them checked"))
			}
		}
	}
}

// UnusedProviders returns those of the CustomResourceProviders at some places that serve no resource
// in view, as when a token is exported. GetOrCreate gives one provider to many calls, so a
// directory that has a used one is taken to have no other.
func UnusedProviders(places []source.Span, found []*Resource) []*model.Provider {
	hasUsed := map[string]bool{}
	for _, r := range found {
		for _, provider := range r.Providers {
			if provider.Kind == model.Core || provider.Kind == model.CoreUnwrapped {
				hasUsed[filepath.Dir(provider.Span.Path())] = true
			}
		}
	}
	var unused []*model.Provider
	for _, place := range slices.Compact(slices.SortedFunc(slices.Values(places), source.Span.Compare)) {
		if !hasUsed[filepath.Dir(place.Path())] {
			unused = append(unused, &model.Provider{Kind: model.Core, Span: place})
		}
	}
	return unused
}
