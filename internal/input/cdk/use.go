package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A use is a call that is not of the app's own code. Much of the CDK can add to a role that it is
// given, so all uses are kept, and a role is wholly in view only if each of its own is understood.
type use struct {
	class, member string  // both are "" for code that is out of view
	receiver      *handle // never nil
	made          *construct
	args          []Snapshot // a receiver that is not the CDK's is the last
	span          source.Span
	isImport      bool
}

// noteUse records a method, a static member or a constructor that makes no construct.
func (s *Synthesis) noteUse(c Call, receiver *handle) {
	u := &use{class: c.Class, member: c.Member, receiver: receiver, args: c.Snapshots(), span: c.Span}
	if c.More != nil {
		u.args = append(u.args, c.Snapshot(-1))
	}
	s.uses = append(s.uses, u)
}

// noteConstruction records a call that makes a construct. Its scope is not used for anything.
func (s *Synthesis) noteConstruction(c Call, made *construct) {
	s.noteUse(c, &handle{})
	u := s.uses[len(s.uses)-1]
	u.made, u.args = made, u.args[min(1, len(u.args)):]
}

// noteOutsideUse records a call of code that is out of view, or of a method of a value that is.
func (s *Synthesis) noteOutsideUse(c Call) {
	c.Class, c.Member = "", ""
	s.noteUse(c, &handle{})
	u := s.uses[len(s.uses)-1]
	u.isImport = isImport(c)
	if _, isUnknown := c.Self.(*eval.Unknown); isUnknown {
		u.args = append(u.args, c.Snapshot(-1).with(c.Self))
	}
}

// isImport reports whether a call is a library's fromAttributes or its like, which keep what they are given until it is asked for.
func isImport(c Call) bool { return c.Callee != nil && strings.HasPrefix(c.Callee.Member, "from") }

// MarkImport returns a call of code out of view, with one more argument if that must mark its result as an import's.
func (s *Synthesis) MarkImport(c Call) *eval.Call {
	marked := *c.Call
	if isImport(c) {
		marked.Args = append(slices.Clip(c.Args), s.m.Unknown(eval.Unknown{From: s.m.Origin(eval.Source{Kind: throughImport})}))
	}
	return &marked
}

// A mention is a construct, or one of its tokens, in the arguments of a use.
type mention struct {
	*use
	position  int
	field     string // of the props, as it is written; "" if the argument is no struct
	attribute string // "" for the construct itself
}

func (m mention) isField(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return isSpelling(m.field, name) })
}

// A useIndex finds the uses that concern a construct or another value of the CDK.
type useIndex struct {
	mentions  map[*construct][]mention
	receivers map[*construct][]*use // its methods, and those of its facets
	methods   map[*handle][]*use
	// attributes are those whose token is given to something that can put it in the template.
	attributes map[ownedAttribute]bool
}

type ownedAttribute struct {
	owner *construct
	name  string
}

func (b *builder) useIndex() *useIndex {
	if b.index != nil {
		return b.index
	}
	b.index = &useIndex{map[*construct][]mention{}, map[*construct][]*use{}, map[*handle][]*use{}, map[ownedAttribute]bool{}}
	for _, u := range b.uses {
		b.index.methods[u.receiver] = append(b.index.methods[u.receiver], u)
		for _, c := range []*construct{u.receiver.construct, u.receiver.about} {
			if c != nil {
				b.index.receivers[c] = append(b.index.receivers[c], u)
			}
		}
		for position, arg := range u.args {
			b.indexArgument(mention{use: u, position: position}, arg)
		}
	}
	return b.index
}

func (b *builder) indexArgument(m mention, arg Snapshot) {
	note := func(m mention, from eval.Origins) {
		for _, made := range b.tokensIn(from) {
			if m.attribute = made.attribute; made.kind == model.Attribute {
				b.index.mentions[made.construct] = append(b.index.mentions[made.construct], m)
				if !m.isImport && !from.Has(throughImport) {
					b.index.attributes[ownedAttribute{made.construct.owner, m.attribute}] = true
				}
			}
		}
	}
	switch o := arg.object(); {
	case o != nil && b.constructOf(arg) == nil && o.Kind != eval.List:
		for _, field := range o.Fields {
			m.field = field.Name
			note(m, arg.with(field.Value).Origins())
		}
		m.field = ""
		note(m, arg.with(o.Extra).Origins())
	case o != nil && (m.class == "" && m.member == "" && m.made == nil || strings.HasPrefix(m.member, "grant")):
		// One of the app's own constructs gives away all that it holds, such as its grantPrincipal.
		note(m, b.m.OriginsOf(arg.state, arg.value).Union(arg.Origins()))
	default:
		note(m, arg.Origins())
	}
}

// tokensIn returns the constructs and attributes that a value is made from.
func (s *Synthesis) tokensIn(from eval.Origins) []tokenSource {
	var found []tokenSource
	for _, src := range s.m.Sources(from) {
		if made, ok := s.tokenSourceOf(src); ok && made.construct != nil {
			found = append(found, made)
		}
	}
	return found
}

// each returns the values that a list, a single value or a choice of either can hold. What is out of view is one unknown.
func (d Snapshot) each() []Snapshot {
	var all []Snapshot
	for _, alternative := range d.set() {
		if o := alternative.object(); o != nil && o.Kind == eval.List {
			for _, item := range append(slices.Clip(o.Items), o.Extra) {
				all = append(all, alternative.with(item).set()...)
			}
		} else {
			all = append(all, alternative)
		}
	}
	return all
}

func eachOf(lists ...Snapshot) []Snapshot {
	var all []Snapshot
	for _, list := range lists {
		all = append(all, list.each()...)
	}
	return all
}

// noteExposed records what a root that is no app leaves for its callers to grant more to.
func (s *Synthesis) noteExposed(ends eval.Results) {
	for _, end := range ends {
		held := []eval.Value{end.Value}
		for _, c := range s.constructs {
			if _, isSubclass := c.value.(eval.Ref); isSubclass && c.enclosing(jsii.App) == nil {
				held = append(held, c.value)
			}
		}
		s.exposed = s.exposed.Union(s.m.OriginsOf(end.State, held...))
	}
}
