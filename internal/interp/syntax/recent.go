//go:build cgo

package syntax

import (
	"sync"

	"github.com/crlint/crlint/internal/source"
)

// recent keeps the last small trees, as one inline handler is often pasted into many templates.
var recent treeCache

// maxCached bounds the bytes of source whose trees are kept.
const maxCached = 128 << 10

type treeKey struct {
	grammar Grammar
	content string
}

type treeCache struct {
	mu    sync.Mutex
	trees map[treeKey]Tree // without their texts
	size  int
}

func (c *treeCache) find(grammar Grammar, text *source.Text) (*Tree, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tree, ok := c.trees[treeKey{grammar, text.Content}]
	tree.text = text
	return &tree, ok
}

func (c *treeCache) add(grammar Grammar, tree *Tree) {
	content := tree.text.Content
	if len(content) > maxCached/8 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(content); c.trees == nil || c.size > maxCached {
		c.trees, c.size = map[treeKey]Tree{}, len(content)
	}
	c.trees[treeKey{grammar, content}] = Tree{Root: tree.Root, Flaw: tree.Flaw}
}
