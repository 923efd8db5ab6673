package js

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// Enums and namespaces are the parts of TypeScript that exist at run time. Each adds members to an
// object, which an earlier declaration of the same name may have made.

func isNamespace(n *syntax.Node) bool { return n.Is("internal_module") || n.Is("module") && n.IsNamed }

// mergedObject returns the object of a declaration: that of an earlier one with the name, or a new one.
func (l *lowerer) mergedObject(at ir.At, name string) (*ir.Var, []ir.Stmt) {
	v := l.variable(name)
	if l.mergeable[v] {
		return v, nil
	}
	l.mergeable[v] = true
	return v, one(at.Set(v, &ir.Record{At: at}))
}

func (l *lowerer) enum(n *syntax.Node) []ir.Stmt {
	enum, body := l.mergedObject(l.at(n), l.Text(n.Get("name")))
	return l.in(l.scope.Block(), func() []ir.Stmt {
		var next ir.Expr = &ir.Number{At: l.at(n)}
		for _, member := range n.Get("body").Named() {
			at, name, value := l.at(member), member, next
			if member.Is("enum_assignment") {
				name, value = member.Get("name"), l.expr(member.Get("value"))
			}
			// Later members can refer to this one by its bare name.
			v := l.scope.Declare(l.Text(name))
			isNumber := binary(at, "===", at.Intrinsic(typeName, at.Use(v)), at.Text("number"))
			body = append(body,
				at.Set(v, value),
				at.Store(&ir.Index{At: at, X: at.Use(enum), Key: l.key(name)}, at.Use(v)))
			if _, isText := value.(*ir.String); !isText {
				reverse := at.Store(&ir.Index{At: at, X: at.Use(enum), Key: at.Use(v)}, l.key(name))
				body = append(body, &ir.If{At: at, Test: isNumber, Then: one(reverse)})
			}
			next = binary(at, "+", at.Use(v), &ir.Number{At: at, Value: 1})
		}
		return body
	})
}

func (l *lowerer) namespace(n *syntax.Node) []ir.Stmt {
	at, names := l.at(n), strings.Split(l.Text(n.Get("name")), ".")
	namespace, body := l.mergedObject(at, names[0])
	for _, name := range names[1:] {
		inner, member := l.scope.Temp(), &ir.Attr{At: at, X: at.Use(namespace), Name: name}
		body = append(body, at.Set(inner, binary(at, "??", member, &ir.Record{At: at})), at.Store(member, at.Use(inner)))
		namespace = inner
	}
	outerExports, outerExported := l.exports, l.exported
	defer func() { l.exports, l.exported = outerExports, outerExported }()
	l.exports, l.exported = namespace, nil
	// What an earlier declaration of the namespace exports is in scope too.
	earlier, whole := l.scope.Block(), l.Text(n.Get("name"))
	for _, name := range l.namespaced[whole] {
		body = append(body, at.Set(earlier.Declare(name), &ir.Attr{At: at, X: at.Use(namespace), Name: name}))
	}
	for _, member := range n.Get("body").Named() {
		l.namespaced[whole] = append(l.namespaced[whole], l.boundNames(member.Get("declaration"))...)
	}
	body = append(body, l.in(earlier.Block(), func() []ir.Stmt { return l.functionBody(n.Get("body")) })...)
	return append(body, l.exported...)
}

// importAlias lowers "import name = a.b.c". What it names may be a type, which does not exist at run time.
func (l *lowerer) importAlias(n *syntax.Node) []ir.Stmt {
	at, parts := l.at(n), n.Named()
	names := strings.Split(l.Text(parts[len(parts)-1]), ".")
	var value ir.Expr = &ir.Undefined{At: at}
	if root := l.scope.Lookup(names[0]); root != nil {
		value = at.Use(root)
		for _, name := range names[1:] {
			value = &ir.Attr{At: at, X: value, Name: name}
		}
	}
	return one(at.Set(l.variable(l.Text(parts[0])), value))
}
