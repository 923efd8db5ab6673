// Package eval runs the IR abstractly. It follows every path that unknown values allow, and
// merges paths that agree on their Marks, so forty ifs cost forty steps. A merge loses little:
// values that differ become a OneOf that remembers which path each came from.
//
// The evaluator prefers leaving a path out to inventing one. Where it cannot follow the
// program it marks the path Unsure.
package eval

import (
	"errors"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A Library gives meaning to everything that the program does not define.
type Library interface {
	// Builtin returns the value of an undeclared name, or nil if there is no such name.
	Builtin(st *State, name string) Value
	// Member returns a member of a library value, a Scalar or an Object that lacks the field.
	// It returns nil for the default, and NoSuchMember for one that is known not to exist.
	Member(st *State, owner Value, name string) Value
	// Call performs a call of anything that is not the program's own code.
	Call(c *Call) Results
}

// A Config sets up a Machine.
type Config struct {
	Language ir.Language
	Library  Library
	Importer Importer
	Steps    int // the budget; 0 is a default that suits a handler
	Turns    int // how often a loop over known values runs; 0 is a default that suits a handler
	// Literal, if set, may replace a string literal. It returns nil to keep it.
	Literal func(text string) Value
	// Coerced, if set, hears how each stringified property is used.
	Coerced func(Coercion)
}

// A Machine evaluates one program. It is not safe for concurrent use.
type Machine struct {
	Config
	// Visited holds the first statement of each block that ran. The owner may reset it.
	Visited map[ir.Stmt]struct{}
	// Compared holds the origins of what was compared with one of the old properties.
	Compared Origins

	cells    addr // the last one that was allocated
	symbols  symbol
	sources  []Source
	sourceAt map[Source]int
	derived  map[derivation]*Unknown
	modules  map[*ir.Module]*Module
	stack    []activation
	guards   int // how many try statements with a catch are being run
	nesting  int
	// validating is set in a condition that decides whether to reject the request.
	validating bool
}

const (
	defaultSteps = 1_000_000
	defaultTurns = 12
	maxNesting   = 5000
)

// ErrBudget is returned when a program takes more steps than it is allowed.
var ErrBudget = errors.New("evaluation is over the step limit")

// New returns a machine that has run nothing.
func New(config Config) *Machine {
	if config.Steps == 0 {
		config.Steps = defaultSteps
	}
	if config.Turns == 0 {
		config.Turns = defaultTurns
	}
	return &Machine{
		Config:   config,
		Visited:  map[ir.Stmt]struct{}{},
		sourceAt: map[Source]int{},
		derived:  map[derivation]*Unknown{},
		modules:  map[*ir.Module]*Module{},
	}
}

type overBudget struct{}

// Run calls f, which may use the machine, and reports whether the budget ran out.
func (m *Machine) Run(f func()) (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case overBudget:
			m.stack, m.guards, m.nesting = nil, 0, 0
			err = ErrBudget
		default:
			panic(problem)
		}
	}()
	f()
	return nil
}

// Spend charges work to the budget.
func (m *Machine) Spend(steps int) {
	m.Steps -= steps
	if m.Steps < 0 || m.nesting > maxNesting {
		panic(overBudget{})
	}
}

// Guarded reports whether an exception thrown now would meet a catch clause.
func (m *Machine) Guarded() bool { return m.guards > 0 }
