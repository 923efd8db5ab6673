package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A proxy is an object whose items are its target and its handler. Reads and calls go through the traps.
// To anything else its members are out of view, and what is assigned to it stays with it.
const proxyPath = "Proxy()"

func newProxy(l *stdlib.Library, c *eval.Call) eval.Results {
	handler := c.State.Object(c.Arg(1))
	isOtherTrap := func(trap eval.Field) bool { return trap.Name != "get" && trap.Name != "apply" }
	if handler == nil || handler.Kind != eval.Dict || handler.Extra != nil || slices.ContainsFunc(handler.Fields, isOtherTrap) {
		l.Approximate(c.State, c.Span, "a Proxy is followed only through its traps get and apply")
	}
	items := []eval.Value{l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1))}
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: proxyPath, Items: items, Extra: l.Unread(eval.Origins{})}))
}

func readThroughProxy(at eval.Site, proxy eval.Ref, name string) eval.Results {
	o := at.State.Object(proxy)
	target, handler := o.Items[0], o.Items[1]
	switch trap := at.State.Field(handler, "get"); {
	case o.Get(name) != nil:
		return at.Property(proxy, name)
	case trap != nil:
		return at.Invoke(at.State, at.Span, &eval.Bound{Func: trap, Self: handler}, target, eval.String(name), proxy)
	}
	return at.Attr(at.State, target, name, at.Span)
}

func callThroughProxy(proxy eval.Ref, c *eval.Call) eval.Results {
	o := c.State.Object(proxy)
	target, handler := o.Items[0], o.Items[1]
	trap := c.State.Field(handler, "apply")
	if trap == nil || c.New {
		return c.Apply(target, c)
	}
	args := c.Machine.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More})
	return c.Invoke(c.State, c.Span, &eval.Bound{Func: trap, Self: handler}, target, stdlib.FirstOf(c.Self, eval.Undefined), args)
}
