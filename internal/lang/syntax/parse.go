//go:build cgo

package syntax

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

	tree, root := &Tree{text: text}, parsed.RootNode()
	if tooDeep := l.copyTree(root, tree); tooDeep != nil {
		return nil, &Error{Span: tree.Span(tooDeep), Message: fmt.Sprintf("nesting is over the limit of %d", source.MaxNesting)}
	}
	if tree.Flaw == nil && root.HasError() {
		tree.Flaw = tree.Root
	}
	return tree, nil
}
