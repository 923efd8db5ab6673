package cdkgo

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// unknownScope starts the path of a construct whose stack is out of view.
const unknownScope = "${scope}"

// A construct is a node of the construct tree.
type construct struct {
	class    string // "" if it is not the CDK's or not known
	id       string // with eval.Gap for what is not known
	name     string // the id, or else the expression that gives it
	parent   *construct
	children []*construct
	// isOpaque is set where the construct could be any other: a parameter, a child of unknown id.
	isOpaque bool
	among    []*construct // narrows what an opaque construct could be

	span    source.Span
	callers []source.Span // outermost first
	props   datum
	value   *eval.Unknown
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
func (s *synthesis) add(parent, c *construct) *construct {
	if c.owner == nil {
		c.owner = c
	}
	if c.name == "" {
		c.name = c.id
	}
	if c.parent = parent; parent != nil {
		parent.children = append(parent.children, c)
	}
	from := s.from(origin{kind: model.Attribute, name: c.name, construct: c}, c.span)
	if c.isOpaque {
		from = s.unread().From
	}
	c.value = s.newHandle(&handle{construct: c}, from)
	s.constructs = append(s.constructs, c)
	return c
}

// addPart adds a child that the CDK makes on behalf of a construct.
func (s *synthesis) addPart(parent *construct, class, id string) *construct {
	return s.add(parent, &construct{class: class, id: id, name: parent.name, owner: parent.owner, span: parent.span})
}

// constructOf returns the construct that a value is or embeds, or nil.
func (s *synthesis) constructOf(d datum) *construct {
	return s.embedded(d, 0)
}

func (s *synthesis) embedded(d datum, depth int) *construct {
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
func (s *synthesis) scopeOf(d datum) *construct {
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

func (s *synthesis) stackOf(c *construct) *construct {
	if stack := c.enclosing(stackClass, nestedStackClass); stack != nil {
		return stack
	}
	return s.outer
}

func (c *construct) path() string {
	if c.parent == nil || c.class == appClass {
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

// nodeMethod performs a method of a construct's Node.
func (s *synthesis) nodeMethod(c call, of *construct) eval.Value {
	list := func(constructs []*construct) eval.Value {
		o := eval.Object{Kind: eval.List}
		for _, item := range constructs {
			if item != s.top {
				o.Items = append(o.Items, item.value)
			}
		}
		return s.m.New(c.State, o)
	}
	switch c.member {
	case "DefaultChild":
		return s.defaultChild(of).value
	case "FindChild", "TryFindChild":
		return s.findChild(c, of)
	case "Children":
		return list(of.children)
	case "FindAll":
		return list(of.all())
	case "Scope":
		if of.parent != s.top && !of.isOpaque {
			return of.parent.value
		}
		return s.outer.value
	case "Root":
		if root := of.enclosing(appClass); root != nil {
			return root.value
		}
		return s.outer.value
	case "Id":
		return s.textValue(of.id)
	case "Path":
		return s.textValue(of.path())
	case "Addr":
		return s.token(origin{kind: model.Attribute, name: of.name, attribute: c.member}, c.Span)
	case "TryRemoveChild":
		if removed := of.child(c.arg(0).pattern()); removed != nil && removed.id != eval.Gap {
			of.children = slices.DeleteFunc(slices.Clone(of.children), func(child *construct) bool { return child == removed })
		}
	case "With":
		s.applyMixins(c, of)
	}
	return s.unread()
}

func (s *synthesis) defaultChild(of *construct) *construct {
	for _, id := range []string{"Resource", "Default"} {
		if child := of.child(id); child != nil && !of.isOpaque {
			return child
		}
	}
	return s.add(of, &construct{id: "Resource", name: of.name, isOpaque: of.isOpaque, span: of.span})
}

func (s *synthesis) findChild(c call, of *construct) eval.Value {
	id := c.arg(0).pattern()
	if child := of.child(id); child != nil && id != eval.Gap {
		return child.value
	}
	hasHiddenIDs := slices.ContainsFunc(of.children, func(child *construct) bool { return strings.Contains(child.id, eval.Gap) })
	isPlain := of.isOpaque || slices.Contains([]string{stackClass, nestedStackClass, "constructs.Construct"}, of.class)
	switch {
	case isPlain && c.member == "TryFindChild" && (id != eval.Gap || !hasHiddenIDs):
		// The get-or-create idiom: the caller goes on to make it.
		return eval.Null
	case strings.Contains(id, eval.Gap) || hasHiddenIDs || of.isOpaque:
		return s.add(of, &construct{id: eval.Gap, isOpaque: true}).value
	}
	return s.add(of, &construct{id: id, name: of.name, span: of.span}).value
}

// textValue returns the value of a pattern.
func (s *synthesis) textValue(pattern string) eval.Value {
	if !strings.Contains(pattern, "${") {
		return eval.String(pattern)
	}
	return s.m.Unknown(eval.Unknown{From: s.unread().From, Traits: eval.IsString, Text: strings.ReplaceAll(pattern, unknownScope, eval.Gap)})
}
