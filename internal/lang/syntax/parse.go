//go:build cgo

package syntax

// #include <stddef.h>
// void ts_set_allocator(void *, void *, void *, void *);
import "C"

import (
	"fmt"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/crlint/crlint/internal/source"
)

// A language is a grammar with its names looked up once.
type language struct {
	grammar *sitter.Language
	kinds   []string
	named   []bool
	fields  []string
}

var languages = [...]func() *language{
	Python:     lazily(python.Language),
	JavaScript: lazily(javascript.Language),
	TypeScript: lazily(typescript.LanguageTypescript),
}

// The Go binding routes every C allocation through a callback into Go, which costs more than
// the parse itself. Its default is libc's allocator too, so going there directly is safe.
var allocateDirectly = sync.OnceFunc(func() { C.ts_set_allocator(nil, nil, nil, nil) })

func lazily(grammar func() unsafe.Pointer) func() *language {
	return sync.OnceValue(func() *language {
		allocateDirectly()
		l := &language{grammar: sitter.NewLanguage(grammar())}
		for id := range uint16(l.grammar.NodeKindCount()) {
			l.kinds, l.named = append(l.kinds, l.grammar.NodeKindForId(id)), append(l.named, l.grammar.NodeKindIsNamed(id))
		}
		for id := range uint16(l.grammar.FieldCount() + 1) {
			l.fields = append(l.fields, l.grammar.FieldNameForId(id))
		}
		return l
	})
}

// parseLimit stops error recovery, which can take quadratic time on text that is not code.
const parseLimit = 10 * time.Second

// Parse parses a text. A tree with a Flaw is no error; one that is nested too deep is.
func Parse(grammar Grammar, text *source.Text) (*Tree, error) {
	l := languages[grammar]()
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(l.grammar); err != nil {
		return nil, err
	}
	content, deadline := []byte(text.Content), time.Now().Add(parseLimit)
	const chunk = 1 << 16 // the binding copies whatever is returned
	parsed := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return content[min(offset, len(content)):min(offset+chunk, len(content))]
	}, nil, &sitter.ParseOptions{ProgressCallback: func(sitter.ParseState) bool { return time.Now().After(deadline) }})
	if parsed == nil {
		return nil, &Error{Span: text.Span(0, 0), Message: fmt.Sprintf("parsing is over the limit of %v", parseLimit)}
	}
	defer parsed.Close()

	c := copier{language: l, cursor: parsed.Walk(), tree: &Tree{text: text}, flawed: parsed.RootNode().HasError()}
	defer c.cursor.Close()
	c.tree.Root = c.copy(0)
	if c.flawed && c.tree.Flaw == nil {
		c.tree.Flaw = c.tree.Root
	}
	if c.tooDeep != nil {
		return nil, &Error{Span: c.tree.Span(c.tooDeep), Message: fmt.Sprintf("nesting is over the limit of %d", source.MaxNesting)}
	}
	return c.tree, nil
}

type copier struct {
	*language
	cursor  *sitter.TreeCursor
	tree    *Tree
	flawed  bool
	tooDeep *Node
	pending []*Node // the children of the nodes that are being copied
}

func (c *copier) copy(depth int) *Node {
	original := c.cursor.Node()
	n := &Node{Kind: "ERROR", IsNamed: true, Start: int(original.StartByte()), End: int(original.EndByte()), Field: c.fields[c.cursor.FieldId()]}
	if id := int(original.KindId()); id < len(c.kinds) {
		n.Kind, n.IsNamed = c.kinds[id], c.named[id]
	}
	n.IsMissing = c.flawed && original.IsMissing()
	if c.tree.Flaw == nil && (n.IsMissing || n.Kind == "ERROR") {
		c.tree.Flaw = n
	}
	if depth > source.MaxNesting {
		c.tooDeep = n
	}
	if !n.IsNamed || c.tooDeep != nil || n.Kind == "identifier" || !c.cursor.GotoFirstChild() {
		return n
	}
	first := len(c.pending)
	for more := true; more; more = c.cursor.GotoNextSibling() {
		if child := c.copy(depth + 1); child.Kind != "comment" && child.Kind != "line_continuation" {
			c.pending = append(c.pending, child)
		}
	}
	c.cursor.GotoParent()
	n.Children = append(n.Children, c.pending[first:]...)
	c.pending = c.pending[:first]
	return n
}
