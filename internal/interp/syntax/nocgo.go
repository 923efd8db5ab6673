//go:build !cgo

package syntax

import "github.com/crlint/crlint/internal/source"

// Parse returns ErrNoParser.
func Parse(Grammar, *source.Text) (*Tree, error) { return nil, ErrNoParser }
