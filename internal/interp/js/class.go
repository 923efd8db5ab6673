package js

import (
	"cmp"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// An instance is set up in this order: the base's constructor, TypeScript's parameter properties,
// the fields, and then the rest of the constructor. The lowering spells that out in the constructor.

const constructorName = "constructor"

// A setUp is what a constructor does once its object exists.
type setUp struct {
	isDerived  bool
	errorBase  string    // the base, if that is one of the language's errors
	properties []*ir.Var // the parameters that are also fields
	fields     *ir.Var   // holds the function that initialises the fields; nil if there are none
}

func (l *lowerer) this(at ir.At) ir.Expr { return at.Use(l.scope.Lookup(thisVar)) }

func (l *lowerer) super(at ir.At) ir.Expr {
	if class := l.scope.Lookup(classVar); class != nil {
		return &ir.Super{At: at, Class: at.Use(class), Self: l.this(at)}
	}
	return &ir.Opaque{At: at, Unfollowed: "super is used outside a class"}
}

func (l *lowerer) class(n *syntax.Node) ir.Expr {
	outer := l.scope
	defer func() { l.scope = outer }()
	l.scope = outer.Block()
	at, members := ir.At{Span: l.Head(n, n.Get("body"))}, n.Get("body").Named()
	class := &ir.Class{At: at, Name: l.Text(n.Get("name")), Bases: l.bases(n)}
	self := l.scope.Declare(classVar)
	l.scope.Alias(class.Name, self)

	var body []ir.Stmt
	instance := setUp{isDerived: class.Bases != nil}
	if instance.isDerived {
		if base, ok := class.Bases[0].(*ir.Builtin); ok && isErrorClass(base.Name) {
			instance.errorBase = base.Name
		}
	}
	if fields := l.initialiser(at, members, false); fields != nil {
		instance.fields = l.scope.Declare(fieldsVar)
		body = one(at.Set(instance.fields, fields))
	}
	for _, member := range members {
		if l.isConstructor(member) {
			class.Members = append(class.Members, ir.Entry{Key: at.Text(constructorName), Value: l.lowerFunction(member, "", context{setUp: &instance})})
		} else if member.Is("method_definition") {
			class.Members = append(class.Members, l.classMethod(class, member, members))
		}
	}
	if (instance.fields != nil || instance.errorBase != "") && !slices.ContainsFunc(members, l.isConstructor) {
		class.Members = append(class.Members, ir.Entry{Key: at.Text(constructorName), Value: l.defaultConstructor(at, &instance)})
	}
	for _, member := range members {
		if key := l.Text(member.Get("name")); key == "[Symbol.toPrimitive]" || key == "[Symbol.species]" || key == "valueOf" {
			body = append(body, &ir.Do{X: l.at(member.Get("name")).Intrinsic(ir.Unfollowed, at.Text("the special method "+key+" is not followed"))})
		}
	}
	body = append(body, at.Set(self, class))
	body = append(body, l.decorators(n, self)...)
	if statics := l.initialiser(at, members, true); statics != nil {
		body = append(body, &ir.Do{X: at.Call(at.Intrinsic(ir.Bind, statics, at.Use(self)))})
	}
	return &ir.Block{At: at, Body: body, Result: at.Use(self)}
}

func (l *lowerer) bases(class *syntax.Node) []ir.Expr {
	base := class.Find("class_heritage").First()
	if base.Is("extends_clause") {
		base = base.Get("value")
	}
	if base == nil || base.Is("implements_clause") {
		return nil
	}
	return []ir.Expr{l.expr(base)}
}

func (l *lowerer) isConstructor(member *syntax.Node) bool {
	return member.Is("method_definition") && l.Text(member.Get("name")) == constructorName
}

// initialiser returns the function that sets the fields of an instance, or the static fields of
// the class along with its static blocks. It returns nil if there are none.
func (l *lowerer) initialiser(at ir.At, members []*syntax.Node, static bool) *ir.Func {
	function := &ir.Func{At: at}
	defer l.enter(function, true, context{})()
	for _, member := range members {
		switch {
		case member.Is("class_static_block") && static:
			function.Body = append(function.Body, l.in(l.scope.Block(), func() []ir.Stmt { return l.functionBody(member.Get("body")) })...)
		// What TypeScript does with a field that has no value depends on its settings.
		case member.Has("static") == static && (member.Is("field_definition") || member.Get("value") != nil):
			function.Body = append(function.Body, l.field(member))
		}
	}
	if function.Body == nil {
		return nil
	}
	return function
}

func (l *lowerer) field(n *syntax.Node) ir.Stmt {
	at, name := l.at(n), memberName(n)
	return at.Store(&ir.Index{At: at, X: l.this(at), Key: l.key(name)}, l.namedExpr(n.Get("value"), l.Text(name)))
}

func memberName(n *syntax.Node) *syntax.Node { return cmp.Or(n.Get("property"), n.Get("name")) }

func (l *lowerer) method(n *syntax.Node) ir.Entry {
	return ir.Entry{Key: l.key(n.Get("name")), Value: l.lowerFunction(n, "", context{}), Getter: n.Has("get") || n.Has("static get"), Setter: n.Has("set")}
}

// staticPrefix starts the key of a static method that has the name of a method of instances.
const staticPrefix = "%static "

// classMethod lowers a method. Those of the class and of its instances share one table.
func (l *lowerer) classMethod(class *ir.Class, n *syntax.Node, members []*syntax.Node) ir.Entry {
	entry, name := l.method(n), l.Text(n.Get("name"))
	isNamesake := func(other *syntax.Node) bool {
		return other.Is("method_definition") && !other.Has("static") && !other.Has("static get") && l.Text(other.Get("name")) == name
	}
	switch {
	case !n.Has("static"):
	case slices.ContainsFunc(members, isNamesake):
		entry.Key = l.at(n).Text(staticPrefix + name)
	default:
		class.Statics = append(class.Statics, name)
	}
	return entry
}

// defaultConstructor passes its arguments to the base. That call has no place, so it counts as made where the object is.
func (l *lowerer) defaultConstructor(at ir.At, instance *setUp) *ir.Func {
	function, nowhere := &ir.Func{At: at}, ir.At{}
	defer l.enter(function, true, context{setUp: instance})()
	if !instance.isDerived {
		function.Body = l.setUpInstance(at)
		return function
	}
	arguments := l.scope.Temp()
	function.Params = []ir.Param{{Var: arguments, Kind: ir.RestPositional}}
	function.Body = one(&ir.Do{X: l.superCall(nowhere, []ir.Arg{{Value: nowhere.Use(arguments), Spread: true}})})
	return function
}

// superCall lowers super(...), with the set-up that follows it.
func (l *lowerer) superCall(at ir.At, args []ir.Arg) ir.Expr {
	call := &ir.Call{At: at, Func: &ir.Attr{At: at, X: l.super(at), Name: constructorName}, Args: args}
	if l.setUp == nil {
		return call
	}
	if l.setUp.errorBase != "" {
		call = at.Intrinsic(initError, l.this(at), at.Text(l.setUp.errorBase))
		call.Args = append(call.Args, args...)
	}
	return &ir.Block{At: at, Body: append(one(&ir.Do{X: call}), l.setUpInstance(at)...), Result: l.this(at)}
}

func (l *lowerer) setUpInstance(at ir.At) []ir.Stmt {
	var body []ir.Stmt
	for _, parameter := range l.setUp.properties {
		l.scope.Lookup(parameter.Name) // an arrow function that calls super captures it
		body = append(body, at.Store(&ir.Attr{At: at, X: l.this(at), Name: parameter.Name}, at.Use(parameter)))
	}
	if l.setUp.fields != nil {
		body = append(body, &ir.Do{X: at.Call(at.Intrinsic(ir.Bind, at.Use(l.scope.Lookup(fieldsVar)), l.this(at)))})
	}
	return body
}
