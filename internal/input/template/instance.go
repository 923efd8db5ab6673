package template

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// maxInstances bounds the stacks of one run: each level of nesting can multiply them.
const maxInstances = 10_000

// An Instance is a template as one stack deploys it. A template that is nested twice has two.
type Instance struct {
	*Template
	Parent Deployed // the resource that deploys a nested stack; zero for a top-level one

	children   map[*Resource]*Instance
	first      map[*Template]*Instance // shared by all instances
	properties map[*Resource]*Expression
}

// A Deployed is a resource in one stack.
type Deployed struct {
	In *Instance
	*Resource
}

// Instances returns the top-level stacks of some templates: those that no other nests.
func Instances(templates []*Template) []*Instance {
	nested := map[*Template]bool{}
	for _, t := range templates {
		for _, r := range t.Resources() {
			nested[r.Nested()] = true
		}
	}
	first, count := map[*Template]*Instance{}, 0
	var deploy func(*Template, Deployed) *Instance
	deploy = func(t *Template, parent Deployed) *Instance {
		in := &Instance{t, parent, map[*Resource]*Instance{}, first, map[*Resource]*Expression{}}
		if count++; first[t] == nil {
			first[t] = in
		}
		for _, r := range t.Resources() {
			switch child := r.Nested(); {
			case child == nil || in.isWithin(child):
			case count >= maxInstances:
				t.err = source.ErrorAt(r.Span, "stacks are nested past the limit of 10,000 in all")
			default:
				in.children[r] = deploy(child, Deployed{in, r})
			}
		}
		return in
	}
	var roots []*Instance
	// The second round takes the templates that only nest each other.
	for _, inCycle := range []bool{false, true} {
		for _, t := range templates {
			if first[t] == nil && nested[t] == inCycle {
				roots = append(roots, deploy(t, Deployed{}))
			}
		}
	}
	return roots
}

func (in *Instance) isWithin(t *Template) bool {
	return in != nil && (in.Template == t || in.Parent.In.isWithin(t))
}

// Err returns the limit that resolving the template has passed, or nil.
func (in *Instance) Err() *source.Error { return in.err }

// DeployedName returns the stack's name in CloudFormation, or "" if no assembly gives it.
func (in *Instance) DeployedName() string { return in.unit.StackName }

// Reference returns what "Name" or "Name.Attribute" stands for in the stack.
func (in *Instance) Reference(name string) *Expression {
	return lowering{in.scope(), in}.lowerReference(name, source.Span{})
}

// Child returns the stack that the resource deploys, or nil if there is none in view.
func (d Deployed) Child() *Instance { return d.In.children[d.Resource] }

// IsStack reports whether the resource deploys a nested stack.
func (d Deployed) IsStack() bool { return d.isStack() }

func (d Deployed) lowering() lowering { return lowering{d.scope(), d.In} }

// When returns the condition under which the resource is deployed: the Literal true if it always is.
func (d Deployed) When() *Expression {
	if name := d.conditionName(); name != "" {
		return lowering{d.In.scope(), d.In}.lowerCondition(d.In.conditions[name])
	}
	return truthLiteral(true)
}

// Policy returns DeletionPolicy or UpdateReplacePolicy.
func (d Deployed) Policy(name string) *Expression { return d.lowering().lower(d.node.Get(name)) }

// Settings returns the resource's properties, with SAM's Globals merged into a function's.
func (d Deployed) Settings() *Expression {
	settings, known := d.In.properties[d.Resource]
	if !known {
		settings = merged(d.lowering().lower(d.node.Get("Properties")), d.lowering().lower(d.globals()))
		d.In.properties[d.Resource] = settings
	}
	return settings
}

func merged(own, shared *Expression) *Expression {
	switch {
	case own == nil:
		return shared
	case own.Is(List) && shared.Is(List):
		return &Expression{Op: List, Args: slices.Concat(shared.Args, own.Args), Span: own.Span}
	case !own.Is(Map) || !shared.Is(Map):
		return own
	}
	both := &Expression{Op: Map, Span: own.Span}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Names, shared.Names)))) {
		both.Names, both.Args = append(both.Names, name), append(both.Args, merged(own.Get(name), shared.Get(name)))
	}
	return both
}
