package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// unknownScope starts the path of a construct whose stack is out of view.
const unknownScope = "${scope}"

// A construct is a node of the construct tree.
type construct struct {
	class      string // "" if it is not the CDK's or not known
	importedAs string // the class whose static member gave it, such as Function for fromFunctionArn
	id         string // with eval.Gap for what is not known
	name       string // the id, or else the expression that gives it
	parent     *construct
	children   []*construct
	// isOpaque is set where the construct could be any other: a parameter, a child of unknown id.
	isOpaque bool
	among    []*construct // narrows what an opaque construct could be

	span    source.Span
	callers []source.Span // outermost first
	props   Snapshot
	// value is what the app holds: the token, or an instance of its own subclass.
	value   eval.Value
	token   *eval.Unknown
	getters map[string]eval.Value // so that asking twice gives one value

	// owner is the construct that the user declared, for the parts that the CDK makes below
	// it. For any other it is the construct itself.
	owner *construct
	// function is the function that a version, alias or import refers to.
	function *construct

	overrides   []override
	reads       []model.Read
	subscribers []*construct // of a topic
	acknowledge []*model.Suppression
}

// add puts a construct in the tree.
func (s *Synthesis) add(parent, c *construct) *construct {
	if c.owner == nil {
		c.owner = c
	}
	if c.name == "" {
		c.name = c.id
	}
	if c.parent = parent; parent != nil {
		parent.children = append(parent.children, c)
	}
	from := s.from(tokenSource{kind: model.Attribute, name: c.name, construct: c}, c.span)
	if c.isOpaque {
		from = s.Unread().From
	}
	c.token = s.newHandle(&handle{construct: c}, from)
	c.value = c.token
	s.constructs = append(s.constructs, c)
	return c
}

// existsOn reports false for an instance of a subclass that was made on another path.
func (c *construct) existsOn(st *eval.State) bool {
	o := st.Object(c.value)
	return o == nil || o.Class != nil
}

// on returns the value of a construct for the app to use on a path.
func (c *construct) on(st *eval.State) eval.Value {
	if c.existsOn(st) {
		return c.value
	}
	return c.token
}

// addPart adds a child that the CDK makes on behalf of a construct.
func (s *Synthesis) addPart(parent *construct, class, id string) *construct {
	return s.add(parent, &construct{class: class, id: id, name: parent.name, owner: parent.owner, span: parent.span})
}

// constructOf returns the construct that a value is or embeds, or nil.
func (s *Synthesis) constructOf(d Snapshot) *construct {
	return s.embedded(d, 0)
}

func (s *Synthesis) embedded(d Snapshot, depth int) *construct {
	if c := d.handle().construct; c != nil {
		return c
	}
	if o := d.object(); o != nil && o.Type != nil && depth < maxPointers {
		for _, field := range o.Type.Fields {
			if !field.Embedded {
				continue
			}
			if c := s.embedded(d.with(o.Get(field.Name)), depth+1); c != nil {
				return c
			}
		}
	}
	return nil
}

// scopeOf is constructOf for a value that has to be a construct.
func (s *Synthesis) scopeOf(d Snapshot) *construct {
	for _, alternative := range d.set() {
		if c := s.constructOf(alternative); c != nil {
			return c
		}
	}
	return s.outer
}

// all returns the construct and its descendants. Of an opaque one, those could be anywhere below
// the nearest construct that is known.
func (c *construct) all() []*construct {
	if c.isOpaque && c.among == nil {
		return c.parent.all()
	}
	all := c.appendAll(nil)
	for _, candidate := range c.among {
		all = candidate.appendAll(all)
	}
	return all
}

func (c *construct) appendAll(all []*construct) []*construct {
	all = append(all, c)
	for _, child := range c.children {
		all = child.appendAll(all)
	}
	return all
}

// enclosing returns the nearest construct of one of the classes, from c upwards, or nil.
func (c *construct) enclosing(classes ...string) *construct {
	for ; c != nil && !slices.Contains(classes, c.class); c = c.parent {
	}
	return c
}

func (s *Synthesis) stackOf(c *construct) *construct {
	if stack := c.enclosing(jsii.Stack, jsii.NestedStack); stack != nil {
		return stack
	}
	return s.outer
}

func (c *construct) path() string {
	if c.parent == nil || c.class == jsii.App {
		return ""
	}
	return strings.TrimPrefix(c.parent.path()+"/"+strings.ReplaceAll(c.id, "/", "--"), "/")
}

func (c *construct) child(id string) *construct {
	for _, child := range c.children {
		if child.id == id {
			return child
		}
	}
	return nil
}

// lambda returns the function that a construct is or refers to, or nil.
func (c *construct) lambda() *construct {
	switch {
	case c == nil:
		return nil
	case slices.Contains(functionClasses, c.owner.class):
		return c.owner
	}
	return c.function
}

// environment returns the region or account that a stack, or the stack or stage around it, is given as a literal.
func (c *construct) environment(member string) (string, bool) {
	if member != "region" && member != "account" || c.class != jsii.Stack && c.class != jsii.NestedStack {
		return "", false
	}
	for c = c.enclosing(jsii.Stack); c != nil; c = c.parent.enclosing(jsii.Stage) {
		if setting := c.props.field("env").field(member); !setting.isUnset() {
			return setting.Text()
		}
	}
	return "", false
}
