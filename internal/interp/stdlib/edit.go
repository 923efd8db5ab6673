package stdlib

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
)

// resizes says what the methods that edit a collection in place do to its size.
var resizes = map[string]eval.Resize{
	"append": eval.AddsOne, "appendleft": eval.AddsOne, "insert": eval.AddsOne, "add": eval.AddsOne, "push": eval.AddsOne, "unshift": eval.AddsOne,
	"extend": eval.MayAdd,
	"pop":    eval.TakesOne, "popleft": eval.TakesOne, "popitem": eval.TakesOne, "shift": eval.TakesOne, "remove": eval.TakesOne,
	"discard": eval.MayTake, "splice": eval.MayTake,
	"clear": eval.Empties,
}

// resizeUnknown notes what a method has done to a receiver that is unknown data.
func (l *Library) resizeUnknown(c *eval.Call, results eval.Results) eval.Results {
	collection, isUnknown := c.Self.(*eval.Unknown)
	how, isEdit := resizes[c.Callee.Member]
	if !isUnknown || !isEdit || c.Callee.Member == "pop" && len(c.Args) > 0 && eval.IsText(c.Args[0]) { // that takes a key
		return results
	}
	switch {
	case how == eval.AddsOne && len(c.Args) == 0: // all that it is given is spread
		how = eval.MayAdd
	case c.Callee.Member == "splice" && len(c.Args) > 2:
		how = eval.AddsOne
	}
	for _, r := range results {
		if r.Exit == eval.Normal {
			l.Resize(r.State, collection, how)
		}
	}
	return results
}

// updateUnknown notes that the fields of some objects are copied into unknown data.
func (l *Library) updateUnknown(st *eval.State, data *eval.Unknown, from ...eval.Value) {
	for _, other := range from {
		o := st.Object(other)
		if o == nil || o.Kind != eval.Dict {
			continue
		}
		for _, field := range o.Fields {
			if v := st.Resolve(field.Value); !eval.MayBeAbsent(v) {
				data = l.EditMember(st, data, eval.String(field.Name), v)
			}
		}
	}
}

// noteEffect allows for what a function that only seems to compute must do, if its result is dropped.
// A method of an unknown object is taken to store its arguments. Any other changes what it is given.
func (l *Library) noteEffect(c *eval.Call) {
	if c.Callee == nil || !l.IsStatement(c.Syntax) || !c.Syntax.Span.IsValid() {
		return
	}
	isCollection := func(v eval.Value) bool { o := c.State.Object(v); return o != nil && o.IsCollection() }
	if object, isUnknown := c.Self.(*eval.Unknown); isUnknown && c.Callee.Path == "" {
		l.NoteStored(c.State, object, c.Arguments()...)
	} else if c.Callee.Path == "" && isCollection(c.Self) || c.Callee.Path != "" && l.language.IsExact(c.Callee.Path) && isCollection(c.Arg(0)) && !onlyReads(c.Callee) {
		l.Approximate(c.State, c.Span, "what "+NameOf(c)+" changes is not followed")
	}
}

// onlyReads picks out the standard functions that are called just to print a collection, or to check it.
func onlyReads(callee *eval.Unknown) bool {
	name := strings.ToLower(cmp.Or(callee.Member, callee.Path))
	return slices.ContainsFunc([]string{"print", "dump", "assert", "equal", "valid", "log"}, func(word string) bool { return strings.Contains(name, word) })
}
