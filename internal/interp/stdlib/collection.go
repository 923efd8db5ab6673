package stdlib

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
)

// change applies a change to the receiver. What is put into an unknown value is out of view.
func (l *Library) change(c *eval.Call, apply func(eval.Ref)) eval.Results {
	if ref, ok := c.Self.(eval.Ref); ok {
		apply(ref)
	} else if l.OriginsOf(c.State, c.Arguments()...).Has(l.Tracked) {
		l.NoteEscape(c.State)
	}
	if c.State.Object(c.Self) == nil {
		return Pure(l, c)
	}
	return c.Return(c.Self)
}

// AppendItems adds its arguments to the end of the receiver.
func AppendItems(l *Library, c *eval.Call) eval.Results {
	return l.change(c, func(list eval.Ref) {
		for _, item := range c.Args {
			l.Append(c.State, list, item)
		}
		if c.More != nil {
			l.Extend(c.State, list, c.More)
		}
	})
}

// Extend is dict.update, list.extend and Object.assign.
func Extend(l *Library, c *eval.Call) eval.Results {
	if data, isUnknown := c.Self.(*eval.Unknown); isUnknown {
		l.updateUnknown(c.State, data, append(slices.Clip(c.Args), l.NewDict(c.State, c.Named...))...)
	}
	return l.change(c, func(target eval.Ref) {
		for _, other := range c.Args {
			l.Extend(c.State, target, other)
		}
		if c.Named != nil || c.More != nil {
			l.Extend(c.State, target, l.New(c.State, eval.Object{Fields: c.Named, Extra: c.More}))
		}
	})
}

// ForgetOrder stands for a method that removes or reorders items: their places become unknown.
func ForgetOrder(l *Library, c *eval.Call) eval.Results {
	list, ok := c.Self.(eval.Ref)
	if !ok {
		return Pure(l, c)
	}
	o := c.State.Object(list)
	items := slices.DeleteFunc(slices.Concat(o.Items, c.Args), func(v eval.Value) bool {
		return eval.IsFunction(v) && slices.Contains(c.Args, v)
	})
	anyItem := l.Either(c.State, append(items, o.Extra, c.More)...)
	c.State.Update(list, func(o *eval.Object) { o.Items, o.Extra = nil, anyItem })
	if name := c.Callee.Member; anyItem != nil && (name == "pop" || name == "shift") {
		return c.Return(anyItem)
	}
	return c.Return(list)
}

// ShallowCopy copies the receiver.
func ShallowCopy(l *Library, c *eval.Call) eval.Results {
	if o := l.View(c.State, c.Self); o != nil {
		return c.Return(l.New(c.State, *o))
	}
	return c.Return(l.apart(c.Self))
}

// apart returns a copy of unknown data that is not taken to equal the original, as either may be edited.
func (l *Library) apart(v eval.Value) eval.Value {
	u, isUnknown := v.(*eval.Unknown)
	if !isUnknown || u.Path != "" || u.Payload != nil || eval.IsText(u) || u.Traits.Has(eval.Input) {
		return v
	}
	return l.Unknown(*u)
}

// DeepCopy copies its argument and all that is in it.
func DeepCopy(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.apart(l.Snapshot(c.State, l.OrNothing(c.Arg(0)))))
}

// Contains tests whether the receiver has a member.
func Contains(l *Library, c *eval.Call) eval.Results {
	return l.Contains(c.State, c.Self, l.OrNothing(c.Arg(0)), c.Span)
}

// Length is len, in the languages where a value is true just if it has a length.
func Length(l *Library, c *eval.Call) eval.Results {
	u, ok := c.Self.(*eval.Unknown)
	if !ok {
		return c.Return(l.Size(c.State, c.Self))
	}
	return l.Truth(c.State, u).Then(func(st *eval.State, isFilled eval.Value) eval.Results {
		if isFilled == eval.False {
			return st.Gives(eval.Number(0))
		}
		return st.Gives(l.CountOf(u))
	})
}

// Size returns the length of a string or collection.
func (l *Library) Size(st *eval.State, v eval.Value) eval.Value {
	switch v := v.(type) {
	case *eval.Scalar:
		return eval.Number(float64(len(v.Text)))
	case *eval.Unknown:
		return l.LengthOf(v)
	case eval.Ref:
		return l.Length(st, st.Object(v))
	}
	return l.Data(eval.Origins{})
}

// Slice gives the part of the receiver between two positions.
func Slice(l *Library, c *eval.Call) eval.Results {
	bounds := func(size int) (low, high int, ok bool) {
		limits := [2]int{0, size}
		for i := range limits {
			if n, isNumber := eval.NumberOf(c.Arg(i)); isNumber {
				if limits[i] = int(max(min(n, float64(size)), float64(-size))); n < 0 {
					limits[i] += size
				}
			} else if !eval.IsNothing(c.Arg(i)) {
				return 0, 0, false
			}
		}
		return limits[0], max(limits[0], limits[1]), true
	}
	if text, isText := eval.TextOf(c.Self); isText {
		if low, high, ok := bounds(len(text)); ok {
			return l.Computed(c, eval.String(text[low:high]))
		}
	}
	if o := c.State.Object(c.Self); o != nil && o.Kind == eval.List {
		if low, high, ok := bounds(len(o.Items)); ok && o.Extra == nil {
			return c.Return(l.NewList(c.State, o.Items[low:high]...))
		}
		return c.Return(l.New(c.State, eval.Object{Kind: eval.List, Extra: l.Either(c.State, append(slices.Clone(o.Items), o.Extra)...)}))
	}
	if eval.IsText(c.Self) {
		return PureText(l, c)
	}
	return c.Return(l.Data(l.Inputs(c)))
}
