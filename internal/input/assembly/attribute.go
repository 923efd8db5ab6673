package assembly

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A nested stack Shop/Monitoring is deployed by Shop/Monitoring.NestedStack/Monitoring.NestedStackResource.
const nestedHolderSuffix, nestedResourceSuffix = ".NestedStack", ".NestedStackResource"

// A declaration is a resource of any type in a template, with the construct that it came from.
type declaration struct {
	*template.Resource
	construct *construct
	stack     *stack // the outermost
}

// An attribution rewrites what the templates gave with what the assembly knows.
type attribution struct {
	*Assembly
	paths        map[[2]string]string // construct paths by stack path and logical id
	bySpan       map[source.Span]declaration
	owners       map[*model.Function]owner
	suppressions map[*construct][]*model.Suppression
}

func (a *Assembly) attribute() {
	at := &attribution{
		Assembly: a, paths: a.pathsByLogicalID(), bySpan: map[source.Span]declaration{},
		owners: map[*model.Function]owner{}, suppressions: map[*construct][]*model.Suppression{},
	}
	templates := map[*source.File]*template.Template{}
	for _, t := range a.Templates.Templates() {
		templates[t.File] = t
	}
	for _, s := range a.stacks {
		at.declare(templates[s.file], s.path, s)
	}
	for _, resource := range a.Resources {
		at.resource(resource)
	}
}

// pathsByLogicalID sorts the metadata by stack: that of a nested stack is mixed with its parent's.
func (a *Assembly) pathsByLogicalID() map[[2]string]string {
	all := slices.Sorted(maps.Keys(a.constructs.byPath))
	isStack := map[string]bool{}
	for _, s := range a.stacks {
		isStack[s.path] = true
	}
	for _, path := range all {
		if nested, ok := nestedStackPath(path); ok {
			isStack[nested] = true
		}
	}
	paths := map[[2]string]string{}
	for _, path := range all {
		node := a.constructs.at(path)
		for above := range a.constructs.upwards(node) {
			if isStack[above.path] && node.logicalID != "" {
				paths[[2]string{above.path, node.logicalID}] = path
				break
			}
		}
	}
	return paths
}

func nestedStackPath(resourcePath string) (string, bool) {
	holder := resourcePath[:max(strings.LastIndex(resourcePath, "/"), 0)]
	return strings.TrimSuffix(holder, nestedHolderSuffix), strings.HasSuffix(resourcePath, nestedResourceSuffix)
}

// declare matches the resources of a template, and of its nested stacks, with their constructs.
func (at *attribution) declare(t *template.Template, stackPath string, outermost *stack) {
	if t == nil || at.declared[t.File] != nil {
		return
	}
	t.Stack.Name, t.Stack.CDKVersion = stackPath, cmp.Or(at.constructs.version, t.Stack.CDKVersion)
	t.Stack.Span = at.place(at.constructs.at(stackPath)).Or(t.Stack.Span)
	declared := []declaration{}
	for _, r := range t.Resources() {
		path := at.paths[[2]string{stackPath, r.ID}]
		if path == "" {
			path = cmp.Or(r.Attribute("Metadata").Get("aws:cdk:path").Text, stackPath+"/"+r.ID)
		}
		d := declaration{r, at.constructs.at(path), outermost}
		declared, at.bySpan[r.Span] = append(declared, d), d
	}
	at.declared[t.File] = declared
	for _, d := range declared {
		path, ok := nestedStackPath(d.construct.path)
		if !ok {
			path = d.construct.path
		}
		at.declare(d.Nested(), path, outermost)
	}
}

func (at *attribution) resource(resource *model.Resource) {
	d, ok := at.bySpan[resource.Span]
	if !ok {
		return
	}
	wrapper := at.constructs.wrapper(d.construct, resource.SDKCalls != nil)
	resource.Path = wrapper.path
	if who := at.resourceOwner(d.construct, wrapper, resource.SDKCalls != nil, d.stack.path); who != undecided {
		resource.Library = who == library
	}
	resource.Related = append(resource.Related, source.Label{Span: resource.Span, Message: "synthesized as " + resource.ID})
	resource.Span = at.place(d.construct).Or(resource.Span)
	for above := range at.constructs.upwards(d.construct) {
		resource.Suppressions = append(resource.Suppressions, at.suppressionsOf(above)...)
	}
	for _, provider := range resource.Providers {
		at.provider(provider, resource)
	}
}

func (at *attribution) provider(provider *model.Provider, resource *model.Resource) {
	who := at.function(provider.Handler)
	at.function(provider.IsComplete)
	provider.Library = provider.Kind == model.SDKCaller || who == library || who == undecided && resource.Library
	if d, ok := at.bySpan[provider.Span]; ok {
		class := at.constructs.parent(d.construct).class
		if provider.Kind == model.Direct && (class == jsii.CoreProvider || class == jsii.CoreProviderBase) {
			provider.Kind = model.CoreUnwrapped
		}
		provider.Span = at.place(d.construct).Or(provider.Span)
	}
	for i, hop := range provider.Chain {
		if d, ok := at.bySpan[hop.Span]; ok {
			provider.Chain[i].Span = at.place(d.construct).Or(hop.Span)
		}
	}
}

// function places a function and its code in the app, once, and returns who wrote it.
func (at *attribution) function(function *model.Function) owner {
	who, done := at.owners[function]
	if done || function == nil {
		return who
	}
	if d, ok := at.bySpan[function.Span]; ok {
		who = at.functionOwner(d.construct, d.stack.path)
		function.Span = at.place(d.construct).Or(function.Span)
	}
	switch code := &function.Code; {
	case code.Dir != "":
		code.Committed = at.app.committed
		at.staged[cmp.Or(code.Entry, code.Dir)] = function
		// A library's construct can deploy code that the author gave it.
		if who == library && at.app.hasCopyOf(code.Dir, function.Handler.Text) {
			who = author
		}
	case code.Inline != nil && len(code.Substitutions) == 0 && who != library:
		if file := at.app.fileWith(code.Inline.Content); file != nil {
			code.Inline = file.Text()
		} else if !at.holds(function.Span) {
			code.Inline = cmp.Or(quotedIn(function.Span.File, code.Inline.Content), code.Inline)
		}
	}
	at.owners[function] = who
	return who
}

func (at *attribution) suppressionsOf(c *construct) []*model.Suppression {
	if at.suppressions[c] == nil {
		for _, e := range c.exemptions {
			span := at.app.place(e.trace).Or(mention(e.file, jsii.AcknowledgePrefix+e.rule))
			at.suppressions[c] = append(at.suppressions[c], &model.Suppression{Rule: e.rule, Reason: e.reason, Span: span})
		}
	}
	return at.suppressions[c]
}

// place returns the line of the app that makes a construct. Without a creation stack, that is
// where the app spells the construct's id.
func (a *Assembly) place(c *construct) source.Span {
	if span := a.app.place(c.creation); span.IsValid() {
		return span
	}
	for above := range a.constructs.upwards(c) {
		if above.path == "" {
			break
		}
		if span := a.app.place(above.creation).Or(a.app.constructorOf(above.id())); span.IsValid() {
			return span
		}
	}
	return source.Span{}
}
