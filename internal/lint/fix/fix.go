// Package fix applies the edits that findings offer.
package fix

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/atomicfile"
	"github.com/crlint/crlint/internal/source/paths"
)

// A Change is the new content of one file.
type Change struct {
	File  *source.File
	Fixes int // the number of findings that it mends
	edits []udiff.Edit
}

// Plan gathers the fixes of findings by file, sorted by path. It leaves out a fix that would
// edit a cloud assembly, and one that overlaps an earlier fix.
func Plan(findings []diag.Finding) []*Change {
	changes := map[*source.File]*Change{}
	unfit := func(edit source.Edit) bool {
		file := edit.Span.File
		if file == nil {
			return true
		}
		if change := changes[file]; change != nil {
			return change.conflicts(edit)
		}
		return isSynthesized(file.Path)
	}
	for _, finding := range findings {
		if finding.Fix == nil || len(finding.Fix.Edits) == 0 || slices.ContainsFunc(finding.Fix.Edits, unfit) {
			continue
		}
		for _, edit := range finding.Fix.Edits {
			change := cmp.Or(changes[edit.Span.File], &Change{File: edit.Span.File})
			changes[edit.Span.File] = change
			// Two fixes may need the same edit, such as an import.
			if !slices.Contains(change.edits, convert(edit)) {
				change.edits = append(change.edits, convert(edit))
			}
		}
		changes[finding.Fix.Edits[0].Span.File].Fixes++
	}
	return slices.SortedFunc(maps.Values(changes), func(a, b *Change) int { return cmp.Compare(a.File.Path, b.File.Path) })
}

func convert(edit source.Edit) udiff.Edit {
	return udiff.Edit{Start: edit.Span.Start, End: edit.Span.End, New: edit.Text}
}

// conflicts reports whether an edit overlaps, or inserts at the same place as, a different one.
func (c *Change) conflicts(edit source.Edit) bool {
	e := convert(edit)
	return !slices.Contains(c.edits, e) && slices.ContainsFunc(c.edits, func(other udiff.Edit) bool {
		return e.Start == other.Start || e.Start < other.End && other.Start < e.End
	})
}

// isSynthesized reports whether a file is, or links to, one that the next synthesis overwrites.
func isSynthesized(path string) bool {
	for dir := range paths.Upwards(filepath.Dir(paths.Real(path))) {
		if filepath.Base(dir) == "cdk.out" || assembly.Is(source.NewStore(), dir) {
			return true
		}
	}
	return false
}

// Apply replaces the file with its Content.
func (c *Change) Apply() error {
	raw, err := c.Content()
	if err != nil {
		return err
	}
	return atomicfile.Write(c.File.Path, raw)
}

// Content returns the fixed file, in the encoding that it was saved in. It fails if saving that would change anything else.
func (c *Change) Content() ([]byte, error) {
	current, err := os.ReadFile(c.File.Path)
	if err != nil {
		return nil, paths.Cause(err)
	}
	if source.NewFile(c.File.Path, current).Content != c.File.Content {
		return nil, errors.New("the file changed while crlint ran")
	}
	if same, err := c.File.Encoding.Encode(c.File.Content); err != nil || !bytes.Equal(same, current) {
		return nil, errors.New("the file has bytes that are not valid in its encoding, and saving it would change them")
	}
	content, err := udiff.Apply(c.File.Content, c.edits)
	if err != nil {
		return nil, err
	}
	return c.File.Encoding.Encode(content)
}

// Diff returns the change as a unified diff, with its path relative to dir.
func (c *Change) Diff(dir string) (string, error) {
	after, err := udiff.Apply(c.File.Content, c.edits)
	if err != nil {
		return "", err
	}
	name, mark := paths.Rel(dir, c.File.Path), ""
	if c.File.Encoding == source.UTF8WithBOM {
		mark = "\uFEFF"
	}
	return udiff.Unified("a/"+name, "b/"+name, mark+c.File.Content, mark+after), nil
}
