package ir

import "github.com/crlint/crlint/internal/source"

// An Expr is an expression.
type Expr interface {
	Pos() source.Span
	expr()
}

// Literals.
type (
	// A String is a string literal.
	String struct {
		At
		Value string
	}
	// A Number is a numeric literal.
	Number struct {
		At
		Value float64
	}
	// A Bool is true or false.
	Bool struct {
		At
		Value bool
	}
	// Null is None, null or nil.
	Null struct{ At }
	// Undefined is JavaScript's undefined, and in Go the zero value of a type that is out of view.
	Undefined struct{ At }
	// Opaque is a value that is not modelled. It derives from Parts, which are evaluated.
	Opaque struct {
		At
		Parts []Expr
		// Unfollowed is set for a construct whose control flow is not modelled, to a clause that says so.
		Unfollowed string
	}
	// A Concat joins the text of its parts.
	Concat struct {
		At
		Parts []Expr
	}
	// A List is a list, tuple, set, array or slice, or Go's multiple values.
	List struct {
		At
		Items []Arg
	}
	// A Record is a dict, object, map or struct.
	Record struct {
		At
		Entries []Entry
		Type    *Type // Go only
	}
	// A Class is a class definition.
	Class struct {
		At
		Name    string
		Bases   []Expr
		Members []Entry
		Fields  []string // annotated names, in order, for dataclasses
		Statics []string // the Members that instances do not have
	}
)

// An Entry is one member of a Record or Class. Without a Key, the Value is spread.
type Entry struct {
	Key, Value Expr
	// Getter and Setter make the Value a function that runs when the member is read, or assigned to.
	Getter, Setter bool
}

// An Arg is an argument of a Call or an item of a List.
type Arg struct {
	Name        string // "" for a positional argument
	Value       Expr
	Spread      bool // as in f(*xs) and f(...xs)
	SpreadNamed bool // as in f(**options)
}

// Names and members.
type (
	// A Name reads a variable, or is assigned to.
	Name struct {
		At
		Var *Var
	}
	// A Builtin is a name that the program does not declare, looked up in the library.
	Builtin struct {
		At
		Name string
	}
	// An Import evaluates to a module.
	Import struct {
		At
		Path  string
		Form  ImportForm
		Names []string // the exports that an ES import asks for
		// IsForTypes is set if TypeScript drops it, as no name that it binds is used as a value.
		IsForTypes bool
	}
	// An Attr is x.name.
	Attr struct {
		At
		X    Expr
		Name string
	}
	// An Index is x[key].
	Index struct {
		At
		X, Key Expr
	}
	// Super looks up members in the bases of Class, on behalf of Self.
	Super struct {
		At
		Class, Self Expr
	}
)

// An ImportForm is the way in which a module is asked for.
type ImportForm uint8

// The forms.
const (
	Declared ImportForm = iota // by the language's import
	Required                   // by a call of require
	Bundled                    // it is a library that a bundler has put in the same file
	Itself                     // it is the module that the code is in
)

// An Op is an operator.
type Op int

// The operators. Negations are lowered to Not.
const (
	Add Op = iota + 1
	Subtract
	Multiply
	Divide
	Modulo
	Equal
	LooseEqual
	Less
	LessOrEqual
	In
	InstanceOf
	And
	Or
	Coalesce

	Not
	IsNull // null or undefined
	AddressOf
	Dereference
	Copy // of a Go struct
	Await
)

// Operations.
type (
	// A Unary applies an operator to X.
	Unary struct {
		At
		Op Op
		X  Expr
	}
	// A Binary applies an operator to X and Y. And, Or and Coalesce short-circuit.
	Binary struct {
		At
		Op   Op
		X, Y Expr
		// Negated is set where x > y is lowered as !(x <= y). In JavaScript both tests are false if a side is undefined.
		Negated bool
	}
	// A Cond is a conditional expression.
	Cond struct {
		At
		Test, Then, Else Expr
	}
	// A Call calls a function, or with New constructs an object.
	Call struct {
		At
		Func Expr
		Args []Arg
		New  bool
		// Results and Fails say what Go expects of a function that is out of view:
		// how many values, and whether the last is an error.
		Results int
		Fails   bool
	}
	// An Assert is a Go type assertion. With Checked it gives the value and a bool.
	Assert struct {
		At
		X       Expr
		Type    *Type
		Checked bool
	}
	// An Assign stores Value in a Name, Attr, Index or Dereference, and evaluates to it.
	Assign struct {
		At
		Target, Value Expr
	}
	// A Block runs statements that do not return, break or continue, then evaluates Result.
	Block struct {
		At
		Body   []Stmt
		Result Expr
	}
	// Recover is Go's recover().
	Recover struct{ At }
)

func (*String) expr()    {}
func (*Number) expr()    {}
func (*Bool) expr()      {}
func (*Null) expr()      {}
func (*Undefined) expr() {}
func (*Opaque) expr()    {}
func (*Concat) expr()    {}
func (*List) expr()      {}
func (*Record) expr()    {}
func (*Class) expr()     {}
func (*Func) expr()      {}
func (*Name) expr()      {}
func (*Builtin) expr()   {}
func (*Import) expr()    {}
func (*Attr) expr()      {}
func (*Index) expr()     {}
func (*Super) expr()     {}
func (*Unary) expr()     {}
func (*Binary) expr()    {}
func (*Cond) expr()      {}
func (*Call) expr()      {}
func (*Assert) expr()    {}
func (*Assign) expr()    {}
func (*Block) expr()     {}
func (*Recover) expr()   {}
