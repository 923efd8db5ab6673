package cdkgo

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const (
	stepsPerRoot = 2_000_000
	// loopTurns lets a loop over a table of resources, or over a construct tree, run to its end.
	loopTurns = 128
)

const fromSynthesis = eval.FirstHostOrigin

// A synthesis is the evaluation of one root. It is the machine's library: it builds the construct
// tree, and leaves what is not the CDK's to the library that handlers use.
//
// The tree is kept outside the machine's states, so a change that is made on any path counts.
// That errs towards silence: an override under a condition that cannot be decided still applies.
type synthesis struct {
	*app
	root *declaration
	m    *eval.Machine
	host *stdlib.Library

	top *construct // above every App
	// outer stands for the scopes that the root was given, of which nothing is known.
	outer      *construct
	constructs []*construct // in the order of their making
	handles    map[eval.Value]*handle
	origins    []origin // by the Name of a Source of the kind fromSynthesis
	aspects    []aspect
	finally    []func() // what applies to a scope once all of it is there
	exports    map[string]datum
	commands   []string // what the app runs, as lines of shell
	hasRoutes  bool     // the app adds a route or endpoint whose reach is not followed
}

// A handle is what a value of the CDK stands for: a construct, or the result of a call.
type handle struct {
	construct *construct
	call      string // "awscdk.Duration_Seconds"; for a method such as Node, its name alone
	args      []datum
	span      source.Span
	about     *construct // what a Node, Aspects or their like belongs to
}

// An origin is something that a token is made from.
type origin struct {
	kind      model.RefKind
	name      string
	attribute string
	construct *construct
}

func newSynthesis(a *app, root *declaration) *synthesis {
	s := &synthesis{app: a, root: root, handles: map[eval.Value]*handle{}, exports: map[string]datum{}}
	s.host = stdlib.New(golang.Language(), stdlib.Plain{}, eval.Config{Library: s, Importer: a.module, Steps: stepsPerRoot, Turns: loopTurns, IgnoreApproximations: true})
	s.m = s.host.Machine
	s.top = s.add(nil, &construct{})
	s.outer = s.add(s.top, &construct{id: unknownScope, isOpaque: true, span: root.file.Span(root.decl.Name)})
	return s
}

// Builtin implements eval.Library.
func (s *synthesis) Builtin(st *eval.State, name string) eval.Value {
	if call := s.intrinsic(ir.Intrinsic(name)); call != nil {
		return &eval.Native{Call: call}
	}
	return s.host.Builtin(st, name)
}

// Member implements eval.Library.
func (s *synthesis) Member(st *eval.State, owner eval.Value, name string) eval.Value {
	return s.host.Member(st, owner, name)
}

// A call is a call of something that is not the app's own code.
type call struct {
	*eval.Call
	s      *synthesis
	pkg    string      // the import path of what is called, if it is known
	member string      // its name
	static *types.Func // what the checker says it is; may be nil
}

func (c call) arg(position int) datum {
	d := datum{c.s, c.State.Fork(), c.Arg(position), c.Span}
	if c.Syntax != nil && position < len(c.Syntax.Args) {
		d.span = c.Syntax.Args[position].Value.Pos()
	}
	return d
}

func (c call) args() []datum {
	all := make([]datum, len(c.Args))
	for i := range all {
		all[i] = c.arg(i)
	}
	return all
}

// Call implements eval.Library.
func (s *synthesis) Call(raw *eval.Call) eval.Results {
	c := call{Call: raw, s: s, member: raw.Callee.Member}
	if raw.Syntax != nil {
		c.static = s.graph.callees[raw.Span]
	}
	owner, _ := raw.Self.(*eval.Unknown)
	isFunction := owner != nil && owner.Path != "" && owner.Owner == nil && !strings.HasSuffix(owner.Path, ")") && s.handles[owner] == nil
	switch {
	case c.static != nil && c.static.Pkg() != nil:
		c.pkg, c.member, isFunction = c.static.Pkg().Path(), c.static.Name(), c.static.Signature().Recv() == nil
	case isFunction:
		c.pkg = owner.Path
	}
	if c.isUnread() {
		s.escape(c)
	}
	switch {
	case !isFunction && (s.handles[raw.Self] != nil || isCDK(c.pkg)):
		return s.method(c)
	case isFunction && (isCDK(c.pkg) || isNag(c.pkg) || c.takesScope()):
		return s.function(c)
	}
	return s.hostCall(c)
}

// isUnread reports whether the callee is a third party's code, or a function that the root was given.
func (c call) isUnread() bool {
	if c.pkg == "" {
		return c.Callee.Path == "" && c.s.handles[c.Self] == nil
	}
	return !isCDK(c.pkg) && !isNag(c.pkg) && c.pkg != jsiiPackage && !golang.IsStandard(c.pkg)
}

// takesScope reports whether the callee has a construct's signature: a scope, then an id.
func (c call) takesScope() bool {
	if c.static == nil {
		return false
	}
	params, first := c.static.Signature().Params(), 0
	if strings.HasSuffix(c.member, "_Override") {
		first = 1
	}
	return params.Len() >= first+2 && cdkTypeName(params.At(first).Type().String()) == "constructs.Construct" &&
		params.At(first+1).Type().String() == "*string" && (first == 1 || c.givesConstruct())
}

// givesConstruct reports whether the callee's result has a node in the construct tree.
func (c call) givesConstruct() bool {
	if c.static == nil || c.static.Signature().Results().Len() != 1 {
		return false
	}
	node, _, _ := types.LookupFieldOrMethod(c.static.Signature().Results().At(0).Type(), true, nil, "Node")
	return node != nil
}

func (s *synthesis) unread() *eval.Unknown { return s.m.Unread(eval.Origins{}) }

// from returns the set of one origin.
func (s *synthesis) from(o origin, span source.Span) eval.Origins {
	s.origins = append(s.origins, o)
	return s.m.Origin(eval.Source{Kind: fromSynthesis, Name: strconv.Itoa(len(s.origins) - 1), Span: span})
}

// originOf is the inverse of from.
func (s *synthesis) originOf(src eval.Source) (origin, bool) {
	index, err := strconv.Atoi(src.Name)
	if src.Kind != fromSynthesis || err != nil {
		return origin{}, false
	}
	return s.origins[index], true
}

// token returns a value that CloudFormation, or synthesis, fills in.
func (s *synthesis) token(o origin, span source.Span) *eval.Unknown {
	return s.m.Unknown(eval.Unknown{From: s.from(o, span), Traits: eval.Truthy})
}

// newHandle returns the value that stands for a handle.
func (s *synthesis) newHandle(h *handle, from eval.Origins) *eval.Unknown {
	value := s.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy})
	s.handles[value] = h
	return value
}
