package model

import (
	"strconv"

	"github.com/crlint/crlint/internal/source"
)

// A Role is a function's execution role, as it concerns one resource: the resource's condition
// decides which statements are there, and its dependencies when they are.
//
// A nil Role is open: nothing is known of what it allows.
type Role struct {
	Name string
	Span source.Span
	// Open says why the role may allow more than its Policies do: "it is imported". It is "" if
	// the role is wholly in view.
	Open     string
	Policies []Policy
	// RefusesLambda is the trust policy, if that is wholly in view and does not let Lambda assume the role.
	RefusesLambda source.Span
	// Generated is set where SAM or the CDK makes the role, so that statements are added through the function.
	Generated bool
}

// IsOpen reports whether the role may allow what none of its Policies does.
func (r *Role) IsOpen() bool { return r == nil || r.Open != "" }

// An Order says when CloudFormation makes something, relative to a custom resource.
// It removes them in the reverse order.
type Order int

// The orders.
const (
	Before    Order = iota // the resource depends on it, however indirectly
	Unordered              // neither depends on the other
	After                  // it depends on the resource
)

// A Policy is a document that applies to a role: inline, separate or managed, or the part of a
// bucket's, key's or other resource's own policy that names the role.
type Policy struct {
	Name       string
	Span       source.Span
	Order      Order
	Statements []Statement
}

// A Statement allows or denies actions. Its conditions are not kept.
type Statement struct {
	Deny         bool
	Actions      []string // with IAM's wildcards, and ${name} for each gap
	NotAction    bool     // it is about every action but those
	Resources    []ARN
	NotResource  bool // it is about every resource but those
	HasCondition bool
	// When is the side of a template's condition on which the statement is deployed; nil is always.
	When *Branch
	Span source.Span
}

// An ARN is the resource of a statement, or the target of a call.
type ARN struct {
	Text string // with IAM's wildcards, and ${name} for each gap
	// Names lists the gaps that are known to hold one plain name, with no slash, colon or
	// wildcard. Any other gap may hold anything.
	Names []string
}

// A Branch is one side of a template's condition.
type Branch struct {
	Condition string
	Holds     bool
	// Parameters are those that decide the condition.
	Parameters []string
}

// String returns a clause such as "IsProduction is true".
func (b *Branch) String() string { return b.Condition + " is " + strconv.FormatBool(b.Holds) }

// An EncryptedSecret is a secret of the stack that a customer's key encrypts.
type EncryptedSecret struct {
	Names []string // each text that stands for it in a call: "${Secret}", or the name that it is given
	Key   string   // the key's logical id or construct id
	Span  source.Span
}

// An InvokePermission is a Lambda::Permission that lets a service invoke a function.
type InvokePermission struct {
	Name      string
	Span      source.Span
	Principal string // "s3.amazonaws.com"
	// Function holds each text that stands for the function in a call: "${Thumbnailer.Arn}".
	Function []string
	// Source is the text of SourceArn, or "" if any source may invoke the function.
	Source string
	Order  Order
}
