package eval

import "github.com/crlint/crlint/internal/interp/ir"

// A scope gives addresses to the variables of one frame. It is the same on every path.
type scope struct {
	parent    *scope
	frame     *ir.Frame
	base      addr
	module    *Module
	callbacks int // Machine.callbacks when it was made
}

func (m *Machine) newScope(parent *scope, frame *ir.Frame) *scope {
	return &scope{parent, frame, m.allocate(frame.Size), parent.module, m.callbacks}
}

// of returns the scope that has a variable.
func (sc *scope) of(v *ir.Var) *scope {
	for sc.frame != v.Frame {
		sc = sc.parent
	}
	return sc
}

func (sc *scope) address(v *ir.Var) addr { return sc.of(v).base + addr(v.Slot) }

// release empties a frame that nothing can reach any more, so that merges need not join it.
func (sc *scope) release(results Results) {
	if sc.frame.Captured {
		return
	}
	for _, r := range results {
		for at := sc.base; at < sc.base+addr(sc.frame.Size); at++ {
			if r.State.heap.get(at) != nil {
				r.State.heap.set(at, nil)
			}
		}
	}
}

// holds reports whether a variable, which may be nil, is in this scope or one around it.
func (sc *scope) holds(v *ir.Var) bool {
	return sc != nil && v != nil && (sc.frame == v.Frame || sc.parent.holds(v))
}
