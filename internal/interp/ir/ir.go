// Package ir is the language-neutral form of a program. Each language is lowered to it, and
// the evaluator runs nothing else. A lowered module is immutable and may be shared.
//
// A [Module] is a tree of [Stmt] and [Expr] nodes. Names are resolved during lowering, with a
// [Scope]: each use of a variable points at its [Var], which is a slot in a [Frame]. A name that
// nothing declares is a [Builtin].
//
// There are few kinds of node, and a lowering spells other constructs with them: a switch becomes
// Ifs and Jumps, a comprehension an [Each] in a [Block]. What cannot be spelled so becomes a call
// of an [Intrinsic], which the language's library implements. What is not modelled is [Opaque].
//
// A name that starts with % cannot be written in any of the languages. Lowerings and libraries use
// such names for intrinsics, and for variables and fields that the program must not see.
package ir

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// A Module is a file, or a Go package.
type Module struct {
	Name    string // its path, or its import path in Go
	Frame   *Frame
	Body    []Stmt
	Globals map[string]*Var // what importers see by name
	// Functions are the variables that hold a function from the start, and are never assigned to.
	Functions map[*Var]*Func
	// Exports, if set, is evaluated after Body and is what importers see instead of Globals.
	Exports Expr
	// ExportedNames is set for an ES module whose export statements are all in view.
	ExportedNames map[string]bool
	// Dynamic is set when the module can define names that lowering does not see.
	Dynamic bool
	Stars   []*Import // Python's "from x import *"
	Imports []*Import // every import in it, reached or not
}

// A Frame is a set of variables that are created together: those of a module, of a call
// or of one turn of a loop.
type Frame struct {
	Size     int
	Captured bool // a closure uses one of them, so they outlive the frame
}

// A Var is a variable. Uses share the pointer.
type Var struct {
	Name  string
	Frame *Frame
	Slot  int
	// MustBeAssigned is set, in a language that lets other unbound variables pass, if reading this one throws.
	MustBeAssigned bool
}

// NewVar adds a variable to the frame.
func (f *Frame) NewVar(name string) *Var {
	f.Size++
	return &Var{Name: name, Frame: f, Slot: f.Size - 1}
}

// At gives a node its place in the source.
type At struct{ Span source.Span }

// Pos returns the node's place.
func (a At) Pos() source.Span { return a.Span }

// A Func is a function literal. Evaluating it makes a closure.
type Func struct {
	At
	Name    string
	Frame   *Frame
	Self    *Var // JavaScript's this, Go's receiver
	Params  []Param
	Results []*Var // Go's named results, which deferred calls can change
	Body    []Stmt
	// Unassigned are variables that some ways through Body may read before they are assigned.
	Unassigned []*Var
	Async      bool // a call gives a promise
	Defers     bool // Body has a Defer
	Yields     *Var // set in a generator: the list of what it has yielded
}

// A ParamKind says which arguments a parameter takes.
type ParamKind int

// The kinds of parameter.
const (
	Positional ParamKind = iota
	NamedOnly
	RestPositional
	RestNamed
)

// A Param is a parameter of a Func.
type Param struct {
	Var     *Var
	Kind    ParamKind
	Default Expr  // evaluated in the callee's frame
	Type    *Type // Go only
}

// A TypeKind is the shape of a Go type.
type TypeKind int

// The shapes. Pointers are transparent: a *T has T's shape.
const (
	ExternalType TypeKind = iota // declared out of view; only the name is known
	AnyType
	StringType
	NumberType
	BoolType
	ListType
	MapType
	StructType
)

// A Type is as much of a Go type as decoding, assertions and method calls need.
type Type struct {
	Kind    TypeKind
	Name    string // "import/path.Name"; "" if unnamed
	Elem    *Type
	Fields  []Field
	Methods map[string]Expr // each evaluates, in any frame, to a Func with a Self
	// PointerMethods are those of the Methods that need the address of a value.
	PointerMethods []string
	// ByValue marks a struct that was put in an interface without its address, so lacks those.
	ByValue bool
}

// A Field is a field of a struct Type.
type Field struct {
	Name      string
	JSON      string // its key; "" if encoding/json skips it
	OmitEmpty bool
	Quoted    bool // the ",string" option
	Embedded  bool
	Renamed   bool // its tag gives it a key
	Pointer   bool // Type is what it points at
	Type      *Type
}

// TakesName reports whether the function has a parameter that can be passed by this name.
func (f *Func) TakesName(name string) bool {
	return slices.ContainsFunc(f.Params, func(p Param) bool {
		return (p.Kind == Positional || p.Kind == NamedOnly) && p.Var.Name == name
	})
}
