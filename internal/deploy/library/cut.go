package library

import (
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// placeFinders are the methods that give a position in a text.
var placeFinders = stdlib.SetOf("indexOf lastIndexOf find rfind index rindex")

// noteCut makes a path approximate if it searches a text that differs on each request, or takes its parent.
// What is then cut from "name#<request id>" still counts as made from the request id, although that may be gone.
func (l *Library) noteCut(st *eval.State, text eval.Value) {
	if u, isUnknown := text.(*eval.Unknown); isUnknown && u.From.Has(origin.Volatile) {
		l.Approximate(st, l.Running(), "whether a text keeps the part that changes when it is cut is not computed")
	}
}
