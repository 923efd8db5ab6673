package python

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// A program can look a function up by name in its own module. A mere look-up defines no name, so
// unlike other uses of the module it does not make that Dynamic, and a name that is not there is a fault.

func ownModule(at ir.At) ir.Expr { return &ir.Import{At: at, Form: ir.Itself} }

func (l *lowerer) isOwnModule(n *syntax.Node) bool { return l.Text(n) == "sys.modules[__name__]" }

func (l *lowerer) isGlobals(n *syntax.Node) bool {
	return l.Text(n) == "globals()" && l.scope.Lookup("globals") == nil
}

// lookUpInModule lowers getattr and hasattr of the module, and globals().get. It returns nil for any other call.
func (l *lowerer) lookUpInModule(call *syntax.Node) ir.Expr {
	at, function, given := l.at(call), call.Get("function"), call.Get("arguments").Named()
	switch name := l.Text(function); {
	case len(given) == 0:
	case (name == "getattr" || name == "hasattr") && l.isOwnModule(given[0]):
		return at.Call(l.expr(function), append([]ir.Expr{ownModule(at)}, l.exprs(given[1:])...)...)
	case function.Is("attribute") && l.isGlobals(function.Get("object")) && l.Text(function.Get("attribute")) == "get":
		nameAndDefault := append(l.exprs(given), &ir.Null{At: at})
		return at.Call(&ir.Builtin{At: at, Name: "getattr"}, ownModule(at), nameAndDefault[0], nameAndDefault[1])
	}
	return nil
}

// readItem lowers x[key] where it is read.
func (l *lowerer) readItem(n *syntax.Node) ir.Expr {
	if at := l.at(n); l.isGlobals(n.Get("value")) {
		return at.Intrinsic(opGlobal, ownModule(at), l.subscriptKey(n))
	}
	return l.subscript(n)
}

func readGlobal(l *stdlib.Library, c *eval.Call) eval.Results {
	return withPresence(l, c, func(st *eval.State, name string, has eval.Verdict) eval.Results {
		if has == eval.No {
			return st.Crash(eval.Crashed, c.Span, "the module has no "+name, "KeyError", "LookupError")
		}
		return l.Attr(st, c.Arg(0), name, c.Span)
	})
}
