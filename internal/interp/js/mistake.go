package js

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// Some mistakes with variables and classes throw at run time. TypeScript's compiler refuses them, so only JavaScript is checked.

func (l *lowerer) crash(at ir.At, class, what string) ir.Expr {
	return at.Intrinsic(crash, at.Text(class), at.Text(what))
}

// noteLexical remembers the variables that a let or a const declares.
func (l *lowerer) noteLexical(declaration *syntax.Node) {
	if declaration.Is("lexical_declaration") && !l.isTypeScript {
		for _, name := range l.boundNames(declaration) {
			v := l.scope.Vars[name]
			v.MustBeAssigned, l.constants[v] = true, declaration.Has("const")
		}
	}
}

// undeclaredTarget returns a read of the name that strict code assigns to without declaring it, or nil.
// The read throws as the assignment does, unless the name is a global.
func (l *lowerer) undeclaredTarget(target *syntax.Node) ir.Expr {
	name := l.Text(target)
	if !l.isStrict || !target.Is("identifier") || !l.implicit[l.scope.Lookup(name)] {
		return nil
	}
	return &ir.Builtin{At: l.at(target), Name: name}
}

// hasStrictMode reports whether Node is certain to run a whole file as strict code.
func (l *lowerer) hasStrictMode() bool {
	return l.target.Format == ESModule || l.target.Format == CommonJS && strings.Trim(l.Text(l.Root.First()), `"';`) == "use strict"
}

// withoutSuper returns a crash if the constructor of a derived class never calls that of its base, or else nil.
func (l *lowerer) withoutSuper(constructor *syntax.Node) []ir.Stmt {
	if code := l.Text(constructor.Get("body")); l.isTypeScript || strings.Contains(code, "super") || strings.Contains(code, "return") {
		return nil
	}
	return one(&ir.Do{X: l.crash(l.function.At, "ReferenceError", "the constructor does not call super")})
}
