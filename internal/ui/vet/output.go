package vet

import (
	"encoding/json"
	"fmt"
	"go/token"
	"io"

	"golang.org/x/tools/go/analysis"

	"github.com/crlint/crlint/internal/ui/report"
	"github.com/crlint/crlint/internal/ui/vet/survey"
)

// The JSON of every vet tool, which the go command also reads to print its text.
type (
	jsonDiagnostic struct {
		Category string `json:"category"`
		jsonLabel
		SuggestedFixes []jsonFix   `json:"suggested_fixes,omitempty"`
		Related        []jsonLabel `json:"related,omitempty"`
	}
	jsonLabel struct {
		Posn    string `json:"posn"`
		End     string `json:"end"`
		Message string `json:"message"`
	}
	jsonFix struct {
		Message string     `json:"message"`
		Edits   []jsonEdit `json:"edits"`
	}
	jsonEdit struct {
		Filename string `json:"filename"`
		Start    int    `json:"start"`
		End      int    `json:"end"`
		New      string `json:"new"`
	}
)

// position is safe to print: a file's name is input too.
func position(fset *token.FileSet, pos token.Pos) string {
	return report.Line(fset.Position(pos).String())
}

// writeJSON prints the diagnostics of one package, by analyzer.
func writeJSON(w io.Writer, fset *token.FileSet, id string, found map[string][]analysis.Diagnostic) error {
	tree := map[string]map[string][]jsonDiagnostic{}
	if len(found) > 0 {
		tree[id] = map[string][]jsonDiagnostic{}
	}
	for name, diagnostics := range found {
		for _, d := range diagnostics {
			tree[id][name] = append(tree[id][name], toJSON(fset, d))
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(tree)
}

func toJSON(fset *token.FileSet, d analysis.Diagnostic) jsonDiagnostic {
	converted := jsonDiagnostic{Category: d.Category, jsonLabel: jsonLabel{position(fset, d.Pos), position(fset, d.End), d.Message}}
	for _, related := range d.Related {
		converted.Related = append(converted.Related, jsonLabel{position(fset, related.Pos), position(fset, related.End), related.Message})
	}
	for _, suggested := range d.SuggestedFixes {
		fix := jsonFix{Message: suggested.Message}
		for _, edit := range suggested.TextEdits {
			file := fset.File(edit.Pos)
			fix.Edits = append(fix.Edits, jsonEdit{file.Name(), file.Offset(edit.Pos), file.Offset(edit.End), string(edit.NewText)})
		}
		converted.SuggestedFixes = append(converted.SuggestedFixes, fix)
	}
	return converted
}

// writeText prints diagnostics as vet tools did before Go 1.26, and reports whether there were any.
func writeText(w io.Writer, fset *token.FileSet, diagnostics []analysis.Diagnostic) bool {
	for _, d := range diagnostics {
		fmt.Fprintf(w, "%s: %s\n", position(fset, d.Pos), d.Message)
		for _, related := range d.Related {
			fmt.Fprintf(w, "%s: \t%s\n", position(fset, related.Pos), related.Message)
		}
	}
	return len(diagnostics) > 0
}

func writeDiffs(w io.Writer, taken *survey.Survey, files []string) error {
	for _, file := range files {
		if _, err := io.WriteString(w, taken.Changes[file].Diff); err != nil {
			return err
		}
	}
	return nil
}
