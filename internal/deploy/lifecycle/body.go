package lifecycle

import (
	"cmp"
	"slices"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A Body is what is known of an answer's content, besides its status, id and keys.
type Body struct {
	Flaws []library.Flaw
	// LeastSize is a number of bytes that it is certain to reach.
	LeastSize int
	// Bulk is something in it whose size has no bound. It has no Message if there is none; so for the secrets.
	Bulk source.Label
	// SecretInData is not set if the answer has NoEcho.
	SecretInID, SecretInData source.Label
}

func (b Body) isLike(other Body) bool {
	return slices.Equal(b.Flaws, other.Flaws) && b.LeastSize == other.LeastSize && b.Bulk == other.Bulk &&
		b.SecretInID == other.SecretInID && b.SecretInData == other.SecretInData
}

// IsDelivered reports whether the answer reaches CloudFormation.
func (b Body) IsDelivered() bool { return !slices.ContainsFunc(b.Flaws, library.Flaw.StopsDelivery) }

// envelopeSize is the least that a library's response takes without its id and its data: the names of the
// fields, the status, and the ids of the stack and the request.
const envelopeSize = 200

// body describes the content of an answer. Document is all of it, if the handler builds that itself.
func (r *run) body(st *eval.State, id, data, noEcho, document eval.Value) Body {
	body := Body{LeastSize: r.lib.LeastSize(st, id) + r.largest(st, data)}
	if document == nil {
		body.LeastSize += envelopeSize
	} else {
		body.LeastSize = max(body.LeastSize, r.lib.LeastSize(st, document))
	}
	body.Bulk = cmp.Or(r.lib.BulkIn(st, data), r.lib.BulkIn(st, id))
	if library.IsEvent(st, document) {
		body.Bulk = library.WholeEvent
	}
	if secrets := r.lib.SecretsIn(st, id); secrets != nil {
		body.SecretInID = secrets[0]
	}
	if secrets := r.lib.SecretsIn(st, data); secrets != nil && truthOf(st, noEcho) == Never {
		body.SecretInData = secrets[0]
	}
	return body
}

// largest returns the size that the largest of a value's alternatives is certain to reach.
func (r *run) largest(st *eval.State, v eval.Value) (size int) {
	for _, alternative := range r.lib.Split(st.Fork(), v) {
		size = max(size, r.lib.LeastSize(alternative.State, alternative.Value))
	}
	return size
}

// A Truth says on which paths a condition holds.
type Truth int

// The truths.
const (
	Possibly Truth = iota
	Never
)

func truthOf(st *eval.State, v eval.Value) Truth {
	mayHold := slices.ContainsFunc(st.Alternatives(v), func(v eval.Value) bool {
		s, isKnown := st.Deref(v).(*eval.Scalar)
		return v != nil && (!isKnown || s.IsTruthy())
	})
	if mayHold {
		return Possibly
	}
	return Never
}

// A Contradiction is a path on which a handler sends both FAILED and SUCCESS.
type Contradiction struct {
	First, Second source.Span
	FirstStatus   library.Status
	Steps         []source.Label
}

// sent describes a response that the handler sends itself.
func (r *run) sent(response *library.Response) *Answer {
	st := response.State
	answer := r.answer(st, response.Status, response.ID, response.Data)
	answer.Via, answer.Span, answer.ID.IsDefault = response.Via, r.ownSite(response), response.HasDefaultID
	answer.Body = r.body(st, response.ID, response.Data, response.NoEcho, response.Body)
	answer.Flaws = response.Flaws
	return answer
}

func (r *run) contradictions(request *Request) []Contradiction {
	var all []Contradiction
	for _, pair := range r.lib.Log.Contradictions {
		first, second := r.callerOf(pair[0], pair[1]), r.callerOf(pair[1], pair[0])
		all = append(all, Contradiction{first, second, pair[0].Status, r.describeSteps(request, pair[1].State.Steps())})
	}
	return all
}

// callerOf returns the outermost call on the way to a response that is not on the way to another.
func (r *run) callerOf(response, other *library.Response) source.Span {
	for i, site := range response.Sites {
		if response.Span == other.Span && (i >= len(other.Sites) || other.Sites[i] != site) {
			return site
		}
	}
	return r.ownSite(response)
}

// Timeout returns the longest that the handler's function may run, in seconds, or 0 if that is not known.
func (l *Lifecycle) Timeout() (longest int) {
	for _, alternative := range l.Function.Timeout.Alternatives() {
		seconds, isKnown := alternative.Int()
		if alternative.Kind == model.Absent {
			seconds, isKnown = aws.DefaultFunctionTimeout, true
		}
		if !isKnown {
			return 0
		}
		longest = max(longest, seconds)
	}
	return longest
}

// IsUnforced reports whether the handler gives the answer although no call fails.
func (a *Answer) IsUnforced() bool {
	return a.Fault == nil || a.Fault.Kind >= eval.Raised && !a.Fault.Follows
}
