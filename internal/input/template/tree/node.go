// Package tree parses YAML and JSON into one kind of tree with exact positions.
//
// The two forms of a template give the same tree: a tag such as !GetAtt becomes a map with the
// one key Fn::GetAtt, aliases and merge keys are resolved, and of duplicate keys the last wins.
package tree

import (
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// A Kind is the type of a Node.
type Kind uint8

// The kinds of Node.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
)

// A Style is how a Node was written.
type Style uint8

// The styles. JSON is DoubleQuoted and Flow.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Block  // a scalar after | or >, or a collection laid out by indentation
	Flow   // a collection in brackets
	Tagged // a map that stands for a tag
)

// Templated is the function that stands for an unquoted {{ expression }} of a text template engine.
const Templated = "Fn::{{"

// A Node is a value. Its methods accept a nil Node, which is a value that is not there.
type Node struct {
	Kind   Kind
	Style  Style
	Shared bool   // an alias repeats it somewhere else
	Text   string // of a scalar
	Items  []*Node
	Fields []Field
	Span   source.Span
}

// A Field is one entry of a map.
type Field struct{ Key, Value *Node }

// Is reports whether the node is there and has the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsScalar reports whether the node is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Scalar returns the text of a scalar, or "".
func (n *Node) Scalar() string {
	if !n.IsScalar() {
		return ""
	}
	return n.Text
}

// Entries returns the fields of a map.
func (n *Node) Entries() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

// Elements returns the items of a list. Any other value is a list of itself.
func (n *Node) Elements() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// At returns an item of a list, or nil.
func (n *Node) At(index int) *Node {
	if n == nil || index < 0 || index >= len(n.Items) {
		return nil
	}
	return n.Items[index]
}

// Field returns the entry of a map that has the name, or the zero Field.
func (n *Node) Field(name string) Field {
	for _, field := range n.Entries() {
		if field.Key.Text == name {
			return field
		}
	}
	return Field{}
}

// Get follows a path of keys. It returns nil if one is missing.
func (n *Node) Get(path ...string) *Node {
	for _, name := range path {
		n = n.Field(name).Value
	}
	return n
}

// Function returns the name and the argument of an intrinsic function or a Rain directive.
// The name is "" for any other node.
func (n *Node) Function() (name string, argument *Node) {
	if n == nil || len(n.Fields) != 1 {
		return "", nil
	}
	name = n.Fields[0].Key.Text
	if name == "Ref" || strings.HasPrefix(name, "Fn::") || strings.HasPrefix(name, "Rain::") {
		return name, n.Fields[0].Value
	}
	return "", nil
}

// lastWins drops the fields whose key comes again.
func lastWins(fields []Field) []Field {
	const fewFields = 12
	if len(fields) <= fewFields && !hasDuplicate(fields) {
		return fields
	}
	index := make(map[string]int, len(fields))
	kept := fields[:0]
	for _, field := range fields {
		if i, seen := index[field.Key.Text]; seen {
			kept[i] = field
			continue
		}
		index[field.Key.Text] = len(kept)
		kept = append(kept, field)
	}
	return kept
}

func hasDuplicate(fields []Field) bool {
	for i, field := range fields {
		for _, earlier := range fields[:i] {
			if earlier.Key.Text == field.Key.Text {
				return true
			}
		}
	}
	return false
}

// An arena allocates nodes in batches, which spares the collector many small objects.
type arena []Node

func (a *arena) new(node Node) *Node {
	if len(*a) == cap(*a) {
		*a = make([]Node, 0, min(2*cap(*a)+16, 256))
	}
	*a = append(*a, node)
	return &(*a)[len(*a)-1]
}

// function makes the map that stands for a tag and its argument.
func (a *arena) function(name string, argument *Node, span source.Span) *Node {
	key := a.new(Node{Kind: String, Text: name, Span: source.Span{File: span.File, Start: span.Start, End: span.Start}})
	return a.new(Node{Kind: Map, Style: Tagged, Fields: []Field{{key, argument}}, Span: span})
}
