package library

import (
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// placeFinders are the methods that give a position in a text.
var placeFinders = stdlib.SetOf("indexOf lastIndexOf find rfind index rindex")

// noteCut doubts a path on which a text that differs on each request is cut at a place that was found in it.
// The rest has all its origins, although the part that differs may be gone.
func (l *Library) noteCut(st *eval.State, text eval.Value) {
	if u, isUnknown := text.(*eval.Unknown); isUnknown && u.From.Has(origin.Volatile) {
		l.Approximate(st, l.Running(), "whether a text keeps the part that changes when it is cut is not computed")
	}
}
