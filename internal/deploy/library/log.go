package library

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// A Log holds what a program did, on any path.
type Log struct {
	Calls     []*Call
	Responses []*Response
	// HandOffs are the calls that were given the response URL.
	HandOffs []*Call
	// Escape is where the response URL or a function was first stored out of view.
	Escape source.Span
	// Problems are uses of something that the runtime does not have.
	Problems []source.Label
	// Sleep is a pause that comes before the response if the function has time for it.
	Sleep *Sleep
	// Oversleep is a pause that outlasts the function; the paths that take it are marked Overslept.
	Oversleep *Sleep
	// Contradictions are pairs of responses on one path, of which one says FAILED and the other SUCCESS.
	Contradictions [][2]*Response
	Leaks          []Leak
	// BlockedCall is the last call that the Scenario made fail, or find nothing.
	BlockedCall *Call
	// BlockedBlindly is set if nothing but properties and settings decides whether that call is made.
	BlockedBlindly bool
	// Polls is set if the response comes from a later invocation.
	Polls bool
	// ComparedWithOld holds the origins of what was compared with one of the old properties.
	ComparedWithOld eval.Origins

	edits []edit
}

// A Sleep is a pause of Seconds, taken when the function's timeout is over IfTimeoutOver.
type Sleep struct {
	Seconds, IfTimeoutOver int
	Span                   source.Span
}

// A Channel is the way in which a call leaves the handler.
type Channel int

// The channels. All but Foreign are outside calls.
const (
	AWS Channel = iota
	HTTP
	Subprocess
	Client  // of a database or a cluster
	Foreign // into code that is out of view
)

// A Call is one call site that reaches outside the handler's own code.
type Call struct {
	Name      string     // for messages: "s3.delete_object", "HTTP DELETE"
	Operation *Operation // set if the Channel is AWS
	Channel   Channel
	Effect    Effect
	Span      source.Span
	From      eval.Origins // of its arguments
	// ByID is set if it acts only on what the request's physical id names.
	ByID bool
	// TakesIDApart is set if it is given something that was cut out of that id.
	TakesIDApart bool
	// Settings describes each set of arguments, if the Effect is Configures.
	Settings []string
	// Targets are what it acts on, if the operation is in the table of targets.
	Targets []Target
}

// A Status is the outcome that a response reports.
type Status int

// The statuses.
const (
	UnknownStatus Status = iota
	Success
	Failed
)

// A Response is the first response of a path.
type Response struct {
	Via    string // "cfnresponse.send", "its own PUT"
	Span   source.Span
	Sites  []source.Span // the calls that were under way
	Status Status
	ID     eval.Value // never a OneOf; nil if it is left out
	// HasDefaultID is set if the ID is one that the library filled in.
	HasDefaultID bool
	Data, NoEcho eval.Value
	Body         eval.Value // the whole document, if the handler builds it
	Flaws        []Flaw
	State        *eval.State // the path, as it was then

	isUpToLibrary bool // it is sent by a function that code out of view may or may not call
}

// ResponseOn returns the response of a path that is marked Responded.
func (log *Log) ResponseOn(st *eval.State) *Response { return log.Responses[st.Memo] }

func (log *Log) addCall(call Call) *Call {
	for _, known := range log.Calls {
		if known.Span == call.Span && known.Name == call.Name && known.Effect == call.Effect {
			known.From, known.ByID = known.From.Union(call.From), known.ByID && call.ByID
			if len(call.Settings) > 0 && !slices.Contains(known.Settings, call.Settings[0]) {
				known.Settings = append(known.Settings, call.Settings[0])
			}
			if known.Operation != nil && call.Operation != nil {
				known.Operation.merge(call.Operation)
			}
			return known
		}
	}
	log.Calls = append(log.Calls, &call)
	return &call
}

func (log *Log) addHandOff(call *Call) {
	if !slices.Contains(log.HandOffs, call) {
		log.HandOffs = append(log.HandOffs, call)
	}
}
