package source

import "strconv"

// PlaceholderPrefix starts every Placeholder.
const PlaceholderPrefix = "__crlint_"

// Placeholder returns what stands in code for a part that is filled in later.
// It is an identifier, so the code parses whether it is inside a string or not.
func Placeholder(index int) string { return PlaceholderPrefix + strconv.Itoa(index) + "_" }
