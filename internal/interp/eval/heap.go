package eval

import "cmp"

// An addr names a cell, which holds a variable's value or an *Object. Addresses are unique in a
// Machine, so states that part and meet again never use one address for two things.
type addr uint32

const (
	fanoutBits = 4
	fanout     = 1 << fanoutBits
)

// A heap is a persistent trie of cells. Forking one is free, and comparing two costs only
// as much as they differ.
type heap struct {
	root   *node
	height int
	owner  *owner // the nodes with this owner are not shared, and are written in place
}

// An owner is the identity of one heap. It has a size, so that no two share an address.
type owner struct{ _ byte }

type node struct {
	owner    *owner
	children *[fanout]*node
	cells    *[fanout]Value
	// absorbed is a node whose merge with this one gave this one, so that the merge need not be repeated.
	absorbed *node
}

func (m *Machine) allocate(cells int) addr {
	first := m.cells + 1
	m.cells += addr(cells)
	return first
}

func (h *heap) holds(at addr) bool { return at>>(fanoutBits*(h.height+1)) == 0 }

func (h *heap) get(at addr) Value {
	if !h.holds(at) {
		return nil
	}
	n := h.root
	for level := h.height; n != nil; level-- {
		if level == 0 {
			return n.cells[at%fanout]
		}
		n = n.children[at>>(fanoutBits*level)%fanout]
	}
	return nil
}

func (h *heap) set(at addr, v Value) {
	if h.owner == nil {
		h.owner = &owner{}
	}
	for !h.holds(at) {
		h.grow()
	}
	link := &h.root
	for level := h.height; level > 0; level-- {
		link = &h.own(link, level).children[at>>(fanoutBits*level)%fanout]
	}
	h.own(link, 0).cells[at%fanout] = v
}

func (h *heap) grow() {
	h.root = &node{owner: h.owner, children: &[fanout]*node{h.root}}
	h.height++
}

// own makes the node behind a link writable.
func (h *heap) own(link **node, level int) *node {
	shared := *link
	if shared != nil && shared.owner == h.owner {
		shared.absorbed = nil
		return shared
	}
	n := &node{owner: h.owner}
	if level == 0 {
		n.cells = new([fanout]Value)
		if shared != nil {
			*n.cells = *shared.cells
		}
	} else {
		n.children = new([fanout]*node)
		if shared != nil {
			*n.children = *shared.children
		}
	}
	*link = n
	return n
}

func (h *heap) fork() heap {
	h.owner = nil
	return *h
}

// mergeHeaps returns a heap with the cells of all. Join decides each cell that differs.
//
// With remembers, a node that a merge with another has left unchanged is not joined with that one
// again. Join must then be stable: if join(a, b) gave a once, it always does.
func mergeHeaps(heaps []*heap, remembers bool, join func(cells []Value) Value) heap {
	merged := merger{heap{owner: &owner{}}, remembers}
	for _, h := range heaps {
		merged.height = max(merged.height, h.height)
	}
	roots := make([]*node, len(heaps))
	for i, h := range heaps {
		for h.height < merged.height {
			h.grow()
		}
		roots[i] = h.root
	}
	merged.root = merged.mergeNodes(roots, merged.height, join)
	return merged.heap
}

// A merger builds a merged heap.
type merger struct {
	heap
	remembers bool
}

func (h *merger) mergeNodes(nodes []*node, level int, join func([]Value) Value) *node {
	// A subtree that some heap lacks was allocated on the other paths alone.
	var only *node
	differ := false
	for _, n := range nodes {
		if only == nil {
			only = n
		}
		differ = differ || n != nil && n != only
	}
	if !differ {
		return only
	}
	if len(nodes) != 2 {
		return h.joinNodes(nodes, level, join)
	}
	for i, n := range nodes {
		if h.remembers && n.absorbed == nodes[1-i] {
			return n
		}
	}
	merged := h.joinNodes(nodes, level, join)
	for i, n := range nodes {
		if level == 0 && *n.cells == *merged.cells || level > 0 && *n.children == *merged.children {
			if h.remembers {
				n.absorbed = nodes[1-i]
			}
			return n
		}
	}
	return merged
}

func (h *merger) joinNodes(nodes []*node, level int, join func([]Value) Value) *node {
	var merged *node
	h.own(&merged, level)
	if level == 0 {
		cells := make([]Value, len(nodes))
		for slot := range fanout {
			for i, n := range nodes {
				cells[i] = nil
				if n != nil {
					cells[i] = n.cells[slot]
				}
			}
			merged.cells[slot] = join(cells)
		}
		return merged
	}
	children := make([]*node, len(nodes))
	for slot := range fanout {
		for i, n := range nodes {
			children[i] = nil
			if n != nil {
				children[i] = n.children[slot]
			}
		}
		merged.children[slot] = h.mergeNodes(children, level-1, join)
	}
	return merged
}

// eachChange visits the cells that hold something else in a later heap.
func (h *heap) eachChange(later *heap, visit func(at addr, before, after Value)) {
	a, b := heap{root: h.root, height: h.height}, heap{root: later.root, height: later.height}
	for a.height < b.height {
		a.grow()
	}
	for b.height < a.height {
		b.grow()
	}
	compareNodes(a.root, b.root, a.height, 0, visit)
}

var emptyNode = &node{children: new([fanout]*node), cells: new([fanout]Value)}

func compareNodes(a, b *node, level int, prefix addr, visit func(at addr, before, after Value)) {
	if a == b {
		return
	}
	a, b = cmp.Or(a, emptyNode), cmp.Or(b, emptyNode)
	for slot := range addr(fanout) {
		if at := prefix<<fanoutBits | slot; level > 0 {
			compareNodes(a.children[slot], b.children[slot], level-1, at, visit)
		} else if a.cells[slot] != b.cells[slot] {
			visit(at, a.cells[slot], b.cells[slot])
		}
	}
}
