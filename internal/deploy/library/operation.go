package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
)

// An Operation is a call of an AWS API, whichever SDK makes it.
type Operation struct {
	Service string // as the SDK names it, in lower case; "" if it is not known
	// Name is that of the operation, waiter or resource action, as the SDK spells it; "" if it is not known.
	Name string
	Form Form
	// Resource is what a boto3 resource action was reached through, such as "Bucket.objects".
	Resource    string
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
)

// Credentials say as whom a call is made.
type Credentials int

// The kinds of credentials.
const (
	FunctionRole Credentials = iota
	OtherCredentials
	UntracedCredentials // the client came from code that is out of view
)

// An Input holds the arguments of a call on one path. Named arguments are one object.
type Input struct {
	State *eval.State
	Args  []eval.Value
}

const maxInputs = 8

// Is reports whether this is the operation of that name in the API reference. A nil operation is none.
func (o *Operation) Is(service, name string) bool {
	return o != nil && o.Service == service && strings.EqualFold(strings.ReplaceAll(o.Name, "_", ""), name)
}

// merge adds what another path passes at the same call site.
func (o *Operation) merge(other *Operation) {
	o.Credentials = max(o.Credentials, other.Credentials)
	if len(o.Inputs) < maxInputs {
		o.Inputs = append(o.Inputs, other.Inputs...)
	}
}

func credentialsOf(client eval.Origins) Credentials {
	switch {
	case client.Has(origin.Credentials):
		return OtherCredentials
	case client.Has(eval.Unread):
		return UntracedCredentials
	}
	return FunctionRole
}

// credentialOptions are the options by which the SDKs are given credentials.
var credentialOptions = []string{"aws_access_key_id", "profile_name", "botocore_session", "credentials", "accessKeyId", "Credentials"}

// chosenCredentials returns an origin for the credentials that a client or session is made with, unless they are the role's.
func (l *Library) chosenCredentials(c *eval.Call) eval.Origins {
	isChosen := c.Arg(-1, credentialOptions...) != nil || l.Inputs(c).Has(origin.Credentials)
	for _, arg := range c.Args {
		isChosen = isChosen || slices.ContainsFunc(credentialOptions, func(name string) bool { return !eval.IsNothing(c.State.Field(arg, name)) })
	}
	if !isChosen {
		return eval.Origins{}
	}
	return l.Origin(eval.Source{Kind: origin.Credentials, Name: "other credentials"})
}
