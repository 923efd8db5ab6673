package eval

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// OverloadSemantics is what a language adds to Semantics if objects can decide their own truth
// and comparisons. Each method returns nil to leave the answer to the evaluator.
type OverloadSemantics interface {
	// TruthOf gives a value that is true just if the object is.
	TruthOf(at Site, object Ref) Results
	// Compare applies ir.Equal, ir.Less, ir.LessOrEqual or ir.In.
	Compare(at Site, op ir.Op, x, y Value) Results
}

func (m *Machine) overloadedTruth(st *State, object Ref) Results {
	if semantics, ok := m.Semantics.(OverloadSemantics); ok {
		return semantics.TruthOf(m.At(st, m.Running()), object)
	}
	return nil
}

func (m *Machine) overloadedComparison(st *State, op ir.Op, x, y Value, span source.Span) Results {
	if semantics, ok := m.Semantics.(OverloadSemantics); ok {
		return semantics.Compare(m.At(st, span), op, x, y)
	}
	return nil
}
