// Package syntax parses Python, JavaScript and TypeScript with tree-sitter into plain Go trees,
// so that the lowerings need no cgo and hold no C memory.
//
// A [Node] has a kind, such as "if_statement", and a role in its parent, such as "condition". Both
// are the grammar's own names. [Node.Get] finds a child by its role, and [Node.Find] by its kind.
// A child that is not there is nil, and so is any child of nil, so calls can be chained.
package syntax

import (
	"errors"

	"github.com/crlint/crlint/internal/source"
)

// A Grammar selects a parser.
type Grammar int

// The grammars.
const (
	Python Grammar = iota
	JavaScript
	TypeScript
)

// ErrNoParser is returned by a build without cgo.
var ErrNoParser = errors.New("this build of crlint cannot parse Python, JavaScript or TypeScript: install a C compiler and build it again with CGO_ENABLED=1")

// An Error is a place that could not be parsed.
type Error struct {
	Span    source.Span
	Message string
	// Certain is set when the language itself rejects the text. Otherwise the grammar may be at fault.
	Certain bool
	// OverLimit is set when the text was refused for its size or depth.
	OverLimit bool
}

func (e *Error) Error() string { return e.Message }

// A Node is a node of a syntax tree. Comments are left out. Its methods accept a nil Node.
type Node struct {
	Kind       string
	Field      string // its role in its parent
	Start, End int
	IsNamed    bool // not a keyword or punctuation
	IsMissing  bool // made up by error recovery
	Children   []*Node
}

// Is reports whether the node is of a kind.
func (n *Node) Is(kind string) bool { return n != nil && n.Kind == kind }

// Get returns the first child in a role, or nil.
func (n *Node) Get(field string) *Node {
	return n.first(func(child *Node) bool { return child.Field == field })
}

// Find returns the first child of a kind, or nil.
func (n *Node) Find(kind string) *Node {
	return n.first(func(child *Node) bool { return child.Kind == kind })
}

// Has reports whether a keyword or punctuation is among the children.
func (n *Node) Has(token string) bool {
	return n.first(func(child *Node) bool { return child.Kind == token && !child.IsNamed }) != nil
}

// First returns the first named child, or nil.
func (n *Node) First() *Node { return n.first(func(child *Node) bool { return child.IsNamed }) }

func (n *Node) first(match func(*Node) bool) *Node {
	if n != nil {
		for _, child := range n.Children {
			if match(child) {
				return child
			}
		}
	}
	return nil
}

// Named returns the named children.
func (n *Node) Named() []*Node { return n.filter(func(child *Node) bool { return child.IsNamed }) }

// All returns the named children in a role.
func (n *Node) All(field string) []*Node {
	return n.filter(func(child *Node) bool { return child.IsNamed && child.Field == field })
}

func (n *Node) filter(match func(*Node) bool) []*Node {
	if n == nil {
		return nil
	}
	var found []*Node
	for _, child := range n.Children {
		if match(child) {
			found = append(found, child)
		}
	}
	return found
}

// Walk visits the node and, wherever visit returns true, its children.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// A Tree is a parsed text.
type Tree struct {
	Root *Node
	// Flaw is the first node that error recovery skipped or made up, or nil.
	Flaw *Node
	text *source.Text
}

// Text returns the source of a node.
func (t *Tree) Text(n *Node) string {
	if n == nil {
		return ""
	}
	return t.text.Content[n.Start:n.End]
}

// Span returns where a node was written.
func (t *Tree) Span(n *Node) source.Span {
	if n == nil {
		n = t.Root
	}
	return t.text.Span(n.Start, n.End)
}

// Head returns where a node was written, up to the start of its body.
func (t *Tree) Head(n, body *Node) source.Span {
	if body == nil {
		return t.Span(n)
	}
	end := body.Start
	for end > n.Start && t.text.Content[end-1] <= ' ' {
		end--
	}
	return t.text.Span(n.Start, end)
}
