package ir

import "github.com/crlint/crlint/internal/source"

// A Stmt is a statement.
type Stmt interface {
	Pos() source.Span
	stmt()
}

// A Label identifies a statement that a Jump can leave or continue.
type Label struct{ Name string }

// Statements.
type (
	// Do evaluates an expression for its effects.
	Do struct{ X Expr }
	// An If runs one of two branches.
	If struct {
		At
		Test       Expr
		Then, Else []Stmt
	}
	// A While repeats Body and Post as long as Test holds. Else runs if Test ends the loop.
	While struct {
		At
		Label            *Label
		Test             Expr // nil is true
		Body, Post, Else []Stmt
	}
	// An Each runs Body for each member of X. Else runs if no Jump ends the loop.
	Each struct {
		At
		Label *Label
		Frame *Frame // made anew for each turn; may be nil
		// Key takes the index or key and Value the item, or for a dict what the language yields.
		// Either may be nil.
		Key, Value *Var
		X          Expr
		Body, Else []Stmt
	}
	// A With calls Manager with a function that runs Body, whose argument is put in Value.
	With struct {
		At
		Manager Expr
		Value   *Var
		Body    []Stmt
	}
	// A Labelled runs Body, which a Jump can leave.
	Labelled struct {
		At
		Label *Label
		Body  []Stmt
	}
	// A Jump is break or continue.
	Jump struct {
		At
		Label    *Label
		Continue bool
	}
	// A Return ends the function. X may be nil.
	Return struct {
		At
		X Expr
	}
	// A Throw raises X.
	Throw struct {
		At
		X Expr
	}
	// A Try runs Body, then Else or the first Catch that matches, then Finally.
	Try struct {
		At
		Body          []Stmt
		Catches       []Catch
		Else, Finally []Stmt
	}
	// A Defer makes a call when the function ends.
	Defer struct {
		At
		Call *Call
	}
	// An Unbind deletes a variable.
	Unbind struct {
		At
		Var *Var
	}
)

// A Catch handles the exceptions of a class or a List of classes; without Class, all of them.
type Catch struct {
	At
	Class Expr
	Var   *Var
	Body  []Stmt
}

// Pos returns the place of the expression.
func (d *Do) Pos() source.Span { return d.X.Pos() }

func (*Do) stmt()       {}
func (*If) stmt()       {}
func (*While) stmt()    {}
func (*Each) stmt()     {}
func (*With) stmt()     {}
func (*Labelled) stmt() {}
func (*Jump) stmt()     {}
func (*Return) stmt()   {}
func (*Throw) stmt()    {}
func (*Try) stmt()      {}
func (*Defer) stmt()    {}
func (*Unbind) stmt()   {}
