// Package outside is a library that the evaluator cannot see.
package outside

func Flag(b bool) bool               { return b }
func Number(n int) int               { return n }
func Text(s string) string           { return s }
func Items(items ...string) []string { return items }
func Call(f func())                  { f() }
