package lint

import (
	"fmt"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// guard runs work, and describes the panic that ended it, if one did.
func guard(work func()) (fault string) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Sprintf("internal error: %v; this is a bug in crlint, please report it", cause)
		}
	}()
	work()
	return ""
}

// isolate runs work on all the items. If it panics, it is run on each half, and so on down to
// the items that cause the panic, which are blamed. Work must keep nothing of a run that panics.
func isolate[T any](items []T, work func([]T), blame func(item T, fault string)) {
	if len(items) == 0 {
		return
	}
	switch fault := guard(func() { work(items) }); {
	case fault == "":
	case len(items) == 1:
		blame(items[0], fault)
	default:
		isolate(items[:len(items)/2], work, blame)
		isolate(items[len(items)/2:], work, blame)
	}
}

func (p *Project) fail(path, message string) {
	p.Errors = append(p.Errors, &source.Error{Path: path, Line: 1, Message: message})
}

func (p *Project) failAt(resource *model.Resource, message string) {
	p.Errors = append(p.Errors, source.ErrorAt(resource.Span, resource.ID+": "+message))
}
