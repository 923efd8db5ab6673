package template

import (
	"iter"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A part is one piece of a string that Fn::Sub and Fn::Join put together. It is one of:
// literal text, Text[start:end] of a scalar; a variable of Fn::Sub, written there; or an expression.
type part struct {
	node       *tree.Node
	start, end int
	variable   string
}

func (p part) isLiteral() bool { return p.variable == "" && p.node.IsScalar() }
func (p part) text() string    { return p.node.Text[p.start:p.end] }

// parts flattens nested Fn::Sub and Fn::Join.
func (s scope) parts(node *tree.Node) []part { return s.appendParts(nil, node) }

func (s scope) appendParts(parts []part, node *tree.Node) []part {
	if node == nil || node.Kind == tree.Null {
		return parts
	}
	if !s.enter(node) {
		return append(parts, opaque(node))
	}
	defer s.leave()
	switch function, argument := node.Function(); function {
	case "Fn::Sub":
		return s.appendSub(parts, argument)
	case "Fn::Join":
		return s.appendJoin(parts, argument)
	case "Fn::If":
		if branches := s.branches(node); len(branches) == 1 {
			return s.appendParts(parts, branches[0])
		}
	}
	if node.IsScalar() && node.Text == "" || isNoValue(node) {
		return parts
	}
	return append(parts, part{node: node, end: len(node.Text)})
}

// opaque is a part that is made from a node in a way that is not known.
func opaque(node *tree.Node) part {
	return part{node: &tree.Node{Kind: tree.List, Items: []*tree.Node{node}, Span: node.Span}}
}

func isNoValue(node *tree.Node) bool {
	function, argument := node.Function()
	return function == "Ref" && argument.Scalar() == "AWS::NoValue"
}

func (s scope) appendJoin(parts []part, argument *tree.Node) []part {
	if !argument.At(1).Is(tree.List) {
		return append(parts, opaque(argument))
	}
	first := true
	for _, item := range argument.At(1).Items {
		if branches := s.branches(item); len(branches) == 1 && isNoValue(branches[0]) {
			continue
		}
		if !first {
			parts = s.appendParts(parts, argument.At(0))
		}
		parts, first = s.appendParts(parts, item), false
	}
	return parts
}

// subArguments returns the text and the variables of either form of Fn::Sub.
func subArguments(argument *tree.Node) (text, variables *tree.Node) {
	if argument.Is(tree.List) {
		return argument.At(0), argument.At(1)
	}
	return argument, nil
}

func (s scope) appendSub(parts []part, argument *tree.Node) []part {
	text, variables := subArguments(argument)
	if function, path := text.Function(); function == "Rain::Embed" {
		text = s.embedded(path)
	}
	if !text.IsScalar() {
		return append(parts, opaque(argument))
	}
	if !s.spend(len(text.Text)/bytesPerStep, text.Span) {
		return append(parts, opaque(argument))
	}
	for p := range splitSub(text) {
		if !s.spend(1, text.Span) {
			break
		}
		if own := variables.Get(p.variable); own != nil && p.variable != "" {
			parts = s.appendParts(parts, own)
		} else {
			parts = append(parts, p)
		}
	}
	return parts
}

// splitSub yields the literals and the variables of the text of Fn::Sub. ${!Name} is literal.
func splitSub(node *tree.Node) iter.Seq[part] {
	return func(yield func(part) bool) {
		text, start := node.Text, 0
		literal := func(end int) bool { return start == end || yield(part{node: node, start: start, end: end}) }
		for {
			before, after, _ := strings.Cut(text[start:], "${")
			open := start + len(before)
			if strings.HasPrefix(after, "!") {
				if !literal(open + len("${")) {
					return
				}
				start = open + len("${!")
				continue
			}
			name, _, closed := strings.Cut(after, "}")
			if !closed {
				literal(len(text))
				return
			}
			end := open + len("${") + len(name) + len("}")
			if !literal(open) || !yield(part{node, open, end, strings.TrimSpace(name)}) {
				return
			}
			start = end
		}
	}
}

// partValue resolves a part that is not literal. A variable is placed at the given span.
func (s scope) partValue(p part, at source.Span) model.Value {
	if p.variable != "" {
		return s.reference(p.variable, at)
	}
	return s.value(p.node)
}

// partReference returns what a variable, a Ref or a GetAtt names, or "".
func (s scope) partReference(p part) string {
	if function, argument := p.node.Function(); function == "Ref" || function == "Fn::GetAtt" {
		return s.referenceName(function, argument)
	}
	return p.variable
}

// A placer finds where parts are written, and decodes each scalar once to do so.
type placer map[*tree.Node]*source.Text

func (pl placer) decoded(node *tree.Node) *source.Text {
	if pl[node] == nil {
		pl[node] = node.Decode()
	}
	return pl[node]
}

func (pl placer) span(p part) source.Span {
	if !p.node.IsScalar() {
		return p.node.Span
	}
	return pl.decoded(p.node).Span(p.start, p.end)
}
