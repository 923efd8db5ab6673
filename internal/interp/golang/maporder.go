package golang

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// The evaluator walks a map in the order in which it was filled, and Go in a new order each time.
// So a slice that is appended to in such a loop is marked until it is sorted, and a text joined from it is random.

const inMapOrder ir.Intrinsic = "%unordered" // (slice, map)

// mapOrder is the Class of a marked slice.
var mapOrder eval.Value = eval.String("in the order of a map")

func markMapOrder(_ *stdlib.Library, c *eval.Call) eval.Results {
	list, isList := c.Arg(0).(eval.Ref)
	if walked := c.State.Object(c.Arg(1)); isList && walked != nil && len(walked.Fields) > 1 {
		c.State.Update(list, func(o *eval.Object) { o.Class = mapOrder })
	}
	return c.Return(c.Arg(0))
}

func hasMapOrder(st *eval.State, v eval.Value) bool {
	o := st.Object(v)
	return o != nil && o.Class == mapOrder
}

// sorting is a behaviour that sorts its first argument.
func sorting(sort stdlib.Behaviour) stdlib.Behaviour {
	return stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
		if hasMapOrder(c.State, c.Arg(0)) {
			c.State.Update(c.Arg(0).(eval.Ref), func(o *eval.Object) { o.Class = nil })
		}
		return sort(l, c)
	})
}

func joinTexts(l *stdlib.Library, c *eval.Call) eval.Results {
	if o := c.State.Object(c.Arg(0)); hasMapOrder(c.State, c.Arg(0)) && len(o.Items) > 1 {
		order := l.Origin(eval.Source{Kind: eval.Random, Name: "the order of a map", Span: c.Span})
		return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c).Union(order), Traits: eval.IsString | eval.Truthy}))
	}
	return l.Join(c, orEmpty(l, c.State, c.Arg(0)), l.OrNothing(c.Arg(1)))
}
