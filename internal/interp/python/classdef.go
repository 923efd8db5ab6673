package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source/lazy"
)

func (l *lowerer) class(n *syntax.Node) ir.Expr {
	body := n.Get("body")
	at := l.head(n, body)
	class := &ir.Class{At: at, Name: l.Text(n.Get("name"))}
	var statements []ir.Stmt
	var keywords []ir.Arg
	for _, base := range l.arguments(n.Get("superclasses")) {
		switch base.Name {
		case "":
			evaluated := l.scope.Temp()
			statements, class.Bases = append(statements, at.Set(evaluated, base.Value)), append(class.Bases, at.Use(evaluated))
		case "metaclass":
			class.Members = append(class.Members, ir.Entry{Key: at.Text(metaclassField), Value: base.Value})
		default:
			keywords = append(keywords, base)
		}
	}
	outerScope, outer, outerName := l.scope, l.context, l.className
	defer func() { l.scope, l.context, l.className = outerScope, outer, outerName }()
	l.context, l.className = context{outside: outerScope.Block()}, class.Name
	self := l.outside.Declare(classVar)
	l.scope = l.outside.Block()

	annotations, types, initOnly := &ir.Record{At: at}, &ir.Record{At: at}, &ir.Record{At: at}
	var abstract []ir.Expr
	for _, member := range body.Named() {
		if member.Is("expression_statement") {
			member = member.First()
		}
		if kind := member.Get("type"); member.Is("assignment") && kind != nil && !strings.Contains(l.Text(kind), "ClassVar") {
			name := l.mangled(l.Text(member.Get("left")))
			if strings.HasSuffix(l.Text(kind), "KW_ONLY") {
				name = keywordOnlyMark
			}
			class.Fields = append(class.Fields, name)
			annotations.Entries = append(annotations.Entries, ir.Entry{Key: at.Text(name), Value: l.annotation(kind)})
			types.Entries = append(types.Entries, ir.Entry{Key: at.Text(name), Value: l.plainType(kind)})
			if strings.Contains(l.Text(kind), "InitVar") {
				initOnly.Entries = append(initOnly.Entries, ir.Entry{Key: at.Text(name), Value: at.Text(name)})
			}
		}
		if member.Is("decorated_definition") && slices.ContainsFunc(member.Named(), l.isAbstractMark) {
			abstract = append(abstract, at.Text(l.mangled(l.Text(member.Get("definition").Get("name")))))
		}
		statements = slices.Concat(statements, l.unfollowedMethod(member), l.classStmt(member))
	}
	if abstract != nil {
		class.Members = append(class.Members, ir.Entry{Key: at.Text(abstractField), Value: at.List(abstract...)})
	}
	var defaults []ir.Stmt
	for _, member := range slices.SortedFunc(maps.Values(l.scope.Vars), func(a, b *ir.Var) int { return a.Slot - b.Slot }) {
		defaults = append(defaults, at.Set(member, &ir.Opaque{At: at}))
		class.Members = append(class.Members, ir.Entry{Key: at.Text(l.mangled(member.Name)), Value: at.Use(member)})
	}
	if class.Fields != nil {
		class.Members = append(class.Members, ir.Entry{Key: at.Text(annotationsField), Value: annotations}, ir.Entry{Key: at.Text(typesField), Value: types})
	}
	if initOnly.Entries != nil {
		class.Members = append(class.Members, ir.Entry{Key: at.Text(initOnlyField), Value: initOnly})
	}
	finish := at.Intrinsic(opClass, append([]ir.Expr{&ir.Assign{At: at, Target: at.Use(self), Value: class}}, class.Bases...)...)
	finish.Args = append(finish.Args, keywords...)
	return &ir.Block{At: at, Body: append(defaults, statements...), Result: finish}
}

// mangled returns the name of an attribute as it is stored: a private one has its class's name in front.
func (l *lowerer) mangled(name string) string {
	if class := strings.TrimLeft(l.className, "_"); class != "" && strings.HasPrefix(name, "__") && !isSpecialName(name) {
		return "_" + class + name
	}
	return name
}

func (l *lowerer) isAbstractMark(n *syntax.Node) bool {
	return n.Is("decorator") && stdlib.LastOf(l.Text(n.First())) == "abstractmethod"
}

// classStmt declares a member only once it is assigned, since "x = x" reads the x outside.
func (l *lowerer) classStmt(n *syntax.Node) []ir.Stmt {
	if right := n.Get("right"); n.Is("assignment") && right != nil && !right.Is("assignment") {
		value := l.expr(right)
		l.declareTargets(n.Get("left"))
		return l.assign(n.Get("left"), value)
	}
	if n == nil {
		return nil
	}
	l.declareBindings(n)
	return l.stmt(n)
}

// annotation returns a function, since only a validator evaluates a field's type. It gives the
// class, whether None is allowed too, and the metadata of Annotated.
func (l *lowerer) annotation(n *syntax.Node) ir.Expr {
	outer := l.scope
	defer func() { l.scope = outer }()
	l.scope = outer.Function()
	at, text := l.at(n), l.Text(n)
	isOptional := strings.Contains(text, "Optional[") || strings.Contains(text, "None")
	parts := []ir.Expr{l.annotatedClass(n), &ir.Bool{At: at, Value: isOptional}}
	if generic, arguments := l.genericType(n); generic == "Annotated" {
		for _, metadata := range arguments[1:] {
			parts = append(parts, l.expr(withoutTypeNode(metadata)))
		}
	}
	return &ir.Func{At: at, Frame: l.scope.Frame, Body: one(&ir.Return{X: at.List(parts...)})}
}

var plainTypes = stdlib.SetOf("str int float bool list dict")

// plainType gives what a class keeps of an annotation that names a built-in class. Any other is unknown.
func (l *lowerer) plainType(n *syntax.Node) ir.Expr {
	switch at, name := l.at(n), l.Text(n); {
	case !plainTypes[name] || l.scope.Lookup(name) != nil:
		return &ir.Opaque{At: at}
	case l.postponesAnnotations():
		return at.Text(name)
	default:
		return &ir.Builtin{At: at, Name: name}
	}
}

func (l *lowerer) postponesAnnotations() bool {
	return slices.ContainsFunc(l.Root.Children, func(n *syntax.Node) bool {
		return n.Is("future_import_statement") && strings.Contains(l.Text(n), "annotations")
	})
}

func withoutTypeNode(n *syntax.Node) *syntax.Node {
	for n.Is("type") {
		n = n.First()
	}
	return n
}

// genericType takes apart a type such as Optional[str]. A union is given as Union.
func (l *lowerer) genericType(n *syntax.Node) (name string, arguments []*syntax.Node) {
	switch n = withoutTypeNode(n); {
	case n.Is("generic_type"):
		name, arguments = l.Text(n.First()), n.Find("type_parameter").Named()
	case n.Is("subscript"):
		name, arguments = stdlib.LastOf(l.Text(n.First())), n.All("subscript")
	case n.Is("union_type"), n.Is("binary_operator"):
		name, arguments = "Union", n.Named()
	}
	if len(arguments) == 0 {
		return "", nil
	}
	return name, arguments
}

var convertedType = lazy.NewRegexp(`\b(?:int|float|bool)\b`)

// annotatedClass gives the class that a type names, or a list of that for a list of them. Any other
// type is unknown if a validator may convert a string to it, and else None.
func (l *lowerer) annotatedClass(n *syntax.Node) ir.Expr {
	n = withoutTypeNode(n)
	at := l.at(n)
	switch generic, arguments := l.genericType(n); {
	case generic == "Optional", generic == "Annotated", generic == "Union" && len(arguments) == 2 && l.Text(arguments[1]) == "None":
		return l.annotatedClass(arguments[0])
	case generic == "list", generic == "List", generic == "Sequence":
		return at.List(l.annotatedClass(arguments[0]))
	case generic == "Literal", generic == "Union" && slices.ContainsFunc(arguments, func(n *syntax.Node) bool { return l.Text(n) == "str" }):
		return &ir.Builtin{At: at, Name: "str"}
	case n.Is("identifier"), n.Is("attribute"):
		return l.expr(n)
	case n.Is("call"), generic != "" && convertedType.MatchString(l.Text(n)):
		return &ir.Opaque{At: at}
	case n.Is("string"):
		if v := l.scope.Lookup(l.Text(n.Find("string_content"))); v != nil {
			return at.Use(v)
		}
	}
	return &ir.Null{At: at}
}
