package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
)

func (c *Call) changes() bool { return c.Effect != library.Reads && c.Effect != library.Notifies }

func (r *Request) makes(call *Call) bool {
	return slices.ContainsFunc(r.Calls, func(own *Call) bool { return own.Name == call.Name && own.Effect == call.Effect })
}

// Damage returns the calls by which Delete removes or undoes something. Work that Create and
// Update do just the same is none.
func (l *Lifecycle) Damage() []*Call {
	// If Delete does all that they do, there is nothing of theirs for it to undo.
	repeats := !slices.ContainsFunc(slices.Concat(l.Create.Calls, l.Update.Calls), func(call *Call) bool {
		return call.IsOutside() && call.changes() && !l.Delete.makes(call)
	})
	var damage []*Call
	for _, call := range l.Delete.Calls {
		switch {
		case !call.IsOutside():
		case call.Effect == library.Removes && (!repeats || !l.Update.makes(call)),
			call.Effect == library.Configures && !slices.Equal(l.Update.settings(call.Name), l.Delete.settings(call.Name)):
			damage = append(damage, call)
		}
	}
	slices.SortStableFunc(damage, func(a, b *Call) int { return int(b.Effect) - int(a.Effect) })
	return damage
}

// settings returns the different sets of arguments with which a request makes a call.
func (r *Request) settings(name string) []string {
	var all []string
	for _, call := range r.Calls {
		if call.Name == name {
			all = append(all, call.Arguments...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// HiddenDelete returns a call by which Delete does work of its own that is out of view, or nil.
func (l *Lifecycle) HiddenDelete() *Call {
	for _, call := range l.Delete.Calls {
		isHandOff := slices.Contains(l.Delete.HandOffs, call) && call.Sources.Has(eval.ResponseURL) && (!call.IsOutside() || len(l.Delete.Successes()) == 0)
		if isHandOff || call.Effect == library.Runs && call.Channel != library.HTTP && !l.Update.makes(call) && !l.Create.makes(call) {
			return call
		}
	}
	return nil
}

// RunsOnce reports whether the handler does no work on Update by design: it works on Create
// only, or only cleans up.
func (l *Lifecycle) RunsOnce() bool {
	works := func(r *Request) bool {
		return r.Lost || slices.ContainsFunc(r.Calls, func(call *Call) bool { return call.Effect != library.Reads })
	}
	reports := slices.ContainsFunc(l.Update.Successes(), func(a *Answer) bool { return a.Data.Open || len(a.Data.Names) > 0 })
	looksUp := reports && slices.ContainsFunc(l.Update.Calls, (*Call).IsOutside)
	return !works(l.Update) && !looksUp && (l.updateDiffers || works(l.Create) || works(l.Delete))
}

// Uses reports whether a property flows into an outside call or an answer.
func (l *Lifecycle) Uses(property string) bool {
	return slices.ContainsFunc(l.Requests(), func(r *Request) bool {
		return r.passesOn(property) || slices.ContainsFunc(r.Answers, func(a *Answer) bool { return a.Sources.HasProperty(property) })
	})
}

func (r *Request) passesOn(property string) bool {
	return slices.ContainsFunc(r.Calls, func(call *Call) bool { return call.Sources.HasProperty(property) })
}

// OwnResponse returns a response that the handler sends itself, or nil.
func (l *Lifecycle) OwnResponse() *Answer {
	for _, request := range l.Requests() {
		if len(request.Sent) > 0 {
			return request.Sent[0]
		}
	}
	return nil
}
