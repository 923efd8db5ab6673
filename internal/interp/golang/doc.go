// Package golang is Go for the evaluator: a loader, a lowering to the IR, the language's semantics
// and its standard library.
//
// It needs no go command and no downloaded module. The user's own packages are read from source,
// and all others are known by name, through stubs. So the type checker's results are only hints,
// and the zero value of a type that is out of view is eval.Undefined.
//
// A struct is an eval.Instance, and is its own address: the lowering copies it wherever Go would.
// Several results are one eval.List. An error is an eval.Exception that is returned, and a panic
// one that is thrown. A goroutine is one of the evaluator's threads.
//
// The methods of lowerer are the lowering. The functions that take an *eval.Call are the library,
// whose tables stdlib.go joins.
package golang
