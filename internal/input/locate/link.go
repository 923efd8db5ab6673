package locate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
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
	user *model.Resource // a stand-in, or a resource that the provider is known to serve
	code *candidate      // of all its branches
}

func (o *offer) function() *model.Function { return o.user.Providers[0].Handler }
func (o *offer) path() string              { return o.function().Span.Path() }

func (l *locator) offerOf(user *model.Resource) *offer {
	o := &offer{user, &candidate{}}
	for _, provider := range user.Providers {
		o.code.text += l.codeOf(provider.Handler).text
	}
	return o
}

func sortOffers(offers []*offer) {
	slices.SortStableFunc(offers, func(a, b *offer) int { return cmp.Compare(a.path(), b.path()) })
}

// link gives each token that nothing supplies the one provider that fits. It returns the stand-ins
// of the functions that turn out to be providers, and that still serve no resource.
func (l *locator) link(resources []*model.Resource) []*model.Resource {
	var offers []*offer
	for _, resource := range resources {
		if !resource.StandIn {
			l.dropMisfits(resource)
		} else if o := l.offerOf(resource); sendsResponse(o.code.text) {
			offers = append(offers, o)
		}
	}
	sortOffers(offers)
	byType := l.offersByType(resources)
	for _, resource := range resources {
		lost := resource.Providers[0]
		if lost.Sought == nil || len(resource.Providers) > 1 || resource.Library {
			continue
		}
		near := func(offers []*offer) []*offer { return nearest(offers, (*offer).path, resource.Span.Path()) }
		if found := choose(resource, lost.Sought.Message, slices.Concat(near(offers), near(byType[resource.Type.Text]))); found != nil {
			resource.Providers = inferredProviders(lost, found)
		}
	}
	return l.withoutUsers(offers, resources)
}

// withoutUsers returns the stand-ins whose code is in view, and is not judged for a resource already.
func (l *locator) withoutUsers(offers []*offer, resources []*model.Resource) []*model.Resource {
	if len(offers) == 0 {
		return nil
	}
	type handler struct{ setting, code string }
	identify := func(fn *model.Function) handler {
		if fn.Code.Inline != nil {
			return handler{fn.Handler.Text, fn.Code.Inline.Content}
		}
		return handler{fn.Handler.Text, l.entryOf(&use{Function: fn, entry: entryPointOf(fn)})}
	}
	judged := map[handler]bool{}
	for _, fn := range usesOf(slices.DeleteFunc(slices.Clone(resources), func(r *model.Resource) bool { return r.StandIn })) {
		judged[identify(fn.Function)] = true
	}
	var standIns []*model.Resource
	for _, o := range offers {
		o.user.Providers = slices.DeleteFunc(o.user.Providers, func(p *model.Provider) bool {
			return p.Handler == nil || p.Handler.Code.Unseen != nil || judged[identify(p.Handler)]
		})
		if len(o.user.Providers) > 0 {
			standIns = append(standIns, o.user)
		}
	}
	return standIns
}

// dropMisfits takes back a provider that was inferred from names, if its code was written for other properties.
func (l *locator) dropMisfits(resource *model.Resource) {
	for i, provider := range resource.Providers {
		if provider.Inferred != nil && readsOtherProperties(&use{resources: []*model.Resource{resource}}, l.codeOf(provider.Handler)) {
			resource.Providers[i] = &model.Provider{Sought: provider.Inferred, Unseen: &model.Unseen{
				Reason: "nothing in view supplies " + provider.Inferred.Message + ", and " + provider.Handler.ID + " reads other properties",
				Remedy: "lint it together with the template that supplies the token",
			}}
		}
	}
}

// offersByType lists the providers that resources are known to use, by their types, where a type says anything.
func (l *locator) offersByType(resources []*model.Resource) map[string][]*offer {
	wanted := map[string]bool{}
	for _, r := range resources {
		if name, isCustom := strings.CutPrefix(r.Type.Text, aws.CustomTypePrefix); isCustom && r.Providers[0].Sought != nil {
			wanted[r.Type.Text] = naming.OfProvider(name) != ""
		}
	}
	byType := map[string][]*offer{}
	for _, r := range resources {
		if provider := r.Providers[0]; wanted[r.Type.Text] && provider.Handler != nil && provider.Inferred == nil && !provider.Library {
			byType[r.Type.Text] = append(byType[r.Type.Text], l.offerOf(r))
		}
	}
	for _, offers := range byType {
		sortOffers(offers)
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
func choose(resource *model.Resource, sought string, rivals []*offer) *offer {
	isOne := func(offers []*offer) bool {
		return len(offers) > 0 && !slices.ContainsFunc(offers, func(o *offer) bool { return o.code.text != offers[0].code.text })
	}
	points := func(o *offer) int { return weighOffer(resource, sought, o) }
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
	fn := &use{Function: o.function(), resources: []*model.Resource{resource}}
	if o.code.text == "" || readsOtherProperties(fn, o.code) {
		return 0
	}
	properties := propertyNames(fn)
	points := weighProperties(properties, o.code.text)
	typeName, isCustom := strings.CutPrefix(resource.Type.Text, aws.CustomTypePrefix)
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

// inferredProviders returns an offer as it concerns a resource of another stack, which has no part in its ordering.
func inferredProviders(lost *model.Provider, found *offer) []*model.Provider {
	var providers []*model.Provider
	for _, p := range found.user.Providers {
		hop := source.Label{Span: found.function().Span, Message: "function " + found.function().ID + " (inferred)"}
		provider := &model.Provider{
			Kind: p.Kind, Span: p.Span, Chain: append(slices.Clip(lost.Chain), hop), Inferred: lost.Sought, Unseen: p.Unseen,
			Handler: p.Handler, IsComplete: p.IsComplete, Polls: p.Polls, TotalTimeout: p.TotalTimeout,
		}
		if found.user.StandIn { // which lies in another stack too
			provider.Role, provider.Subnets = p.Role, p.Subnets
		}
		providers = append(providers, provider)
	}
	return providers
}
