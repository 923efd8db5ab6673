package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// An Op is the kind of an Expression.
type Op int

// The kinds of Expression.
const (
	Literal   Op = iota // Text; numbers and booleans too, as a handler receives them
	List                // Args
	Map                 // Names and Args
	Join                // the texts of Args, one after the other
	Choice              // the one of Args whose entry in Names is the value of Key
	Parameter           // Text names a parameter or pseudo-parameter; Key is its default
	Reference           // the attribute Text of Target; "" is Ref
	Import              // the export named Key; Args holds its value, if that is in view
	Call                // the function Text, applied to Args
)

// An Expression is a value in a form that does not depend on how it was written. Unlike a
// model.Value it loses nothing, so two can be compared. A nil Expression is an absent value.
type Expression struct {
	Op     Op
	Text   string
	Key    *Expression
	Names  []string
	Args   []*Expression
	Target Deployed
	Span   source.Span
}

// Get returns a field of a Map, or of each branch of a Choice. Any other value stands for its fields.
func (e *Expression) Get(name string) *Expression {
	switch {
	case e == nil || e.Op == Literal:
		return nil
	case e.Op == Map:
		if i := slices.Index(e.Names, name); i >= 0 {
			return e.Args[i]
		}
		return nil
	case e.Op == Choice:
		picked := *e
		picked.Args = make([]*Expression, len(e.Args))
		for i, branch := range e.Args {
			picked.Args[i] = branch.Get(name)
		}
		return &picked
	}
	return &Expression{Op: Call, Text: "field " + name, Args: []*Expression{e}, Span: e.Span}
}

// Fields returns the names that Get may have a value for, sorted.
func (e *Expression) Fields() []string {
	if e == nil || e.Op != Map && e.Op != Choice {
		return nil
	}
	names := slices.Clone(e.Names)
	if e.Op == Choice {
		names = nil
		for _, branch := range e.Args {
			names = append(names, branch.Fields()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Is reports whether the value is there and is of a kind.
func (e *Expression) Is(op Op) bool { return e != nil && e.Op == op }

func literal(text string, at source.Span) *Expression { return &Expression{Text: text, Span: at} }

// A lowering makes expressions of the nodes of one stack.
type lowering struct {
	scope
	stack *Instance
}

func (l lowering) lower(node *tree.Node) *Expression {
	if node == nil || node.Kind == tree.Null {
		return nil
	}
	if !l.enter(node) {
		return &Expression{Op: Call, Span: node.Span}
	}
	defer l.leave()
	switch function, argument := node.Function(); {
	case node.Kind == tree.Bool:
		return literal(boolText(node.Text), node.Span)
	case node.IsScalar():
		return literal(node.Text, node.Span)
	case node.Kind == tree.List:
		list := &Expression{Op: List, Span: node.Span}
		for _, item := range node.Items {
			if value := l.lower(item); value != nil {
				list.Args = append(list.Args, value)
			}
		}
		return list
	case function != "":
		return l.lowerCall(function, argument, node)
	}
	record := &Expression{Op: Map, Span: node.Span}
	for _, field := range node.Fields {
		if value := l.lower(field.Value); value != nil {
			record.Names, record.Args = append(record.Names, substitute(field.Key.Text, l.variables)), append(record.Args, value)
		}
	}
	return record
}

func (l lowering) lowerCall(function string, argument, node *tree.Node) *Expression {
	switch function {
	case "Ref", "Fn::GetAtt":
		return l.lowerReference(l.referenceName(function, argument), node.Span)
	case "Fn::Sub", "Fn::Join":
		return l.lowerText(node)
	case "Fn::If":
		return choice(l.lowerCondition(l.conditions[l.pattern(argument.At(0))]), []string{"true", "false"},
			[]*Expression{l.lower(argument.At(1)), l.lower(argument.At(2))}, node.Span)
	case "Fn::FindInMap":
		keys := []*Expression{l.lower(argument.At(0)), l.lower(argument.At(1)), l.lower(argument.At(2))}
		return l.lowerLookup(l.root.Get("Mappings"), keys, argument.At(3).Get("DefaultValue"), node.Span)
	case "Fn::ImportValue":
		e, ok := l.exporter(l.pattern(argument))
		return l.imported(l.lower(argument), e, ok, node.Span)
	case "Fn::GetStackOutput":
		e, ok := l.stackOutput(argument)
		return l.imported(l.lower(argument), e, ok, node.Span)
	case "Fn::Select":
		list := l.lower(argument.At(1))
		if i, ok := l.value(argument.At(0)).Int(); ok && list.Is(List) && i >= 0 && i < len(list.Args) &&
			!slices.ContainsFunc(list.Args[:i], func(item *Expression) bool { return item.Is(Choice) }) {
			return list.Args[i]
		}
	case "Fn::Split":
		if separator, text := l.lower(argument.At(0)), l.lower(argument.At(1)); separator.Is(Literal) && separator.Text != "" && text.Is(Literal) {
			list := &Expression{Op: List, Span: node.Span}
			for item := range strings.SplitSeq(text.Text, separator.Text) {
				list.Args = append(list.Args, literal(item, node.Span))
			}
			return list
		}
	case "Rain::Embed":
		if file := l.embedded(argument); file != nil {
			return literal(file.Text, node.Span)
		}
	}
	return &Expression{Op: Call, Text: function, Args: []*Expression{l.lower(argument)}, Span: node.Span}
}

func (l lowering) lowerText(node *tree.Node) *Expression {
	text := &Expression{Op: Join, Span: node.Span}
	for _, p := range l.parts(node) {
		switch {
		case p.isLiteral():
			text.Args = append(text.Args, literal(p.text(), node.Span))
		case p.variable != "":
			text.Args = append(text.Args, l.lowerReference(p.variable, node.Span))
		default:
			text.Args = append(text.Args, l.lower(p.node))
		}
	}
	var known strings.Builder
	for _, piece := range text.Args {
		if !piece.Is(Literal) {
			return text
		}
		known.WriteString(piece.Text)
	}
	return literal(known.String(), node.Span)
}

func (l lowering) lowerReference(name string, at source.Span) *Expression {
	if value, ok := l.variables[name]; ok {
		return literal(textOf(value), at)
	}
	if declaration, ok := l.parameters[name]; ok {
		return l.lowerParameter(name, declaration, at)
	}
	r, attribute := l.target(name)
	switch {
	case name == "AWS::NoValue":
		return nil
	case r == nil:
		return &Expression{Op: Parameter, Text: name, Span: at}
	}
	if child := l.stack.children[r]; child != nil {
		if e, ok := child.output(strings.TrimPrefix(attribute, "Outputs.")); ok {
			return lowering{e.scope(), child}.lower(e.node.Get("Value"))
		}
	}
	return &Expression{Op: Reference, Text: attribute, Target: Deployed{l.stack, r}, Span: at}
}

// lowerParameter gives a nested stack's parameter the value that its parent passes.
func (l lowering) lowerParameter(name string, declaration *tree.Node, at source.Span) *Expression {
	value := l.lower(declaration.Get("Default"))
	if parent := l.stack.Parent; parent.Resource == nil {
		value = &Expression{Op: Parameter, Text: name, Key: value, Span: at}
	} else if passed := parent.lowering().lower(parent.property("Parameters", name)); passed != nil {
		value = passed
	}
	if strings.HasPrefix(declaration.Get("Type").Scalar(), "AWS::SSM::Parameter::Value") {
		return &Expression{Op: Call, Text: "Parameter Store", Args: []*Expression{value}, Span: at}
	}
	return value
}

func (l lowering) imported(name *Expression, output entry, found bool, at source.Span) *Expression {
	value := &Expression{Op: Import, Key: name, Span: at}
	if exporter := l.stack.first[output.template]; found && exporter != nil {
		value.Args = []*Expression{lowering{output.scope(), exporter}.lower(output.node.Get("Value"))}
	}
	return value
}

func (l lowering) lowerLookup(table *tree.Node, keys []*Expression, fallback *tree.Node, at source.Span) *Expression {
	switch {
	case table == nil && fallback != nil:
		return l.lower(fallback)
	case table != nil && len(keys) == 0:
		return l.lower(table)
	case table == nil || table.Get("Fn::Transform") != nil || !l.spend(len(table.Fields)/bytesPerStep, at):
		return &Expression{Op: Call, Text: "Fn::FindInMap", Args: append([]*Expression{l.lower(table)}, keys...), Span: at}
	case keys[0].Is(Literal):
		return l.lowerLookup(table.Get(keys[0].Text), keys[1:], fallback, at)
	}
	rows := &Expression{Op: Choice, Key: keys[0], Span: at}
	for _, row := range table.Fields {
		rows.Names, rows.Args = append(rows.Names, row.Key.Text), append(rows.Args, l.lowerLookup(row.Value, keys[1:], fallback, at))
	}
	if fallback != nil {
		rows.Names, rows.Args = append(rows.Names, ""), append(rows.Args, l.lower(fallback))
	}
	return rows
}

// lowerCondition gives the Literal true or false where that is known.
func (l lowering) lowerCondition(node *tree.Node) *Expression {
	if node == nil || !l.enter(node) {
		return &Expression{Op: Call}
	}
	defer l.leave()
	function, argument := conditionFunction(node)
	if known := l.Template.scope().test(node); known != maybe {
		return truthLiteral(known == yes)
	}
	call := &Expression{Op: Call, Text: function, Span: node.Span}
	switch function {
	case "Condition":
		return l.lowerCondition(l.conditions[argument.Scalar()])
	case "Fn::Equals":
		plain := lowering{l.Template.scope(), l.stack}
		left, right := plain.lower(argument.At(0)), plain.lower(argument.At(1))
		if left.Is(Literal) && right.Is(Literal) {
			return truthLiteral(boolText(left.Text) == boolText(right.Text))
		} else if left.Is(Literal) {
			left, right = right, left
		}
		call.Args = []*Expression{left, right}
	case "Fn::Not":
		operand := l.lowerCondition(argument.At(0))
		if operand.Is(Literal) {
			return truthLiteral(operand.Text != "true")
		}
		call.Args = []*Expression{operand}
	case "Fn::And", "Fn::Or":
		decisive := truthLiteral(function == "Fn::Or")
		for _, item := range argument.Elements() {
			if operand := l.lowerCondition(item); !operand.Is(Literal) {
				call.Args = append(call.Args, operand)
			} else if operand.Text == decisive.Text {
				return decisive
			}
		}
		if len(call.Args) == 0 {
			return truthLiteral(function == "Fn::And")
		}
	default:
		return l.lower(node)
	}
	return call
}

func truthLiteral(holds bool) *Expression {
	if holds {
		return &Expression{Text: "true"}
	}
	return &Expression{Text: "false"}
}

// choice makes the Choice of an Fn::If, with no negation at the top of its condition.
func choice(key *Expression, names []string, branches []*Expression, at source.Span) *Expression {
	switch {
	case key.Is(Literal) && slices.Contains(names, key.Text):
		return branches[slices.Index(names, key.Text)]
	case key.Is(Call) && key.Text == "Fn::Not":
		return choice(key.Args[0], names, []*Expression{branches[1], branches[0]}, at)
	}
	return &Expression{Op: Choice, Key: key, Names: names, Args: branches, Span: at}
}
