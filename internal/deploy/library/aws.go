package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// awsPrefix starts the path of an AWS client in every language, and of all that it makes: "aws:s3".
const awsPrefix = "aws:"

// What stands in a path or a message for a name that is not known.
const (
	unknownService   = "aws"
	unknownOperation = "run"
)

// A client is the payload of an SDK's client.
type client struct {
	api      *api.Service  // nil if it is not known
	misnamed *api.Misnomer // the SDK has no such service
	// helper is the class of a client that wraps the service's own, such as a paginator or an uploader.
	helper string
	// input is what a helper is made with, or the parameters that a client adds to each call.
	input eval.Value
	// progress is an object that a paginator of Go's marks once it has fetched a page.
	progress eval.Ref
	// givesPlainPromises is set for SDK v3, whose calls have no method promise.
	givesPlainPromises bool
	// onlySends is set for a client of SDK v3 such as S3Client, which unlike S3 has no method for each operation.
	onlySends bool
	// givesNilOnError is set for Go's SDK v2. Version 1 gives an empty output.
	givesNilOnError bool
}

func (c client) Contents() eval.Value { return c.input }

func isClient(v eval.Value) bool { return strings.HasPrefix(stdlib.PathOf(v), awsPrefix) }

// newClient returns a client that is made with some settings.
func (l *Library) newClient(c *eval.Call, service string, payload eval.Payload, settings ...eval.Value) *eval.Unknown {
	from := l.Only(l.OriginsOf(c.State, c.Arguments()...), origin.Parameter).Union(l.chosenCredentials(c, settings...)).Union(l.defaultCredentials)
	path := awsPrefix + strings.ToLower(strings.ReplaceAll(service, ".", "-"))
	return l.Unknown(eval.Unknown{Path: path, Traits: eval.Truthy, From: from, Payload: payload})
}

// A method is a call of a method of a client, or of something that a client made.
type method struct {
	*eval.Call
	service string
	owner   string // the service, and what the receiver was reached through: "s3.Bucket.objects"
	name    string
}

func methodOf(c *eval.Call) method {
	path, name := strings.TrimPrefix(c.Callee.Path, awsPrefix), c.Callee.Member
	return method{c, strings.TrimRight(stdlib.RootOf(path), "()[]"), stdlib.WithoutBrackets(strings.TrimSuffix(path, "."+name)), name}
}

// isNested reports whether the receiver is not the client itself.
func (m method) isNested() bool { return m.owner != m.service }

// request starts to describe what the method asks of the SDK.
func (m method) request(form Form) request {
	_, resource, _ := strings.Cut(m.owner, ".")
	return request{Operation: Operation{Service: m.service, Name: m.name, Form: form, Resource: resource}, written: m.owner + "." + m.name, client: m.Self}
}

// callUnlisted describes a method that no table covers.
func (l *Library) callUnlisted(m method) eval.Results {
	switch {
	case m.name == "":
		m.name, m.owner = unknownOperation, m.service
	case m.isNested() && l.platform.language.StringMethods[m.name] != nil:
		return pure(l, m.Call)
	case m.isNested():
		return l.awsCall(m.Call, m.request(ResourceAction))
	}
	return l.awsCall(m.Call, m.request(Direct))
}

// A request is an operation that an SDK is about to perform.
type request struct {
	Operation
	written    string     // the call as the program spells it, such as "s3.wait"
	client     eval.Value // whose credentials it has
	parameters eval.Value
	args       []eval.Value // nil for the call's own
	// hasOwnOptions is set if the call itself may replace the client's credentials.
	hasOwnOptions bool
}

// describeCall turns a request into a call, and returns the values that the call is made from.
func (l *Library) describeCall(c *eval.Call, r request) (Call, []eval.Value) {
	operation, args := r.Operation, r.args
	if operation.Service == unknownService {
		operation.Service = ""
	}
	if operation.Name == unknownOperation {
		operation.Name = ""
		l.Omit(c.Span, "the name of the operation that is called is not computed")
	}
	if args == nil && c.Named != nil {
		args = []eval.Value{l.New(c.State, eval.Object{Fields: c.Named, Items: c.Args, Extra: c.More})}
	} else if args == nil {
		args = c.Arguments()
	}
	if l.editsInputs {
		l.omitMissingParameter(c, operation.API, r.parameters)
		r.parameters = l.Data(eval.Origins{})
	}
	operation.Credentials, operation.Inputs = l.credentialsOf(c.State, r.client), []Input{{c.State.Fork(), args, r.parameters}}
	if r.hasOwnOptions {
		operation.Credentials = OtherCredentials
	}
	call := Call{Name: r.written, Operation: &operation, Channel: AWS, Effect: EffectOf(stdlib.LastOf(r.written))}
	if operation.API != nil {
		call.Effect = effectOfOperation(operation.API, call.Effect)
	}
	return call, append(slices.Clip(args), c.Self)
}

// awsCall performs a request, and hands the outcome back as the language does.
func (l *Library) awsCall(c *eval.Call, r request) eval.Results {
	call, args := l.describeCall(c, r)
	return l.Deliver(c, func(c *eval.Call) eval.Results { return l.outsideCall(c, call, args) })
}

// impliedCall performs a request that the SDK makes on the way to another, or may have made already.
// It is taken to succeed, unless it is the one that is denied.
func (l *Library) impliedCall(c *eval.Call, r request) eval.Results {
	call, args := l.describeCall(c, r)
	call.Span, call.From = c.Span, l.OriginsOf(c.State, args...)
	denied := l.deny(c.State, l.Log.addCall(call))
	return append(c.Return(nil), denied...)
}

// partialInput returns an input of which only some fields are known; those that are nil are left out.
func (l *Library) partialInput(st *eval.State, fields ...eval.Field) eval.Value {
	fields = slices.DeleteFunc(fields, func(field eval.Field) bool { return field.Value == nil })
	return l.New(st, eval.Object{Fields: fields, Extra: l.Data(eval.Origins{})})
}

// mergedInput returns an object with the fields of all the values that are not nil.
func (l *Library) mergedInput(st *eval.State, values ...eval.Value) eval.Value {
	all := l.NewDict(st)
	for _, v := range values {
		l.Extend(st, all, v)
	}
	return all
}

// omitMissingParameter records a gap if a call lacks a required parameter, which a hook may or may not add.
func (l *Library) omitMissingParameter(c *eval.Call, operation *api.Operation, parameters eval.Value) {
	given := c.State.Object(parameters)
	if operation == nil || given == nil || given.Extra != nil {
		return
	}
	for _, member := range operation.Input.Members() {
		if member.Required && given.Get(member.Name) == nil {
			l.Omit(c.Span, "it is not known whether a hook adds the required "+member.Name)
		}
	}
}
