package cdk

import (
	"slices"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

var dependencyMethods = []string{"addDependency", "addDependsOn", "addResourceDependency"}

// A dependencies is all that CloudFormation may make before a construct.
type dependencies struct {
	on map[*construct]bool
	// whole holds those that are awaited with all that is below them, modelled or not.
	whole map[*construct]bool
	// open is set if one of them is out of view, so that there may be others.
	open bool
}

// orderOf says when a policy or a permission is made, relative to a custom resource.
func (b *builder) orderOf(other, resource *construct) model.Order {
	switch own := b.dependenciesOf(resource); {
	case own.on[other], own.open, b.stackOf(other) != b.stackOf(resource):
		return model.Before
	case b.refersTo(other, resource):
		return model.After
	}
	return model.Unordered
}

// refersTo reports whether a policy's own declaration holds a token of a resource.
func (b *builder) refersTo(policy, resource *construct) bool {
	return slices.ContainsFunc(b.tokensIn(policy.props.Origins()), func(made tokenSource) bool { return made.construct == resource && made.attribute != "" })
}

func (b *builder) dependenciesOf(c *construct) *dependencies {
	if b.dependencies[c] == nil {
		b.dependencies[c] = &dependencies{on: map[*construct]bool{}, whole: map[*construct]bool{}}
		b.follow(b.dependencies[c], c)
	}
	return b.dependencies[c]
}

// follow adds a construct, and what it refers to or is made to depend on.
func (b *builder) follow(found *dependencies, c *construct) {
	if c == nil || found.on[c] {
		return
	}
	b.m.Spend(1)
	found.on[c] = true
	from := c.props.Origins()
	for _, o := range c.overrides {
		from = from.Union(o.value.Origins())
		found.open = found.open || o.path[0] == "DependsOn" || o.value.state == nil
	}
	for _, made := range b.tokensIn(from) {
		b.follow(found, made.construct.owner)
	}
	if c.hasExecutionRole() && c.class != jsii.AwsCustomResource {
		b.followAll(found, b.executionRole(c))
	}
	// A dependency of a scope is one of all that is in it. Those of a construct's parts are its own.
	holders := slices.DeleteFunc(c.all(), func(part *construct) bool { return part.owner != c })
	for scope := c.parent; scope != nil; scope = scope.parent {
		holders = append(holders, scope)
	}
	for _, holder := range holders {
		for _, u := range b.useIndex().receivers[holder] {
			if slices.Contains(dependencyMethods, u.member) {
				b.followNamed(found, u)
			}
		}
	}
}

func (b *builder) followNamed(found *dependencies, u *use) {
	for _, target := range eachOf(u.args...) {
		c := b.constructOf(target)
		switch {
		case c == nil: // a Grant, a DependencyGroup, or something out of view
			found.open = found.open || target.handle().class != "" || target.Origins().Has(eval.Unread)
			for _, made := range b.tokensIn(target.Origins()) {
				b.followAll(found, made.construct)
			}
		case c.isOpaque:
			found.open = true
		case c.class == "" && c.importedAs == "" && c.props.state == nil: // a part that is not modelled, such as a defaultChild
			b.followAll(found, c.parent)
		default:
			b.followAll(found, c.owner)
		}
	}
}

func (b *builder) followAll(found *dependencies, scope *construct) {
	if scope != nil {
		for _, c := range scope.all() {
			found.whole[c] = true
			b.follow(found, c)
		}
	}
}
