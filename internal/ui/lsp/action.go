package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint/fix"
	"github.com/crlint/crlint/internal/source"
)

// codeActions offers, for each finding on the selected lines, its fix and then its suppression.
func (s *server) codeActions(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	fixes, suppressions := []protocol.CodeAction{}, []protocol.CodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return fixes, nil
	}
	err := s.withResult(ctx, pathOf(params.TextDocument.URI), func(result *fileResult) {
		for _, p := range result.problems {
			if p.finding == nil || p.Range.End.Line < params.Range.Start.Line || p.Range.Start.Line > params.Range.End.Line {
				continue
			}
			if s.canApply(p.finding.Fix) {
				action := quickFix(p, p.finding.Fix)
				action.IsPreferred = new(true)
				fixes = append(fixes, action)
			}
			if suppression := suppressionOf(p.finding); s.canApply(suppression) {
				suppressions = append(suppressions, quickFix(p, suppression))
			}
		}
	})
	return append(fixes, suppressions...), err
}

// canApply reports whether --fix would make the edits, and they were made for the texts that the editor has now.
func (s *server) canApply(f *diag.Fix) bool {
	return len(fix.Plan([]diag.Finding{{Fix: f}})) > 0 && !slices.ContainsFunc(f.Edits, func(edit source.Edit) bool {
		open := s.documents[edit.Span.Path()]
		return !canOpen(edit.Span) || open != nil && source.NewFile("", open.text).Content != edit.Span.File.Content
	})
}

func quickFix(p problem, f *diag.Fix) protocol.CodeAction {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range f.Edits {
		address, change := uri.File(edit.Span.Path()), protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text}
		if !slices.Contains(changes[address], change) { // resources can share a declaration
			changes[address] = append(changes[address], change)
		}
	}
	return protocol.CodeAction{
		Title: f.Message, Kind: new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{p.Diagnostic}, Edit: &protocol.WorkspaceEdit{Changes: changes},
	}
}
