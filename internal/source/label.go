package source

// A Label is a place with a few words about it.
type Label struct {
	Span    Span
	Message string
}

// An Edit replaces what a span covers. An empty span inserts.
type Edit struct {
	Span Span
	Text string
}

// An Error says why an input could not be read.
type Error struct {
	Path    string
	Line    int // from 1
	Message string
}

// ErrorAt returns an Error on the first line of a span.
func ErrorAt(span Span, message string) *Error {
	return &Error{span.Path(), span.Position().Line, message}
}

func (e *Error) Error() string { return e.Message }
