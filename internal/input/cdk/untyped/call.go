package untyped

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// Call implements eval.Library.
func (a *App) Call(raw *eval.Call) eval.Results {
	c := a.NewCall(raw)
	path, name := raw.Callee.Path, a.dialect.Unspell(raw.Callee.Member)
	class, isCallOfBase := strings.CutSuffix(path, "."+a.dialect.Constructor())
	switch {
	case isCallOfBase:
		return a.constructBase(c, class)
	case a.Owns(raw.Self):
		return a.method(c, a.InterfaceOf(raw.Self), name)
	case jsii.IsCDK(path) && !strings.ContainsAny(path, "(["):
		return a.static(c, path)
	case isNag(path):
		return c.Return(a.Static(c)) // it reads constructs, and changes no property
	case path == "" && cdk.ActsOnAnyConstruct(name) && a.mayBeConstruct(raw.Self):
		return a.method(c, jsii.CfnResource, name)
	case path == "" && cdk.IsConversionToText(name) && isToken(raw.Self):
		return c.Return(raw.Self)
	}
	if results := a.dialect.Call(a, c); results != nil {
		return results
	}
	if _, own := jsii.Split(path); startsUpper(own) && a.looksLikeConstruct(c) {
		return a.construct(c, "")
	}
	return a.CallOutside(raw)
}

func isNag(path string) bool {
	return strings.HasPrefix(path, "cdk-nag") || strings.HasPrefix(path, "cdk_nag")
}

func isToken(v eval.Value) bool {
	u, ok := v.(*eval.Unknown)
	return ok && u.Path == "" && u.Traits.Has(eval.Truthy) && u.Payload == nil
}

// constructParams are those of nearly every construct.
var constructParams = []string{"scope", "id", jsii.PropsParam}

// looksLikeConstruct reports whether a call's first arguments are a scope and an id.
func (a *App) looksLikeConstruct(c cdk.Call) bool {
	c = a.inOrder(c, constructParams)
	return len(c.Args) >= 2 && (a.IsConstruct(c.Snapshot(0)) || a.mayBeConstruct(c.Arg(0)) && eval.IsText(c.Arg(1)))
}

func (a *App) method(c cdk.Call, class, name string) eval.Results {
	member, _ := jsii.FindMember(class, name)
	c = a.inOrder(c, member.Params)
	c.Member, c.GivesConstruct = name, member.Construct
	if name == "findChild" && a.Guarded() {
		return a.findChildOrThrow(c)
	}
	return a.Method(c)
}

// findChildOrThrow is for the app that makes a singleton where it catches the error of the lookup.
func (a *App) findChildOrThrow(c cdk.Call) eval.Results {
	c.Member = "tryFindChild"
	return a.Method(c).Then(func(st *eval.State, child eval.Value) eval.Results {
		if eval.IsNothing(child) {
			return st.Throws(a.Synthesis.Unread())
		}
		return st.Gives(child)
	})
}

// produced returns the token that a Lazy's producer would give now, or nil. Any other value may change before synthesis.
func (a *App) produced(c cdk.Call) eval.Value {
	ends := a.Attr(c.State.Fork(), a.Standard.OrNothing(c.Arg(0)), "produce", c.Span).Then(func(st *eval.State, produce eval.Value) eval.Results {
		if cdk.FuncOf(produce) == nil {
			return st.Gives(nil)
		}
		return a.Apply(produce, &eval.Call{Machine: a.Machine, State: st, Span: c.Span, Self: c.Arg(0)})
	})
	if len(ends) == 1 && ends[0].Exit == eval.Normal && isToken(ends[0].Value) {
		return ends[0].Value
	}
	return nil
}

// static calls a constructor or a static method.
func (a *App) static(c cdk.Call, path string) eval.Results {
	class, written := jsii.Split(path)
	if startsUpper(written) {
		return a.construct(c, path)
	}
	name := a.dialect.Unspell(written)
	member, isKnown := jsii.FindMember(class, name)
	c = a.inOrder(c, member.Params)
	c.Class, c.Member = class, name
	takesScopeAndID := member.Construct && len(member.Params) >= 2 && member.Params[0] == "scope" && class != jsii.CoreProvider
	if takesScopeAndID || !isKnown && strings.HasPrefix(name, "from") && a.looksLikeConstruct(c) {
		return a.Synthesis.Construct(c)
	}
	if class == jsii.Core+".Lazy" && (name == "string" || name == "uncachedString") {
		if token := a.produced(c); token != nil {
			return c.Return(token)
		}
	}
	return c.Return(a.Static(c))
}

// construct calls the constructor of a class of the CDK, or with no class that of a third party's construct.
func (a *App) construct(c cdk.Call, class string) eval.Results {
	if class == jsii.V1CustomResource {
		class = jsii.CustomResource // the model tells it by its provider
	}
	t, params := jsii.Lookup(class), constructParams
	if t != nil {
		params = t.Params
	}
	isGeneratedStruct := t == nil && jsii.IsL1(class) && (strings.HasSuffix(class, "Property") || strings.HasSuffix(class, "Props"))
	if t != nil && t.Struct || isGeneratedStruct {
		return c.Return(a.namedArguments(c, c.Named))
	}
	isConstruct := class == "" || jsii.Derives(class, jsii.Construct) || !jsii.IsKnown(class) && a.looksLikeConstruct(c)
	if !isConstruct && t == nil {
		params = nil
	}
	c = a.inOrder(c, params)
	switch c.Class = class; {
	case class == jsii.App:
		return c.Return(a.NewApp(c))
	case isConstruct:
		return a.Synthesis.Construct(c)
	}
	return c.Return(a.Static(c))
}

// constructBase runs a library's constructor for an instance of the app's own subclass.
func (a *App) constructBase(c cdk.Call, class string) eval.Results {
	instance, isBound := c.Self.(eval.Ref)
	if first, isFirst := c.Arg(0).(eval.Ref); !isBound && isFirst { // Base.__init__(self, ...)
		rest := *c.Call
		rest.Args, instance, isBound = c.Args[min(1, len(c.Args)):], first, true
		c.Call, c.ArgSpans = &rest, c.ArgSpans[min(1, len(c.ArgSpans)):]
	}
	switch {
	case !isBound, !jsii.IsCDK(class) && !a.looksLikeConstruct(c):
		return a.CallOutside(c.Call)
	case !jsii.IsCDK(class) && strings.HasSuffix(class, "Stack"):
		class = jsii.Stack // a company's base class
	case !jsii.IsCDK(class):
		class = ""
	}
	return a.construct(c, class).Then(func(st *eval.State, made eval.Value) eval.Results {
		if a.Owns(made) {
			a.Subclass(instance, made)
		}
		return st.Gives(a.Semantics.Nothing())
	})
}

// inOrder puts named arguments where TypeScript has them: at the position of their parameter, or in the props at the end.
func (a *App) inOrder(c cdk.Call, params []string) cdk.Call {
	if c.Named == nil && (c.More == nil || !slices.Contains(params, jsii.PropsParam)) {
		return c
	}
	ordered := *c.Call
	ordered.Args, ordered.Named = slices.Clone(c.Args), nil
	spans := slices.Clone(c.ArgSpans[:min(len(c.ArgSpans), len(c.Args))])
	put := func(position int, v eval.Value, span source.Span) {
		for len(ordered.Args) <= position {
			ordered.Args = append(ordered.Args, c.More)
		}
		spans = append(spans, make([]source.Span, len(ordered.Args)-len(spans))...)
		ordered.Args[position], spans[position] = v, span
	}
	var props []eval.Field
	for _, named := range c.Named {
		if position := slices.Index(params, a.dialect.Unspell(strings.TrimSuffix(named.Name, "_"))); position >= 0 {
			put(position, named.Value, spanOfNamed(c, named.Name))
		} else {
			props = append(props, named)
		}
	}
	position := slices.Index(params, jsii.PropsParam)
	if position < 0 {
		position = len(ordered.Args)
	}
	if props != nil || c.More != nil && position >= len(c.Args) {
		put(position, a.namedArguments(c, props), c.Span)
	}
	c.Call, c.ArgSpans = &ordered, spans
	return c
}

func spanOfNamed(c cdk.Call, name string) source.Span {
	if c.Syntax != nil {
		if i := slices.IndexFunc(c.Syntax.Args, func(arg ir.Arg) bool { return arg.Name == name }); i >= 0 {
			return c.Syntax.Args[i].Value.Pos()
		}
	}
	return source.Span{}
}

// namedArguments returns the struct that some of a call's named arguments stand for. Its literal is the call.
func (a *App) namedArguments(c cdk.Call, fields []eval.Field) eval.Value {
	props := eval.Object{Kind: eval.Instance, Fields: fields, Extra: c.More, Span: c.Span}
	if c.Syntax != nil {
		props.Literal = &ir.Record{At: c.Syntax.At}
		for _, arg := range c.Syntax.Args {
			if at := (ir.At{Span: arg.Value.Pos()}); arg.Name != "" {
				props.Literal.Entries = append(props.Literal.Entries, ir.Entry{Key: at.Text(arg.Name), Value: arg.Value})
			}
		}
	}
	return a.New(c.State, props)
}

// host lets code out of view change the constructs that it is given.
type host struct {
	stdlib.PlainHost
	app *App
}

func (h host) Foreign(l *stdlib.Library, raw *eval.Call) eval.Results {
	isStatement := raw.Span == h.app.Running()
	c := h.app.NewCall(raw)
	h.app.Escape(c, isStatement)
	return h.PlainHost.Foreign(l, h.app.MarkImport(c))
}
