package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/ui/explain"
	"github.com/crlint/crlint/internal/ui/report"
)

// hover explains the resources whose declaration or type is under the cursor.
func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (hover *protocol.Hover, err error) {
	path := pathOf(params.TextDocument.URI)
	waitErr := s.withResult(ctx, path, func(result *fileResult) {
		var subjects []*lifecycle.Subject
		var under source.Span
		for _, subject := range result.subjects {
			for _, span := range []source.Span{subject.Resource.Span, subject.Resource.Type.Span} {
				if span.Path() == path && holds(firstLine(span), params.Position) {
					subjects, under = append(subjects, subject), firstLine(span)
					break
				}
			}
		}
		if len(subjects) > 0 {
			hover, err = explanation(subjects, under)
		}
	})
	return hover, cmp.Or(waitErr, err)
}

func holds(span source.Span, position protocol.Position) bool {
	offset := offsetOf(span.File, position)
	return span.Start <= offset && offset <= span.End
}

func explanation(subjects []*lifecycle.Subject, under source.Span) (*protocol.Hover, error) {
	dir := filepath.Dir(under.Path())
	resources, err := explain.Resources(dir, subjects, "")
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := explain.Text(&text, resources, report.Style{Dir: dir}); err != nil {
		return nil, err
	}
	// The text quotes the user's code, which must not be able to close the block.
	fence := "```"
	for strings.Contains(text.String(), fence) {
		fence += "`"
	}
	markdown := fence + "text\n" + strings.TrimSpace(text.String()) + "\n" + fence
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}, Range: new(rangeOf(under))}, nil
}
