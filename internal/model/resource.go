// Package model describes custom resources, whatever they were read from. Templates, cloud
// assemblies and CDK Go source all produce it, and the rules see nothing else of them.
package model

import "github.com/crlint/crlint/internal/source"

// An Inventory is what was found in some inputs.
type Inventory struct {
	Resources []*Resource
	// StandIns stand for the unseen users of functions that templates offer to other stacks.
	StandIns []*Resource
	// Unused are providers in Go source that no resource in view uses; their tokens may be exported.
	Unused  []*Provider
	Files   []*source.File  // the templates and files of CDK source that were read
	Errors  []*source.Error // inputs that could not be read
	Notices []*source.Error // worth saying, but no failure: an outdated assembly
	// Inferences are notices that say what was guessed. They are the same on every run, so one that passes only counts them.
	Inferences []*source.Error
	Unread     []UnreadInput // listed as unanalysed, so a strict run fails on them
}

// An UnreadInput is an input that may hold custom resources, and was passed over.
type UnreadInput struct {
	Path   string // absolute
	Line   int    // 0 stands for the whole file
	Reason string // "this CDK app is in Java, and has no cloud assembly"
	Remedy string // "run cdk synth, then crlint again"
}

// Add appends another inventory.
func (inv *Inventory) Add(other Inventory) {
	inv.Resources = append(inv.Resources, other.Resources...)
	inv.StandIns = append(inv.StandIns, other.StandIns...)
	inv.Unused = append(inv.Unused, other.Unused...)
	inv.Files = append(inv.Files, other.Files...)
	inv.Errors = append(inv.Errors, other.Errors...)
	inv.Notices = append(inv.Notices, other.Notices...)
	inv.Inferences = append(inv.Inferences, other.Inferences...)
	inv.Unread = append(inv.Unread, other.Unread...)
}

// A Notation is the form in which the user declares resources; help is written in it.
type Notation int

// The notations.
const (
	Template Notation = iota // YAML or JSON
	Assembly                 // synthesized by a CDK app in any language
	GoSource
	NodeSource // TypeScript or JavaScript
	PythonSource
)

// IsSource reports whether the resources were read from the source of a CDK app.
func (n Notation) IsSource() bool { return n >= GoSource }

// A Stack is one template, or one CDK stack.
type Stack struct {
	Name       string
	Span       source.Span // where the user declares it
	Notation   Notation
	CDKVersion string // such as "2.173.4"; "" if there is no CDK or its version is unknown
	// Jobs returns the builds and tasks that a handler could start. It may be nil.
	Jobs func() []Job
}

// A Resource is a custom resource that can be deployed.
type Resource struct {
	ID   string      // the logical id; in CDK source, the construct id
	Path string      // the construct path without a leading slash, if there is one
	Span source.Span // the declaration, in a committed file where one is known
	// Related holds other places that declare it: the synthesized template, a helper's callers.
	Related []source.Label
	// Aliases are the construct paths that assemblies have for it, by which a baseline may know it.
	Aliases []string
	Stack   *Stack
	Library bool // made by the CDK or a construct library, so not the user's to change
	// StandIn is set when only the provider is in view. ID and Span are then its function's, and
	// the type and all properties are Unknown.
	StandIn bool

	Type       Value
	Token      Value // ServiceToken
	Timeout    Value // ServiceTimeout
	Properties Value // all the others: a Map, a Choice of Maps, or Unknown
	// TimeoutOmittedAt is the caller that left the timeout out, when a Go helper forwards one.
	TimeoutOmittedAt source.Span
	// TokenIsName is set when some branch of the token is a function's name and not its ARN.
	TokenIsName bool
	// TokenIsOther says what some branch of the token stands for, if that is neither a function nor a topic.
	TokenIsOther string

	Providers []*Provider // one for each branch of the token; at least one
	SDKCalls  *SDKCalls   // set for an AwsCustomResource
	Reads     []Read      // the attributes that the stack reads

	// What else in the stack bears on the calls of its handler.
	EncryptedSecrets  []EncryptedSecret
	InvokePermissions []InvokePermission

	RetainedOnReplace bool // UpdateReplacePolicy: Retain
	RetainedOnDelete  bool // DeletionPolicy: Retain

	Suppressions []*Suppression // from Metadata and acknowledge, shared by all that they cover
	// SetTimeout returns the edits that add a ServiceTimeout. It is nil where none is safe to write.
	SetTimeout func(seconds int) []source.Edit
}

// A Read is a GetAtt, or a Sub variable, on a custom resource.
type Read struct {
	Attribute string
	Span      source.Span
	// IsOffered is set if a construct library makes the token, and leaves it to its callers to use.
	IsOffered bool
}

// SDKCalls are the calls of an AwsCustomResource as deployed.
type SDKCalls struct {
	// Nil is no call. Create is the onUpdate call where there is no onCreate. A call that may or
	// may not be given is not nil, and has an unknown Service and Action.
	Create, Update, Delete *SDKCall
	// InstallsLatest is installLatestAwsSdk, after the feature flag and the default are applied.
	InstallsLatest Value
}

// An SDKCall is one API call of an AwsCustomResource.
type SDKCall struct {
	Service, Action string // "" if unknown
	Parameters      Value
	ID              Value  // PhysicalResourceId.of
	IDFromResponse  string // PhysicalResourceId.fromResponse
	UsesID          bool   // a parameter is a PhysicalResourceIdReference
	OutputPaths     Value  // outputPaths, a List of prefixes; Absent keeps the whole response
	AssumesRole     bool   // it has, or may have, an assumedRoleArn
	IgnoredErrors   Value  // ignoreErrorCodesMatching
	Span            source.Span
}

// A Suppression is a request to keep one rule quiet.
type Suppression struct {
	Rule, Reason string
	Span         source.Span
}
