//go:build cgo

package syntax

// TypeScript's grammar gives a call with type arguments too low a precedence: it reads
// await a.b<T>(c).d as (await a.b)<T>(c).d, which loses both the receiver and the await.

// mendPrecedence moves each call, and what follows it, inside an operator that it was wrongly applied to.
func mendPrecedence(n *Node) {
	for _, child := range n.Children {
		mendPrecedence(child)
	}
	switch n.Kind {
	case "call_expression", "instantiation_expression", "member_expression", "subscript_expression", "non_null_expression":
		sinkIntoOperand(n)
	}
}

// sinkIntoOperand turns suffix(operator(x)) into operator(suffix(x)). Only parentheses can put an operator there rightly.
func sinkIntoOperand(n *Node) {
	if len(n.Children) == 0 {
		return
	}
	head := n.Children[0]
	if !head.Is("await_expression") && !head.Is("unary_expression") && !head.Is("binary_expression") {
		return
	}
	suffix, operator := *n, *head
	last := len(operator.Children) - 1
	operand := operator.Children[last]
	operator.Field, suffix.Field, operand.Field = n.Field, operand.Field, head.Field
	operator.End, suffix.Start = n.End, operand.Start
	operator.Children[last], suffix.Children[0] = &suffix, operand
	*n = operator
	sinkIntoOperand(&suffix)
}
