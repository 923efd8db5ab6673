package eval

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Semantics is all that languages do differently and that lowering cannot spell out in the IR.
// A language has to answer every question; the evaluator has no default.
type Semantics interface {
	ScalarSemantics
	CollectionSemantics
	ObjectSemantics
	CallSemantics
	// Raises returns the classes of the exception that a mistake causes, or nil if the program goes on.
	Raises(Mistake) []string
}

// ScalarSemantics covers strings, numbers, booleans and null.
type ScalarSemantics interface {
	// Show returns the text that the language makes of a scalar.
	Show(*Scalar) string
	// Nothing is what a function returns if it returns nothing.
	Nothing() *Scalar
	// HasZeroValues reports whether Undefined stands for the zero of any type, such as 0 or "".
	HasZeroValues() bool
	// EqualAcrossKinds compares two scalars of different kinds. Loose is set for ir.LooseEqual.
	EqualAcrossKinds(a, b *Scalar, loose bool) bool
	// OrdersTextWithNumbers reports whether a test such as "1" < 2 can work.
	OrdersTextWithNumbers() bool
	// Operate applies an arithmetic operator. It returns nil where numbers and strings behave as usual.
	Operate(at Site, op ir.Op, x, y Value) Results
}

// CollectionSemantics covers lists and dicts.
type CollectionSemantics interface {
	// EmptyIsFalse reports whether a collection without members fails a test of truth.
	EmptyIsFalse() bool
	// ComparesContents reports whether two collections are equal if their members are.
	ComparesContents() bool
	// Item reads x[key]. Neither is a OneOf.
	Item(at Site, x, key Value) Results
	// FieldsAreKeys reports whether "key in instance" asks about the instance's fields.
	FieldsAreKeys() bool
	// LoopsOverFields reports whether a loop over an instance visits its fields.
	LoopsOverFields() bool
	// DictLoopValue returns what a loop over a dict puts in its variable for one member.
	DictLoopValue(at Site, member Member) Value
}

// ObjectSemantics covers classes and their instances.
type ObjectSemantics interface {
	// Member reads a field or method of an object.
	Member(at Site, owner Ref, name string) Results
	// ClassMember reads a member of a class itself.
	ClassMember(at Site, class *Class, name string) Results
	// Instantiate makes an instance.
	Instantiate(class *Class, c *Call) Results
	// Bind returns a method that knows its object.
	Bind(function, self Value) Value
	// BindsOnRead reports whether a method keeps its object when it is read and called later.
	BindsOnRead() bool
	// BuiltinClasses names the language's own classes that a string, list or other plain value belongs to.
	BuiltinClasses(st *State, v Value) []string
	// ErrorRoots names the classes that every library's errors derive from.
	ErrorRoots() []string
	// IsPlainBase reports whether a library class adds nothing that matters to its subclasses.
	IsPlainBase(name string) bool
}

// CallSemantics covers calls.
type CallSemantics interface {
	// CheckArguments returns why the language refuses a call, or "".
	CheckArguments(function *ir.Func, c *Call) string
	// CallObject calls an object as if it were a function.
	CallObject(object Ref, c *Call) Results
	// HasPromises reports whether a call can give a promise.
	HasPromises() bool
	// HasPointers reports whether a variable can be reached through a pointer, also after its function has returned.
	HasPointers() bool
}

// TypedSemantics is what a language adds to Semantics if it lowers to ir.Assert and ir.Defer.
type TypedSemantics interface {
	// HasType decides a type assertion.
	HasType(at Site, v Value, t *ir.Type) Verdict
	// OnlyTidies reports whether a deferred library call can be left out, as closing a file can.
	OnlyTidies(callee *Unknown, c *Call) bool
}

// A Mistake is something that one language raises an exception for and another lets pass.
type Mistake uint8

// The mistakes.
const (
	CallOfNothing   Mistake = iota // calling null
	MemberOfNothing                // reading a member of null
	MissingKey                     // reading a key that a dict lacks
	MissingItem                    // reading past the end of a list
	MissingMember                  // reading a member that an object or module lacks
	UnboundVariable                // reading a variable before it is assigned
	UndeclaredName                 // reading a name that nothing declares
	MissingModule                  // importing what is not installed
	WrongArguments                 // a call that CheckArguments refuses
)

// tolerates reports whether the language lets a mistake pass.
func (m *Machine) tolerates(mistake Mistake) bool { return m.Semantics.Raises(mistake) == nil }

// A Site is one place in the code, on one path. Its methods are the steps that Semantics builds on.
type Site struct {
	*Machine
	State *State
	Span  source.Span
	// Called is set if the member that is being read is about to be called.
	Called  bool
	reading reading
}

// On returns the same place on another path.
func (at Site) On(st *State) Site {
	at.State = st
	return at
}

// Gives returns the one normal result.
func (at Site) Gives(v Value) Results { return at.State.Gives(v) }

// crash throws what the language raises for a mistake.
func (at Site) crash(mistake Mistake, kind FaultKind, what string) Results {
	return at.State.Crash(kind, at.spanOrCallSite(at.Span), what, at.Semantics.Raises(mistake)...)
}

// At returns a place on a path.
func (m *Machine) At(st *State, span source.Span) Site {
	return Site{Machine: m, State: st, Span: span}
}
