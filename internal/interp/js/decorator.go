package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source/lazy"
)

// The program's own decorators are applied. A library's is taken to log, trace or the like.

// decorators applies those of each member and then those of the class, the nearest first.
func (l *lowerer) decorators(n *syntax.Node, class *ir.Var) (body []ir.Stmt) {
	var pending []*syntax.Node // TypeScript's grammar puts them before the method, and JavaScript's in it
	for _, member := range n.Get("body").Named() {
		if member.Is("decorator") {
			pending = append(pending, member)
			continue
		}
		for _, decorator := range slices.Backward(append(pending, member.All("decorator")...)) {
			at := l.at(decorator)
			body = append(body, &ir.Do{X: at.Intrinsic(decorate, l.expr(decorator.First()), at.Use(class), l.key(memberName(member)))})
		}
		pending = nil
	}
	return body
}

// decoratedClass applies the decorators of a declaration or its export to the variable that holds the class.
func (l *lowerer) decoratedClass(n *syntax.Node, class *ir.Var) (body []ir.Stmt) {
	for _, decorator := range slices.Backward(n.All("decorator")) {
		at := l.at(decorator)
		body = append(body, at.Set(class, at.Intrinsic(decorateClass, l.expr(decorator.First()), at.Use(class))))
	}
	return body
}

var keyParameter = lazy.NewRegexp(`(?i)key|name|prop`)

// isLegacy tells TypeScript's older form, (prototype, key, descriptor), from the standard (method, context).
func isLegacy(decorator eval.Value) bool {
	closure, ok := decorator.(*eval.Closure)
	if !ok {
		return false
	}
	params := closure.Func.Params
	return len(params) > 2 || len(params) == 2 && keyParameter.MatchString(params[1].Var.Name)
}

func decorateMember(l *stdlib.Library, c *eval.Call) eval.Results {
	decorator := c.Arg(0)
	class, isClass := c.Arg(1).(*eval.Class)
	name, _ := eval.TextOf(c.Arg(2))
	if !eval.IsFunction(decorator) || !isClass {
		return c.Return(eval.Undefined)
	}
	method := c.State.Field(class.Members, name)
	if !eval.IsFunction(method) {
		l.Approximate(c.State, c.Span, "the decorator of a field or an accessor is not followed")
		return c.Return(eval.Undefined)
	}
	descriptor := l.NewDict(c.State, eval.Field{Name: "value", Value: method})
	args := []eval.Value{class.Members, c.Arg(2), descriptor}
	if !isLegacy(decorator) {
		args = []eval.Value{method, decoratorContext(l, c.State, "method", name, func(c *eval.Call) eval.Results {
			addInitializer(l, c.State, class, c.Arg(0))
			return c.Return(eval.Undefined)
		})}
	}
	return l.Invoke(c.State, c.Span, decorator, args...).Then(func(st *eval.State, returned eval.Value) eval.Results {
		if !eval.IsFunction(returned) {
			returned = stdlib.FirstOf(st.Field(returned, "value"), st.Field(descriptor, "value"))
		}
		st.SetField(class.Members, name, returned)
		return st.Gives(eval.Undefined)
	})
}

func applyClassDecorator(l *stdlib.Library, c *eval.Call) eval.Results {
	class, isClass := c.Arg(1).(*eval.Class)
	if !eval.IsFunction(c.Arg(0)) || !isClass {
		return c.Return(c.Arg(1))
	}
	context := decoratorContext(l, c.State, "class", class.Def.Name, func(c *eval.Call) eval.Results {
		return l.Invoke(c.State, c.Span, &eval.Bound{Func: c.Arg(0), Self: class})
	})
	return l.Invoke(c.State, c.Span, c.Arg(0), class, context).Then(func(st *eval.State, returned eval.Value) eval.Results {
		return st.Gives(stdlib.FirstOf(st.Resolve(returned), class))
	})
}

func decoratorContext(l *stdlib.Library, st *eval.State, kind, name string, addInitializer func(*eval.Call) eval.Results) eval.Value {
	return l.New(st, eval.Object{Extra: l.Unread(eval.Origins{}), Fields: []eval.Field{
		{Name: "kind", Value: eval.String(kind)},
		{Name: "name", Value: eval.String(name)},
		{Name: "addInitializer", Value: &eval.Native{Call: addInitializer}},
	}})
}

// addInitializer makes the constructor run a function on each new object first.
func addInitializer(l *stdlib.Library, st *eval.State, class *eval.Class, initializer eval.Value) {
	constructor, _ := l.Inherited(st, class, constructorName)
	st.SetField(class.Members, constructorName, &eval.Native{Call: func(c *eval.Call) eval.Results {
		return l.Invoke(c.State, c.Span, &eval.Bound{Func: initializer, Self: c.Self}).Then(func(st *eval.State, _ eval.Value) eval.Results {
			if constructor == nil {
				return st.Gives(eval.Undefined)
			}
			return l.Apply(constructor, c.On(st))
		})
	}})
}
