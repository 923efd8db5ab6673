//go:build cgo

package syntax

/*
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The part of tree-sitter's public C API that is used here. The Go binding links it in.
typedef struct { uint32_t context[4]; const void *id; const void *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;
void ts_set_allocator(void *, void *, void *, void *);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_missing(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

typedef struct { uint32_t start, end, depth; uint16_t kind, field; bool missing; } flat_node;

// Lists the nodes in preorder, and stops after the first that is deeper than max_depth.
static size_t flatten(TSNode root, flat_node *out, size_t room, uint32_t max_depth) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	size_t count = 0;
	for (uint32_t depth = 0; count < room;) {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		out[count++] = (flat_node){
			ts_node_start_byte(node), ts_node_end_byte(node), depth,
			ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor), ts_node_is_missing(node),
		};
		if (depth > max_depth) break;
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			depth++;
			continue;
		}
		while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			depth--;
		}
		if (depth == 0) break;
	}
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/crlint/crlint/internal/source"
)

// The binding routes every C allocation through a callback into Go, which costs more than the
// parse itself. Its default is libc's allocator too, so going there directly is safe.
var allocateDirectly = sync.OnceFunc(func() { C.ts_set_allocator(nil, nil, nil, nil) })

// A sitter.Node wraps a TSNode and nothing else; this stops compiling if its size ever differs.
var _ [unsafe.Sizeof(C.TSNode{})]byte = [unsafe.Sizeof(sitter.Node{})]byte{}

// copyTree copies a tree in one call into C; the binding would take seven for each node.
// It also returns the first node that is nested too deep, or nil.
func (l *language) copyTree(root *sitter.Node, tree *Tree) (tooDeep *Node) {
	flat := make([]C.flat_node, root.DescendantCount()+1)
	flat = flat[:C.flatten(*(*C.TSNode)(unsafe.Pointer(root)), &flat[0], C.size_t(len(flat)), source.MaxNesting)]

	nodes, children := make([]Node, len(flat)), make([]*Node, 0, len(flat))
	var pending []*Node // the children of the nodes that are still open
	var open []int      // for each of those nodes, where its children start in pending
	closeTo := func(depth int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			first, from := open[len(open)-1], len(children)
			children = append(children, pending[first:]...)
			pending[first-1].Children, pending = children[from:len(children):len(children)], pending[:first]
		}
	}
	for i, f := range flat {
		n := &nodes[i]
		*n = Node{Kind: "ERROR", IsNamed: true, Start: int(f.start), End: int(f.end), Field: l.fields[f.field], IsMissing: bool(f.missing)}
		if int(f.kind) < len(l.kinds) {
			n.Kind, n.IsNamed = l.kinds[f.kind], l.named[f.kind]
		}
		if f.depth > source.MaxNesting {
			return n
		}
		if tree.Flaw == nil && (n.IsMissing || n.Kind == "ERROR") {
			tree.Flaw = n
		}
		closeTo(int(f.depth))
		if n.Kind != "comment" && n.Kind != "line_continuation" {
			pending = append(pending, n)
			open = append(open, len(pending))
		}
	}
	closeTo(0)
	tree.Root = &nodes[0]
	return nil
}
