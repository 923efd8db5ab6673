package library

import (
	"regexp"
	"slices"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// gaps matches the parts of a string that are not known.
var gaps = regexp.MustCompile(`\$\{[^}]*\}`)

// maxSizeDepth bounds how deep LeastSize looks; objects can hold themselves.
const maxSizeDepth = 8

// LeastSize returns a number of bytes that the JSON of a value is certain to reach.
func (l *Library) LeastSize(st *eval.State, v eval.Value) int { return l.leastSize(st, v, 0) }

func (l *Library) leastSize(st *eval.State, v eval.Value, depth int) int {
	const quotes, punctuation = 2, 4 // around a string; around a key and after its value
	l.Spend(1)
	var sizes []int
	for _, v := range st.Alternatives(v) {
		size := 0
		switch v := st.Deref(v).(type) {
		case *eval.Scalar:
			size = len(v.Text)
		case *eval.Unknown:
			if size = len(gaps.ReplaceAllString(v.Text, "")); !v.Traits.Has(eval.IsString) {
				size = 0
			}
			if document := documentOf(v); document != nil && depth < maxSizeDepth {
				size = l.leastSize(st, document, depth+1)
			}
		case eval.Ref:
			if o := st.Object(v); o.IsCollection() && depth < maxSizeDepth {
				for _, field := range o.Fields {
					if inner := l.leastSize(st, field.Value, depth+1); inner > 0 {
						size += len(field.Name) + punctuation + inner
					}
				}
				for _, item := range o.Items {
					size += l.leastSize(st, item, depth+1) + 1
				}
			}
		}
		if size > 0 && eval.IsText(v) {
			size += quotes
		}
		sizes = append(sizes, size)
	}
	return slices.Min(append(sizes, slices.Max(append(sizes, 0))))
}

// isUnbounded reports whether the part grows with what it lists. One entry of a listing does if it
// is repeated for each.
func (p part) isUnbounded(repeated bool) bool {
	keys := p.keys()
	return !p.edited && slices.ContainsFunc(p.unbounded, func(listing string) bool {
		if isWithin(listing, p.path) {
			return true
		}
		entry := len(part{path: listing}.keys())
		return repeated && !p.filtered && isWithin(p.path, listing) && keys[entry] == eval.EachMember
	})
}

// unboundedIn returns the wholes of which a value holds an amount without bound.
func (l *Library) unboundedIn(st *eval.State, v eval.Value) []*whole {
	var found []*whole
	if l.OriginsOf(st, v).Has(origin.Content) {
		l.eachValue(st, v, func(v eval.Value, repeated bool) {
			if _, isUnknown := v.(*eval.Unknown); !isUnknown && !repeated {
				return
			}
			for _, p := range l.partsIn(l.OriginsOf(st, v)) {
				if p.isUnbounded(repeated) && !slices.Contains(found, p.whole) {
					found = append(found, p.whole)
				}
			}
		})
	}
	return found
}

// BulkIn returns what a value holds that has no bound on its size, or the zero Label.
func (l *Library) BulkIn(st *eval.State, v eval.Value) source.Label {
	if found := l.unboundedIn(st, v); found != nil {
		return found[0].Label
	}
	var event source.Label
	l.eachValue(st, v, func(v eval.Value, _ bool) {
		u, isUnknown := v.(*eval.Unknown)
		isText := isUnknown && u.Traits.Has(eval.IsString) && u.From.Has(origin.ResponseURL) && u.From.Has(origin.RequestType) && !u.From.Has(eval.Unread)
		if isText && (documentOf(u) != nil || u.Text == eval.Gap) || IsEvent(st, v) {
			event = WholeEvent
		}
	})
	return event
}

// WholeEvent is the request as bulk: it holds a signed URL and, on Update, two sets of properties.
var WholeEvent = source.Label{Message: "the whole event"}

// IsEvent reports whether a value is the request, or a copy of it.
func IsEvent(st *eval.State, v eval.Value) bool {
	return st.Field(v, "ResponseURL") != nil && st.Field(v, "ResourceProperties") != nil
}

// noteFilter notes a test of an entry of a listing, by which a loop can pass over most of them.
func (l *Library) noteFilter(tested eval.Origins) {
	held := l.partsIn(tested)
	for _, p := range held {
		p.filtered = p.filtered || slices.Contains(p.keys(), eval.EachMember)
	}
	if held != nil || !tested.Has(origin.Lookup|origin.Creation|eval.FileContent) {
		return
	}
	// The outcome of a comparison holds no part, but it still comes from the call.
	for _, s := range l.Sources(tested) {
		for _, w := range l.parts.wholes {
			w.filtered = w.filtered || w.iterated && w.Span == s.Span
		}
	}
}
