package cdkgo

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A frontEnd is the machine's library for one root. It tells the CDK's calls from others by their
// types, and hands them to the synthesis under their jsii names.
type frontEnd struct {
	*cdk.Synthesis
	app *app
	m   *eval.Machine
}

func newFrontEnd(a *app, root *declaration) *frontEnd {
	f := &frontEnd{app: a}
	dirs := []string{a.module.Root, root.pkg.Dir}
	settings := cdk.FindSettings(a.store, root.pkg.Dir)
	if settings.Dir != "" {
		dirs = []string{settings.Dir}
	}
	f.Synthesis = cdk.New(cdk.Config{
		Store: a.store, Notation: model.GoSource, CDKVersion: a.cdkVersion(), WorkingDirs: dirs, Context: settings.Flags,
		RootName: root.pkg.Name + "." + root.decl.Name.Name, RootSpan: root.file.Span(root.decl.Name),
		Spell: exported, IDExpression: a.withoutPointerConversion, WrittenText: a.module.Trace.Text,
		HidesFields: func(t *ir.Type) bool { return classOfType(t.Name) == "" },
	}, golang.Language(), f, stdlib.PlainHost{}, a.module)
	f.m = f.Standard.Machine
	return f
}

// withoutPointerConversion returns the x of jsii.String(x).
func (a *app) withoutPointerConversion(span source.Span) source.Span {
	if conversion, file, ok := nodeAt[*ast.CallExpr](a, span); ok && len(conversion.Args) == 1 {
		if function := a.graph.callees[span]; function != nil && function.Name() == "String" {
			return file.Span(conversion.Args[0])
		}
	}
	return span
}

// Builtin implements eval.Library.
func (f *frontEnd) Builtin(st *eval.State, name string) eval.Value {
	if call := f.intrinsic(ir.Intrinsic(name)); call != nil {
		return &eval.Native{Call: call}
	}
	return f.Standard.Builtin(st, name)
}

// Member implements eval.Library.
func (f *frontEnd) Member(st *eval.State, owner eval.Value, name string) eval.Value {
	return f.Standard.Member(st, owner, name)
}

// HasType implements golang.Asserter.
func (f *frontEnd) HasType(st *eval.State, v eval.Value, t *ir.Type) (has, known bool) {
	return f.IsInstance(st, v, classOfType(t.Name))
}

// A call is a call of something that is not the app's own code.
type call struct {
	cdk.Call
	pkg    string      // the import path of what is called, if it is known
	name   string      // its name in Go
	static *types.Func // what the checker says it is; may be nil
}

// Call implements eval.Library.
func (f *frontEnd) Call(raw *eval.Call) eval.Results {
	c := call{Call: f.NewCall(raw), name: raw.Callee.Member}
	if raw.Syntax != nil {
		c.static = f.app.graph.callees[raw.Span]
	}
	owner, _ := raw.Self.(*eval.Unknown)
	isFunction := owner != nil && owner.Path != "" && owner.Owner == nil && !strings.HasSuffix(owner.Path, ")") && !f.Owns(owner)
	switch {
	case c.static != nil && c.static.Pkg() != nil:
		c.pkg, c.name, isFunction = c.static.Pkg().Path(), c.static.Name(), c.static.Signature().Recv() == nil
	case isFunction:
		c.pkg = owner.Path
	}
	c.GivesConstruct = c.givesConstruct()
	if f.isUnread(c) {
		f.Escape(c.Call, c.givesNothing())
	}
	switch {
	case !isFunction && (f.Owns(raw.Self) || isCDK(c.pkg)):
		if c.Member = unexported(c.name); c.static != nil {
			c.Class = classOfType(c.static.Signature().Recv().Type().String())
		}
		return f.Method(c.Call)
	case isFunction && (isCDK(c.pkg) || isNag(c.pkg) || c.takesScope()):
		return f.function(c)
	}
	return f.hostCall(c)
}

// function performs a call of a package-level function of the CDK or of a construct library.
func (f *frontEnd) function(c call) eval.Results {
	c.Class, c.Member = memberOf(c.pkg, c.name)
	isConstructor := c.Member == ""
	looksLikeConstruct := c.static == nil && isConstructor && len(c.Args) >= 2 && eval.IsText(c.State.Deref(c.Args[1]))
	isKnownConstruct := isConstructor && (slices.Contains(cdk.ResourceClasses, c.Class) || c.Class == jsii.Stack)
	makesConstruct := c.Class != jsii.CoreProvider || isConstructor
	makesConstruct = makesConstruct && (c.takesScope() || looksLikeConstruct || isKnownConstruct)

	var self eval.Value
	if strings.HasSuffix(c.name, overrideSuffix) && len(c.Args) > 0 {
		rest := *c.Call.Call
		self, rest.Args = c.State.Deref(c.Args[0]), c.Args[1:]
		c.Call.Call, c.ArgSpans = &rest, c.ArgSpans[min(1, len(c.ArgSpans)):]
	}
	var made eval.Results
	switch {
	case isConstructor && c.Class == jsii.App:
		made = c.Return(f.NewApp(c.Call))
	case makesConstruct:
		made = f.Construct(c.Call)
	default:
		return c.Return(f.Static(c.Call))
	}
	if self == nil {
		return made
	}
	return made.Then(func(st *eval.State, construct eval.Value) eval.Results {
		f.Embed(self, construct)
		fillEmbedded(st, self, construct, 0)
		return st.Gives(construct)
	})
}

// fillEmbedded does what jsii does for NewX_Override: it fills the interface that the struct embeds.
func fillEmbedded(st *eval.State, self, construct eval.Value, depth int) {
	const maxDepth = 4
	ref, ok := st.Resolve(self).(eval.Ref)
	if !ok || st.Object(ref).Type == nil || depth > maxDepth {
		return
	}
	for _, field := range st.Object(ref).Type.Fields {
		switch held := st.Field(ref, field.Name); {
		case !field.Embedded:
		case field.Type.Kind == ir.StructType:
			fillEmbedded(st, held, construct, depth+1)
		case eval.IsNothing(held):
			st.SetField(ref, field.Name, construct)
		}
	}
}

// isUnread reports whether the callee is a third party's code, or a function that the root was given.
func (f *frontEnd) isUnread(c call) bool {
	if c.pkg == "" {
		return c.Callee.Path == "" && !f.Owns(c.Self)
	}
	return !isCDK(c.pkg) && !isNag(c.pkg) && c.pkg != jsiiPackage && !golang.IsStandard(c.pkg)
}

func (c call) givesNothing() bool {
	return c.Syntax != nil && !c.takesScope() && (c.Syntax.Results == 0 || c.Syntax.Results == 1 && c.Syntax.Fails)
}

// takesScope reports whether the callee has a construct's signature: a scope, then an id.
func (c call) takesScope() bool {
	if c.static == nil {
		return false
	}
	params, first := c.static.Signature().Params(), 0
	if strings.HasSuffix(c.name, overrideSuffix) {
		first = 1
	}
	return params.Len() >= first+2 && classOfType(params.At(first).Type().String()) == jsii.Construct &&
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
