package locate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// What each kind of evidence for a provider is worth, beside that of the properties.
const (
	typePoints         = 4 // its code names the resource's type, or it serves a resource of that type
	onlyProviderPoints = 2
)

// An offer is a provider whose code is in view, which a token from outside a stack may lead to.
type offer struct {
	provider *model.Provider
	user     *model.Resource // a stand-in, or a resource that the provider is known to serve
	code     *candidate
}

func (o *offer) path() string { return o.provider.Handler.Span.Path() }

// link gives each token that nothing supplies the one provider that fits. It returns the stand-ins
// of the functions that turn out to be providers, and that still serve no resource.
func (l *locator) link(resources []*model.Resource) []*model.Resource {
	standIns := slices.DeleteFunc(slices.Clone(resources), func(r *model.Resource) bool { return !r.StandIn })
	var offers []*offer
	for _, standIn := range standIns {
		for _, provider := range standIn.Providers {
			if code := l.codeOf(provider.Handler); sendsResponse(code.text) {
				offers = append(offers, &offer{provider, standIn, code})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b *offer) int { return cmp.Compare(a.path(), b.path()) })
	byType := l.offersByType(resources)
	linked := map[*model.Provider]bool{}
	for _, resource := range resources {
		for i, lost := range resource.Providers {
			if lost.Sought == nil || resource.Library {
				continue
			}
			rivals := slices.Concat(nearest(offers, (*offer).path, resource.Span.Path()), nearest(byType[resource.Type.Text], (*offer).path, resource.Span.Path()))
			if found := l.choose(resource, lost, rivals); found != nil {
				resource.Providers[i], linked[found.provider] = inferredProvider(lost, found.provider), true
			}
		}
	}
	unused := map[*model.Resource][]*model.Provider{}
	for _, o := range offers {
		if !linked[o.provider] {
			unused[o.user] = append(unused[o.user], o.provider)
		}
	}
	return slices.DeleteFunc(standIns, func(standIn *model.Resource) bool {
		standIn.Providers = unused[standIn]
		return len(standIn.Providers) == 0
	})
}

// offersByType lists the providers that resources are known to use, by their types, where a type says anything.
func (l *locator) offersByType(resources []*model.Resource) map[string][]*offer {
	wanted := map[string]bool{}
	for _, r := range resources {
		name, isCustom := strings.CutPrefix(r.Type.Text, "Custom::")
		if isCustom && slices.ContainsFunc(r.Providers, func(p *model.Provider) bool { return p.Sought != nil }) {
			wanted[r.Type.Text] = naming.OfProvider(name) != ""
		}
	}
	byType := map[string][]*offer{}
	for _, r := range resources {
		if provider := r.Providers[0]; wanted[r.Type.Text] && len(r.Providers) == 1 && provider.Handler != nil && !provider.Library {
			byType[r.Type.Text] = append(byType[r.Type.Text], &offer{provider, r, l.codeOf(provider.Handler)})
		}
	}
	for _, offers := range byType {
		slices.SortStableFunc(offers, func(a, b *offer) int { return cmp.Compare(a.path(), b.path()) })
	}
	return byType
}

// codeOf returns the text of a function and of the modules that it imports. It is empty if they are out of view.
func (l *locator) codeOf(fn *model.Function) *candidate {
	if fn == nil || fn.Code.Unseen != nil {
		return &candidate{}
	}
	if fn.Code.Inline != nil {
		return &candidate{text: fn.Code.Inline.Content}
	}
	path := l.entryOf(&use{Function: fn, entry: entryPointOf(fn)})
	if c := l.candidate(path); sendsResponse(c.text) {
		return c
	}
	return &candidate{path: path, text: l.withImports(path)}
}

// choose returns the offer that the evidence points to, or nil. Offers with one code count as one.
func (l *locator) choose(resource *model.Resource, lost *model.Provider, rivals []*offer) *offer {
	isOne := func(offers []*offer) bool {
		return len(offers) > 0 && !slices.ContainsFunc(offers, func(o *offer) bool { return o.code.text != offers[0].code.text })
	}
	points := func(o *offer) int { return weighOffer(resource, lost.Sought.Message, o) }
	needed := enoughPoints
	if isOne(rivals) {
		needed -= onlyProviderPoints
	}
	// A stack does not take from outside what it has itself.
	rivals = slices.DeleteFunc(rivals, func(o *offer) bool { return o.path() == resource.Span.Path() || points(o) < needed })
	if rivals = best(rivals, points); !isOne(rivals) {
		return nil
	}
	return best(rivals, func(o *offer) int { return nearness(o.path(), resource.Span.Path()) })[0]
}

// weighOffer adds up the evidence that a provider serves a resource, whose token names sought.
func weighOffer(resource *model.Resource, sought string, o *offer) int {
	fn := &use{Function: o.provider.Handler, resources: []*model.Resource{resource}}
	if o.code.text == "" || readsOtherProperties(fn, o.code) {
		return 0
	}
	properties := propertyNames(fn)
	points := weighProperties(properties, o.code.text)
	typeName, isCustom := strings.CutPrefix(resource.Type.Text, "Custom::")
	switch {
	case isCustom && mentions(o.code.text, resource.Type.Text):
		points += typePoints
	case len(properties) > 0 && points == 0:
		return 0 // it has no use for what the resource passes
	case !o.user.StandIn:
		points += namePoints
	}
	own := naming.OfProvider(fn.ID)
	if own != "" && (isCustom && own == naming.OfProvider(typeName) || own == naming.OfProvider(sought)) {
		points += namePoints
	}
	return points
}

// inferredProvider is a provider as it concerns a resource of another stack, which has no part in its ordering.
func inferredProvider(lost, found *model.Provider) *model.Provider {
	hop := source.Label{Span: found.Handler.Span, Message: "function " + found.Handler.ID + " (inferred)"}
	return &model.Provider{
		Kind: found.Kind, Span: found.Span, Chain: append(slices.Clip(lost.Chain), hop), Inferred: lost.Sought,
		Handler: found.Handler, IsComplete: found.IsComplete, Polls: found.Polls, TotalTimeout: found.TotalTimeout,
	}
}
