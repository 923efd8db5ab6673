package lifecycle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
)

// An ID is the physical id in an answer.
type ID struct {
	Text    string // if Known
	Known   bool
	Echoed  bool // it is the request's own id
	Omitted bool // the response has none, which CloudFormation rejects
	// IsDefault is set if the handler gives none, and a response library fills one in.
	IsDefault bool
	Sources   Sources
}

// IsConstant reports whether the handler's code alone decides the id.
func (id ID) IsConstant() bool { return id.Known && len(id.Sources) == 0 }

// String says where the id comes from, in words that can follow "the id is".
func (id ID) String() string {
	switch {
	case id.Omitted:
		return "left out"
	case id.Echoed:
		return "the request's own id"
	case id.IsConstant():
		return "the constant " + strconv.Quote(id.Text)
	}
	var parts []string
	for _, s := range id.Sources {
		if part := DescribeSource(s); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	switch {
	case len(parts) == 0:
		return "unknown"
	case len(parts) == 1 && id.Sources[0].Kind&(origin.LogStream|origin.RequestID|eval.Unread) != 0:
		return parts[0]
	}
	return "made from " + strings.Join(parts, ", ")
}

// DescribeSource names where a value came from, in words that can follow "made from".
func DescribeSource(s eval.Source) string {
	switch s.Kind {
	case eval.Clock:
		return "the time from " + shortName(s.Name)
	case eval.Random:
		if s.Span.IsValid() {
			return "a random value from " + shortName(s.Name)
		}
	case origin.Property:
		return "the property " + s.Name
	case origin.Parameter:
		return "the parameter " + s.Name
	case origin.Lookup, origin.Creation:
		return "the result of " + s.Name
	case eval.Unread:
		return "a value from code out of view"
	case eval.Failure:
		return "an error's text"
	case eval.Deadline:
		return "the time left"
	case eval.FileContent:
		return "a file"
	default:
	}
	return s.Name
}

// shortName drops the directories of a Go import path.
func shortName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
