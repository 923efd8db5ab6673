package lsp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/lint/suppress"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/rules"
	"github.com/crlint/crlint/internal/source"
)

// placeholderReason is for the user to replace. A suppression with no reason silences nothing.
const placeholderReason = "TODO: say why this is acceptable"

// suppressionOf returns the edits that silence a finding, or nil if there is no safe place for them.
// Inline code is left alone: a change to it would deploy the function again.
func suppressionOf(finding *diag.Finding) *diag.Fix {
	if finding.Rule == rules.BadSuppression {
		return nil
	}
	if isInSourceFile(finding) {
		if edit, ok := commentAbove(finding.Span, finding.Rule); ok {
			return &diag.Fix{Message: "Suppress " + finding.Rule + " on this line", Edits: []source.Edit{edit}}
		}
	}
	var edits []source.Edit
	for _, resource := range finding.Resources {
		edit, ok := suppressionOn(resource, finding.Rule)
		if !ok {
			return nil
		}
		edits = append(edits, edit)
	}
	switch len(edits) {
	case 0:
		return nil
	case 1:
		return &diag.Fix{Message: "Suppress " + finding.Rule + " for " + finding.Resources[0].ID, Edits: edits}
	}
	return &diag.Fix{Message: fmt.Sprintf("Suppress %s for %d resources", finding.Rule, len(edits)), Edits: edits}
}

func isInSourceFile(finding *diag.Finding) bool {
	return canOpen(finding.Span) && suppress.LanguageOfFile(finding.Span.Path(), suppress.YAML) != suppress.YAML
}

func suppressionOn(resource *model.Resource, rule string) (source.Edit, bool) {
	switch span := resource.Span; {
	case !span.IsValid():
		return source.Edit{}, false
	case json.Valid([]byte(span.File.Content)):
		return metadataEntry(span, rule)
	default:
		return commentAbove(span, rule)
	}
}

// commentAbove puts a comment above the line of a span, unless it would not be one there, as inside a string.
func commentAbove(span source.Span, rule string) (source.Edit, bool) {
	file, number := span.File, span.Position().Line
	if number > 1 && strings.HasSuffix(file.Line(number-1).Text(), `\`) {
		return source.Edit{}, false // it would cut a continued line
	}
	language, marker := suppress.LanguageOfFile(file.Path, suppress.YAML), "//"
	if language == suppress.YAML || language == suppress.Python {
		marker = "#"
	}
	line := file.Line(number)
	comment := fmt.Sprintf("%s%s crlint:ignore %s %s%s", indentOf(line), marker, rule, placeholderReason, lineEndOf(file))

	edited := &source.File{Path: file.Path, Content: file.Content[:line.Start] + comment + file.Content[line.Start:]}
	moved := source.Span{File: edited, Start: span.Start + len(comment), End: span.End + len(comment)}
	var set suppress.Set
	set.AddFile(edited, language)
	silences := len(set.Filter([]diag.Finding{{Rule: rule, Span: moved}})) == 0
	return source.Edit{Span: source.Span{File: file, Start: line.Start, End: line.Start}, Text: comment}, silences
}

func lineEndOf(file *source.File) string {
	if strings.Contains(file.Content, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// metadataEntry adds to Metadata.crlint.ignore of the resource whose key is at a span, since JSON has no comments.
func metadataEntry(key source.Span, rule string) (source.Edit, bool) {
	documents, err := tree.Parse(key.File)
	if err != nil || len(documents) == 0 {
		return source.Edit{}, false
	}
	resources := documents[0].Get("Resources").Entries()
	i := slices.IndexFunc(resources, func(field tree.Field) bool {
		return field.Key.Span.Start <= key.Start && key.Start < field.Key.Span.End
	})
	if i < 0 {
		return source.Edit{}, false
	}
	parent, missing := resources[i].Value, []string{"Metadata", "crlint", "ignore"}
	for len(missing) > 0 && parent.Get(missing[0]) != nil {
		parent, missing = parent.Get(missing[0]), missing[1:]
	}
	text := fmt.Sprintf(`{"rule": %q, "reason": %q}`, rule, placeholderReason)
	opener := "["
	if len(missing) > 0 {
		text, opener = "["+text+"]", "{"
		for _, name := range slices.Backward(missing[1:]) {
			text = fmt.Sprintf("{%q: %s}", name, text)
		}
		text = fmt.Sprintf("%q: %s", missing[0], text)
	}
	rest, ok := strings.CutPrefix(key.File.Content[parent.Span.Start:], opener)
	if !ok {
		return source.Edit{}, false
	}
	// The new member goes first, and takes the white space that the first one has.
	if members := strings.TrimLeft(rest, " \t\r\n"); members[0] != '}' && members[0] != ']' {
		text = rest[:len(rest)-len(members)] + text + ","
	}
	at := parent.Span.Start + len(opener)
	return source.Edit{Span: source.Span{File: key.File, Start: at, End: at}, Text: text}, true
}
