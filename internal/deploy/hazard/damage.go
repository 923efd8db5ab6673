package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/origin"
)

func makesSameCall(r *lifecycle.Request, call *lifecycle.Call) bool {
	return slices.ContainsFunc(r.Calls, func(own *lifecycle.Call) bool { return own.Name == call.Name && own.Effect == call.Effect })
}

// Damage returns the calls by which Delete removes or undoes something. Work that Create and
// Update do just the same is none.
func Damage(l *lifecycle.Lifecycle) []*lifecycle.Call {
	// If Delete does all that they do, there is nothing of theirs for it to undo.
	repeatsAllWork := !slices.ContainsFunc(slices.Concat(l.Create.Calls, l.Update.Calls), func(call *lifecycle.Call) bool {
		return call.IsOutside() && call.Effect.Changes() && !makesSameCall(l.Delete, call)
	})
	var damage []*lifecycle.Call
	for _, call := range l.Delete.Calls {
		switch {
		case !call.IsOutside():
		case call.Effect == library.Removes && (!repeatsAllWork || !makesSameCall(l.Update, call)),
			call.Effect == library.Configures && !slices.Equal(settingsPassed(l.Update, call.Name), settingsPassed(l.Delete, call.Name)):
			damage = append(damage, call)
		}
	}
	slices.SortStableFunc(damage, func(a, b *lifecycle.Call) int { return int(b.Effect) - int(a.Effect) })
	return damage
}

// settingsPassed returns the different sets of arguments with which a request makes a call.
func settingsPassed(r *lifecycle.Request, name string) []string {
	var all []string
	for _, call := range r.Calls {
		if call.Name == name {
			all = append(all, call.Settings...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// HiddenDelete returns a call by which Delete does work of its own that is out of view, or nil.
func HiddenDelete(l *lifecycle.Lifecycle) *lifecycle.Call {
	for _, call := range l.Delete.Calls {
		isGivenRequest := slices.Contains(l.Delete.HandOffs, call) && call.Sources.Has(origin.ResponseURL)
		isHandOff := isGivenRequest && (!call.IsOutside() || len(l.Delete.Successes()) == 0)
		runsOtherCode := call.Effect == library.Runs && call.Channel != library.HTTP
		if isHandOff || runsOtherCode && !makesSameCall(l.Update, call) && !makesSameCall(l.Create, call) {
			return call
		}
	}
	return nil
}

// RunsOnce reports whether the handler does no work on Update by design: it works on Create
// only, or only cleans up.
func RunsOnce(l *lifecycle.Lifecycle) bool {
	works := func(r *lifecycle.Request) bool {
		return r.IsOpenEnded() || slices.ContainsFunc(r.Calls, func(call *lifecycle.Call) bool { return call.Effect != library.Reads })
	}
	reports := slices.ContainsFunc(l.Update.Successes(), func(a *lifecycle.Answer) bool { return a.Data.Open || len(a.Data.Names) > 0 })
	looksUp := reports && slices.ContainsFunc(l.Update.Calls, (*lifecycle.Call).IsOutside)
	return !works(l.Update) && !looksUp && (l.UpdateDiffers || works(l.Create) || works(l.Delete))
}

// MayRunOnce reports whether the Update does no work as far as it was followed, and was not followed to its end.
func MayRunOnce(l *lifecycle.Lifecycle) bool {
	return l.Update.Extent != lifecycle.Complete && !slices.ContainsFunc(l.Update.Calls, func(call *lifecycle.Call) bool {
		return call.IsOutside() && call.Effect != library.Reads
	})
}

// Uses reports whether a property flows into an outside call or an answer.
func Uses(l *lifecycle.Lifecycle, property string) bool {
	return slices.ContainsFunc(l.Requests(), func(r *lifecycle.Request) bool {
		return passesOn(r, property) || slices.ContainsFunc(r.Answers, func(a *lifecycle.Answer) bool { return a.Sources.HasProperty(property) })
	})
}

func passesOn(r *lifecycle.Request, property string) bool {
	return slices.ContainsFunc(r.Calls, func(call *lifecycle.Call) bool { return call.Sources.HasProperty(property) })
}
