package eval

import "slices"

// IsLoose reports whether a value has been through so many merges that Split may pair one of its
// alternatives with other values as no run does. A merged path keeps only the assumptions that
// all of its paths share, and past maxWeight a value forgets its paths altogether.
func IsLoose(v Value) bool {
	const exactWeight = 3
	choice, ok := v.(*OneOf)
	return ok && (choice.weight > exactWeight || choice.Selector.isLoose || slices.ContainsFunc(choice.Alternatives, IsLoose))
}
