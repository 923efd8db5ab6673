package ir

// A Scope resolves names while a lowering walks its source.
type Scope struct {
	Parent *Scope
	Frame  *Frame
	Vars   map[string]*Var

	function *Frame // of the enclosing function or module
}

// NewScope returns the scope of a module.
func NewScope() *Scope { return (*Scope)(nil).Function() }

// Function returns the scope of a function that is declared in s.
func (s *Scope) Function() *Scope {
	frame := &Frame{}
	return &Scope{Parent: s, Frame: frame, function: frame}
}

// Block returns a nested scope that shares the frame.
func (s *Scope) Block() *Scope { return &Scope{Parent: s, Frame: s.Frame, function: s.function} }

// Loop returns a nested scope whose variables are made anew for each turn.
func (s *Scope) Loop() *Scope { return &Scope{Parent: s, Frame: &Frame{}, function: s.function} }

// Declare returns the variable of that name in this scope, adding it if need be.
func (s *Scope) Declare(name string) *Var {
	if v, ok := s.Vars[name]; ok {
		return v
	}
	v := s.Frame.NewVar(name)
	s.Alias(name, v)
	return v
}

// Alias makes a name in this scope refer to an existing variable.
func (s *Scope) Alias(name string, v *Var) {
	if s.Vars == nil {
		s.Vars = map[string]*Var{}
	}
	s.Vars[name] = v
}

// Temp returns a variable that has no name in the source.
func (s *Scope) Temp() *Var { return s.Frame.NewVar("") }

// Lookup returns the variable that a name refers to, or nil, and notes its capture.
func (s *Scope) Lookup(name string) *Var {
	for outer := s; outer != nil; outer = outer.Parent {
		if v, ok := outer.Vars[name]; ok {
			if outer.function != s.function {
				v.Frame.Captured = true
			}
			return v
		}
	}
	return nil
}

// Use returns an expression that reads v.
func (a At) Use(v *Var) *Name { return &Name{a, v} }

// Set returns a statement that stores value in v.
func (a At) Set(v *Var, value Expr) Stmt { return a.Store(a.Use(v), value) }

// Store returns a statement that stores value in target.
func (a At) Store(target, value Expr) Stmt { return &Do{&Assign{a, target, value}} }

// Text returns a string literal.
func (a At) Text(value string) *String { return &String{a, value} }

// Item returns x[index].
func (a At) Item(x Expr, index int) *Index { return &Index{a, x, &Number{a, float64(index)}} }

// Not returns the negation of x.
func (a At) Not(x Expr) Expr { return &Unary{a, Not, x} }

// Call returns a call with positional arguments.
func (a At) Call(function Expr, args ...Expr) *Call {
	return &Call{At: a, Func: function, Args: positional(args)}
}

// List returns a list of the items.
func (a At) List(items ...Expr) *List { return &List{a, positional(items)} }

func positional(values []Expr) []Arg {
	args := make([]Arg, len(values))
	for i, value := range values {
		args[i].Value = value
	}
	return args
}

// An Intrinsic is an operation that a lowering calls and the library implements. Each language has more of its own.
type Intrinsic string

// The intrinsics. Their names cannot be written in any of the languages.
const (
	Append     Intrinsic = "%append"     // (list, item): adds in place
	Slice      Intrinsic = "%slice"      // (x, low, high); a missing bound is Null
	Remove     Intrinsic = "%remove"     // (x, key)
	Has        Intrinsic = "%has"        // (x, key): x[key] and whether it is set
	Default    Intrinsic = "%default"    // (module): its default export
	Bind       Intrinsic = "%bind"       // (function, self)
	NoCase     Intrinsic = "%nocase"     // (subject): a switch on types has no case for it, and no default
	Unfollowed Intrinsic = "%unfollowed" // (reason): the path is not followed exactly from here on
)

// Intrinsic returns a call of an intrinsic.
func (a At) Intrinsic(name Intrinsic, args ...Expr) *Call {
	return a.Call(&Builtin{a, string(name)}, args...)
}
