package lifecycle

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Declaration returns where the handler is declared. That is Entry, unless a wrapper in another
// file makes the function: many handlers share the wrapper, so its place names none of them.
func (l *Lifecycle) Declaration() source.Span {
	if l.module != nil {
		if span := wrapping(l.module, l.export); span.IsValid() && span.File != l.Entry.File {
			return span
		}
	}
	return l.Entry
}

// wrapping returns where a module sets a name to the result of a call, as in handler = wrap(work).
func wrapping(module *ir.Module, name string) (span source.Span) {
	visit := func(node ir.Node) bool {
		if assign, ok := node.(*ir.Assign); ok && isNamed(assign.Target, name) {
			if _, isCall := assign.Value.(*ir.Call); isCall {
				span = assign.Span
			}
		}
		_, isFunction := node.(*ir.Func)
		return !isFunction
	}
	for _, statement := range module.Body {
		ir.Walk(statement, visit)
	}
	return span
}

func isNamed(target ir.Expr, name string) bool {
	switch target := target.(type) {
	case *ir.Name:
		return target.Var.Name == name
	case *ir.Attr:
		return target.Name == name
	}
	return false
}
