// Package baseline records the findings that a project accepts for now, so that only new ones are reported.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/atomicfile"
	"github.com/crlint/crlint/internal/source/paths"
)

// Version is the version of the file format.
const Version = 1

const maxSize = 256 << 20

type document struct {
	Version  int     `json:"version"`
	Revision int     `json:"revision"`
	Findings []entry `json:"findings"`
}

type entry struct {
	Identity
	Severity string `json:"severity"`
}

// A Baseline is a set of accepted findings.
type Baseline struct {
	base     string
	accepted map[Identity][]diag.Severity // one for each occurrence, mildest first
	revision int

	// Worsened are the findings that Filter let an entry of an earlier revision cover, though that is
	// milder. The code may have changed or only crlint, so the user is told and the run does not fail.
	Worsened []diag.Finding
}

// base returns what the paths in a baseline are relative to: its own directory, so that it works
// from anywhere, unless it is kept outside the project.
func base(path, root string) string {
	if dir := filepath.Dir(path); paths.Within(root, dir) || paths.Repository(root) == "" && paths.Within(dir, root) {
		return dir
	}
	return root
}

// Write records findings in the file at path. Root is the project that they were found in. Of the
// entries that the file has now, it keeps those that the gaps may hide, and returns their number.
func Write(path, root string, findings []diag.Finding, gaps Gaps) (kept int, err error) {
	doc, dir := document{Version, revision, []entry{}}, base(path, root)
	for _, finding := range findings {
		for _, id := range Identify(finding, dir) {
			doc.Findings = append(doc.Findings, entry{id, finding.Severity.String()})
		}
	}
	if old, err := Read(source.NewStore(), path, root); err == nil {
		hidden := gaps.hidden(old, doc.Findings)
		doc.Findings, kept = append(doc.Findings, hidden...), len(hidden)
	}
	slices.SortFunc(doc.Findings, func(a, b entry) int {
		return cmp.Or(a.compare(b.Identity), cmp.Compare(a.Severity, b.Severity))
	})
	content, err := json.MarshalIndent(doc, "", "  ")
	if err == nil {
		err = checkReplaceable(path)
	}
	if err == nil {
		err = atomicfile.Write(path, append(content, '\n'))
	}
	if err != nil {
		return 0, &source.Error{Path: path, Line: 1, Message: "cannot write the baseline: " + err.Error()}
	}
	return kept, nil
}

// checkReplaceable saves the template in "--write-baseline template.yaml". A damaged baseline may be replaced.
func checkReplaceable(path string) error {
	old, _ := source.NewStore().Read(path, maxSize)
	if old != nil && strings.Trim(old.Content, "{} \t\r\n") != "" && !strings.Contains(old.Content, `"findings"`) {
		return errors.New("the file exists and is not a baseline")
	}
	return nil
}

// Read reads the file at path, for the project at root. Its error is a *source.Error.
func Read(store *source.Store, path, root string) (*Baseline, error) {
	fail := func(line int, format string, args ...any) (*Baseline, error) {
		return nil, &source.Error{Path: path, Line: line, Message: fmt.Sprintf(format, args...)}
	}
	file, err := store.Read(path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return fail(1, "the baseline does not exist: create it with --write-baseline")
	} else if err != nil {
		return fail(1, "cannot read the baseline: %v", err)
	}
	var doc document
	err = json.Unmarshal([]byte(file.Content), &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fail(file.Position(int(syntax.Offset)-1).Line, "the baseline is not valid JSON: %v", err)
	}
	if doc.Version > Version {
		return fail(1, "the baseline has version %d and this crlint reads version %d: upgrade crlint", doc.Version, Version)
	}
	const foreign = "this is not a baseline: create one with --write-baseline"
	if err != nil || doc.Version < 1 {
		return fail(1, foreign)
	}
	b := &Baseline{base: base(path, root), accepted: map[Identity][]diag.Severity{}, revision: doc.Revision}
	for _, e := range doc.Findings {
		severity, err := diag.ParseSeverity(e.Severity)
		if err != nil || e.Code == "" {
			return fail(1, foreign)
		}
		b.accepted[e.Identity] = append(b.accepted[e.Identity], severity)
		slices.Sort(b.accepted[e.Identity])
	}
	return b, nil
}
