// Package eval runs the IR without knowing the program's inputs. It knows no language, which is
// the job of a [Semantics], and nothing of what the program is for, which is the job of the host:
// the code that sets up a [Machine] with a [Library] and an [Observer].
//
// # Values
//
// A [Value] is a known [Scalar], an [Unknown], a [Ref] to an [Object], a function or class, or a
// [OneOf] several of those. A nil Value is something absent, which is never the same as unknown.
// Scalars and unknowns carry their [Origins], so the host can ask where a result came from.
// Code or data is "out of view" if it exists but cannot be read, as that of a library.
//
// # Paths
//
// A [State] is one path through the program: its variables and objects, what it has assumed, and
// the steps that led to it. Running code on a State gives [Results], one for each way in which it
// can end. A test of an unknown value forks the path, and each side remembers its assumption.
//
// Nearly every function here therefore takes a State and returns Results. [Results.Then] runs the
// next step on each path that ended normally, and passes exceptions on. A State is changed in
// place, so a callback must use the one that it is given, and never one from outside:
//
//	m.Attr(st, x, "name", span).Then(func(st *State, v Value) Results {
//		return m.Truth(st, v)
//	})
//
// # Merges
//
// After each statement, paths that end alike and have the same [Marks] are merged into one, so
// forty ifs cost forty steps. Values that differ become OneOfs that share one [Selector], which
// stands for "which of the merged paths was it?". Testing one of them picks an answer for all, so
// values that were set together stay together.
//
// # Approximations
//
// Where the evaluator cannot follow the program, it records an [Approximation]. Loops and
// recursion are widened, so that the turns that are left out only repeat one that was followed.
//
// # Models
//
// A model is a short program that stands in for a library. Its nodes have no spans, so what it
// does is reported where the program called it.
//
// # Where to start reading
//
// stmt.go, expr.go and call.go walk the IR. merge.go and selector.go merge and split paths, and
// knowledge.go holds what a path has assumed. while.go shows how widening ends a loop.
package eval
