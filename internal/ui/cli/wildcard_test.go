package cli

import (
	"slices"
	"testing"
)

func TestExpandWildcards(t *testing.T) {
	got := expandWildcards([]string{"--strict", "wildcard*.go", "*.none", "[w]ildcard.go"})
	if want := []string{"--strict", "wildcard.go", "wildcard_test.go", "*.none", "[w]ildcard.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
