// Package lifecycle evaluates a resource's handler as Create, Update and Delete, and states
// what it found as plain facts for the rules to ask about.
//
// A [Subject] is a resource with one provider. It has a [Lifecycle] for each of the provider's
// handlers, and that has a [Request] for each type of request. A Request holds what happens on any
// path: each [Call] that is made, each [Answer] that CloudFormation can hear, and each [Hang].
//
// A run chooses the runtime, finds and loads the code, and sends each request to a copy of the
// loaded program. Package library writes what happens to a log, which summarize turns into the
// Request. judgeExtent then says whether all of it was followed.
//
// In the first run, any outside call may fail. A handler is run again for narrower questions: what
// Update and Delete do after a Create (sequence.go), and what follows if one call is denied (denial.go).
package lifecycle
