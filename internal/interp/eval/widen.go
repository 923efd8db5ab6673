package eval

import (
	"math"
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// A tally counts events as the program runs. How it moves during one turn of a loop shows whether
// another turn could take a different course.
type tally struct {
	comparisons     uint64 // a checksum of the known numbers that were compared
	decidedBranches int    // branches that known values decided
	unbound         int    // reads of a variable that had no value yet
}

// compare notes that two known numbers were compared. Turns that compare other numbers get another checksum.
func (t *tally) compare(a, b float64) {
	const mixer = 0x9e3779b97f4a7c15
	t.comparisons += (math.Float64bits(a)>>32+1)*mixer ^ math.Float64bits(b)>>32
}

func (t *tally) since(start tally) tally {
	return tally{t.comparisons - start.comparisons, t.decidedBranches - start.decidedBranches, t.unbound - start.unbound}
}

// A widening makes a path stand for any number of further turns of a loop or a recursion. It
// compares the path with what it was one turn earlier: a list that has grown gets more items out of
// view, and a number or string that has changed becomes unknown.
type widening struct {
	*Machine
	before, after *State
	span          source.Span
	// keepsScalars leaves changed scalars known: after one turn, a counter cannot be told from a flag.
	keepsScalars bool

	changed bool // some known scalar differs from the turn before
	grew    bool // some list or dict is longer, or some list is shorter
}

const cutShort = "a loop or recursion is followed for only some of its turns"

// hasProgressed reports whether the turn left anything different, so that another might too.
func (w *widening) hasProgressed() bool { return w.changed || w.grew }

// run widens each variable and object of the later path, in place.
func (w *widening) run() {
	type change struct {
		at            addr
		before, after Value
	}
	var changes []change
	w.before.heap.eachChange(&w.after.heap, func(at addr, before, after Value) {
		if before != nil && before != unassigned && after != nil {
			changes = append(changes, change{at, before, after})
		}
	})
	w.Spend(len(changes))
	for _, c := range changes {
		if before, isObject := c.before.(*Object); isObject {
			w.object(Ref{c.at}, w.before.version(before))
		} else if v := w.value(c.before, c.after); v != c.after {
			w.after.heap.set(c.at, v)
		}
	}
}

func (w *widening) value(before, after Value) Value {
	return w.alternative(w.before.Alternatives(before), after)
}

// alternative widens just the new ones among the alternatives of a value, so the others stay in step with their paths.
func (w *widening) alternative(earlier []Value, after Value) Value {
	switch v := w.after.Resolve(after).(type) {
	case *OneOf:
		if changed := v.converted(func(alternative Value) Value { return w.alternative(earlier, alternative) }); changed != nil {
			return changed
		}
	case Ref:
		w.replacedList(v, earlier)
	case *Scalar:
		if slices.ContainsFunc(earlier, v.isCoveredBy) {
			break
		}
		if w.changed = true; !w.keepsScalars && (v.Kind == NumberKind || v.Kind == StringKind) {
			return w.scalar(v, earlier)
		}
	}
	return after
}

// isCoveredBy reports whether an earlier value is the scalar, or was widened and so stands for it.
func (s *Scalar) isCoveredBy(v Value) bool {
	if u, ok := v.(*Unknown); ok {
		return u.From.Has(widened)
	}
	other, ok := v.(*Scalar)
	return ok && s.equals(other)
}

// scalar returns the unknown that stands for a number or string on all later turns.
func (w *widening) scalar(changed *Scalar, earlier []Value) Value {
	u := w.Widened(changed.From, w.span, cutShort)
	u.Traits = NotNull
	if changed.Kind == StringKind {
		u.Traits = IsString
	}
	// What has been counting up, or growing longer, does not come back to nothing.
	isSmaller := func(v Value) bool {
		s, ok := v.(*Scalar)
		return ok && (changed.Number > max(s.Number, 0) || len(changed.Text) > len(s.Text))
	}
	if !slices.ContainsFunc(earlier, func(v Value) bool { return !isSmaller(v) }) {
		u.Traits |= Truthy
	}
	return u
}

// replacedList deals with a list that grows by being copied, as in xs = xs + [x].
func (w *widening) replacedList(ref Ref, earlier []Value) {
	list := w.after.Object(ref)
	for _, v := range earlier {
		o := w.before.Object(v)
		if IsNothing(v) && w.Semantics.HasZeroValues() {
			o = &Object{Kind: List}
		}
		isOtherList := o != nil && o.Kind == List && v != Value(ref)
		if isOtherList && list.Kind == List && list.Extra == nil && len(list.Items) > len(o.Items) {
			w.object(ref, o)
			return
		}
	}
}

// object widens the fields that have changed, and gives an object that has grown more members out of view.
func (w *widening) object(ref Ref, before *Object) {
	after := w.after.Object(ref)
	if after.Kind == Promise {
		return
	}
	extra, fields := after.Extra, slices.Clone(after.Fields)
	switch {
	case extra != nil:
	case len(after.Items) > len(before.Items):
		extra = w.Either(w.after, after.Items[len(before.Items):]...)
	case len(after.Fields) > len(before.Fields) && !w.keepsScalars && after.Kind == Dict:
		extra = w.Widened(w.OriginsOf(w.after, fields[len(fields)-1].Value), w.span, cutShort)
	}
	for i, field := range before.Fields[:min(len(before.Fields), len(fields))] {
		if field.Name == fields[i].Name && field.Value != fields[i].Value {
			fields[i].Value = w.value(field.Value, fields[i].Value)
		}
	}
	hasGrown := extra != after.Extra || after.versions != nil
	w.grew = w.grew || hasGrown || len(after.Items) < len(before.Items)
	if hasGrown || !slices.Equal(fields, after.Fields) {
		w.after.Update(ref, func(o *Object) { o.Extra, o.Fields = extra, fields })
	}
}
