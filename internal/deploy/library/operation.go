package library

import (
	"strings"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/interp/eval"
)

// An Operation is a call of an AWS API, whichever SDK makes it.
type Operation struct {
	Service string // as the SDK names it, in lower case; "" if it is not known
	// Name is that of the operation, waiter or resource action, as the SDK spells it; "" if it is not known.
	Name string
	Form Form
	// Resource is what a boto3 resource action was reached through, such as "Bucket.objects".
	Resource string
	// API is what the SDK sends, such as the operation that a waiter polls. It is nil if that is not known.
	API *api.Operation
	// Misnamed is set if the SDK has no such service, operation, waiter or paginator.
	Misnamed    *api.Misnomer
	Credentials Credentials
	// Inputs are the arguments on the first few paths that make the call.
	Inputs []Input
}

// A Form is the way in which an SDK is asked for an operation.
type Form int

// The forms.
const (
	Direct Form = iota
	Paginator
	Waiter
	ResourceAction
	// Helper is a transfer, a batch writer or a document client, which makes up the operation's input itself.
	Helper
)

// An Input holds the arguments of a call on one path.
type Input struct {
	State *eval.State
	Args  []eval.Value // as the program passes them; named arguments are one object
	// Parameters is the input of the API's operation; nil is none.
	Parameters eval.Value
}

const maxInputs = 8

// Is reports whether this is the operation of that name in the API reference. A nil operation is none.
func (o *Operation) Is(service, name string) bool {
	if o != nil && o.API != nil && o.Form != Waiter {
		return o.API.Service.Name == service && o.API.Name == name
	}
	return o != nil && o.Service == service && strings.EqualFold(strings.ReplaceAll(o.Name, "_", ""), name)
}

// merge adds what another path passes at the same call site.
func (o *Operation) merge(other *Operation) {
	o.Credentials = max(o.Credentials, other.Credentials)
	if o.API != other.API { // one helper of the program's waits for several things
		o.API = nil
	}
	if len(o.Inputs) < maxInputs {
		o.Inputs = append(o.Inputs, other.Inputs...)
	}
}
