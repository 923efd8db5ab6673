// Package eval runs the IR without knowing the program's inputs. It knows no language, which is
// the job of a [Semantics], and nothing of what the program is for, which is the job of the host:
// the code that sets up a [Machine] with a [Library] and an [Observer].
//
// # Values
//
// A [Value] is a known [Scalar], an [Unknown], a [Ref] to an [Object], a function or class, or a
// [OneOf] several of those. A nil Value is something absent, which is never the same as unknown.
// Scalars and unknowns carry their [Origins], so the host can ask where a result came from.
//
// # Paths
//
// A [State] is one path through the program: its variables and objects, what it has assumed, and
// the steps that led to it. Running code on a State gives [Results], one for each way in which it
// can end. A test of an unknown value forks the path, and each side remembers its assumption.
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
package eval
