// Package differential holds the tests that compare the evaluator with Python, Node and Go.
//
// A program defines a function result (in Go, Result) that takes nothing, and returns JSON data or
// throws. What it really gives must be among the evaluated results. An unknown value covers any
// result, so the tests also count the values that are evaluated exactly, and hold a floor on that.
// The library "outside" is out of the evaluator's view: outside.number(3) is 3, but evaluates to
// an unknown. Its source is in testdata/real.
//
// Each language has three files in testdata:
//
//	LANGUAGE.txtar    hand-picked programs, after the floor
//	LANGUAGE.seeded   the real results of the generated programs
//	LANGUAGE.failing  the programs that are known to fail; one that passes must be taken off
//
// A hand-picked program ends with a comment "=> RESULT". If it has a comment "may give up: WHY",
// the evaluator also passes by recording that it lost track.
//
// The real results are recorded, so go test needs neither Python nor Node. The test tagged
// integration checks the records, and writes them for a new program:
//
//	go test -tags integration ./internal/interp/differential -run TestRecords/python -update
package differential
