package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// nodeMethod performs a method of a construct's Node.
func (s *Synthesis) nodeMethod(c Call, of *construct) eval.Value {
	list := func(constructs []*construct) eval.Value {
		o := eval.Object{Kind: eval.List}
		if !of.isPlain() && !of.owner.isCustomResource() {
			o.Extra = s.defaultChild(of).value // it stands for the parts that the CDK makes and the model does not
		}
		for _, item := range constructs {
			if item != s.top {
				o.Items = append(o.Items, item.on(c.State))
			}
		}
		return s.m.New(c.State, o)
	}
	switch c.Member {
	case "defaultChild":
		return s.defaultChild(of).value
	case "findChild", "tryFindChild":
		return s.findChild(c, of)
	case "children":
		return list(of.children)
	case "findAll":
		return list(of.all())
	case "scope":
		if of.parent != s.top && !of.isOpaque {
			return of.parent.on(c.State)
		}
		return s.outer.value
	case "root":
		if root := of.enclosing(jsii.App); root != nil {
			return root.on(c.State)
		}
		return s.outer.value
	case "id":
		return s.textValue(of.id)
	case "path":
		return s.textValue(of.path())
	case "addr":
		return s.token(tokenSource{kind: model.Attribute, name: of.name, attribute: "Addr"}, c.Span)
	case "tryRemoveChild":
		if removed := of.child(c.Snapshot(0).Pattern()); removed != nil && removed.id != eval.Gap {
			of.children = slices.DeleteFunc(slices.Clone(of.children), func(child *construct) bool { return child == removed })
		}
	case "with":
		s.applyMixins(c, of)
	}
	return s.Unread()
}

func (s *Synthesis) defaultChild(of *construct) *construct {
	for _, id := range []string{"Resource", "Default"} {
		if child := of.child(id); child != nil && !of.isOpaque {
			return child
		}
	}
	return s.add(of, &construct{id: "Resource", name: of.name, isOpaque: of.isOpaque, span: of.span})
}

func (s *Synthesis) findChild(c Call, of *construct) eval.Value {
	id := c.Snapshot(0).Pattern()
	for _, child := range of.children {
		if child.id == id && id != eval.Gap && child.existsOn(c.State) {
			return child.value
		}
	}
	hasHiddenIDs := slices.ContainsFunc(of.children, func(child *construct) bool { return strings.Contains(child.id, eval.Gap) })
	switch {
	case (of.isPlain() || mayBeMadeNext(c.Snapshot(0))) && c.Member == "tryFindChild" && (id != eval.Gap || !hasHiddenIDs):
		// The get-or-create idiom: the caller goes on to make it.
		return s.m.Semantics.Nothing()
	case strings.Contains(id, eval.Gap) || hasHiddenIDs || of.isOpaque:
		return s.add(of, &construct{id: eval.Gap, isOpaque: true}).value
	}
	return s.add(of, &construct{id: id, name: of.name, span: of.span}).value
}

// isPlain reports whether a construct is taken to have no children but those that the app makes.
func (c *construct) isPlain() bool {
	return c.isOpaque || slices.Contains([]string{jsii.Stack, jsii.NestedStack, jsii.Construct, jsii.App, jsii.Stage}, c.class)
}

// mayBeMadeNext reports whether the id of a child that is looked up is written again in its file, as for making
// that child. Otherwise it is taken to name one of the children that the CDK makes, which are not all known.
func mayBeMadeNext(id Snapshot) bool {
	isOwn := id.Pattern() != "Resource" && id.Pattern() != "Default"
	return isOwn && id.span.IsValid() && strings.Count(id.span.File.Content, id.span.Text()) > 1
}

// textValue returns the value of a pattern.
func (s *Synthesis) textValue(pattern string) eval.Value {
	if !strings.Contains(pattern, "${") {
		return eval.String(pattern)
	}
	return s.m.Unknown(eval.Unknown{From: s.Unread().From, Traits: eval.IsString, Text: strings.ReplaceAll(pattern, unknownScope, eval.Gap)})
}

// nesting reads what a stack says about being nested. It returns nil if that is not known.
func (s *Synthesis) nesting(c Call, stack *construct) eval.Value {
	switch {
	case stack.class != jsii.Stack && stack.class != jsii.NestedStack:
		return nil
	case c.Member == "nested":
		return eval.Bool(stack.class == jsii.NestedStack)
	case stack.class == jsii.Stack:
		return s.m.Semantics.Nothing()
	}
	return s.stackOf(stack.parent).on(c.State)
}
