package untyped_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/source"
)

// Each file of testdata/source is a project. A comment "expect: RULE..." marks a line that an error
// or warning must touch, and "RULE:note" a note. In place of a rule, "unanalysed" marks a resource
// or a file that is listed as such, and "notice" or "inferred" the line of a notice.
const casesGlob = "../../../../testdata/source/*.txtar"

var expectation = regexp.MustCompile(`(?://|#) expect: (.+)`)

// extract writes a project's files to a new repository.
func extract(t testing.TB, archive *txtar.Archive) string {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err == nil {
		err = os.Mkdir(filepath.Join(dir, ".git"), 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

type mark struct {
	path string
	line int
	what string
}

func (m mark) String() string { return fmt.Sprintf("%s:%d: %s", m.path, m.line, m.what) }

func markAt(span source.Span, what string) mark { return mark{span.Path(), span.Position().Line, what} }

// marks holds whether each mark has been met.
type marks map[mark]bool

func marksOf(dir string, archive *txtar.Archive) marks {
	all := marks{}
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if match := expectation.FindStringSubmatch(line); match != nil {
				for what := range strings.FieldsSeq(strings.ReplaceAll(match[1], ",", " ")) {
					all[mark{filepath.Join(dir, file.Name), i + 1, what}] = false
				}
			}
		}
	}
	return all
}

// meet reports whether a mark is there.
func (all marks) meet(m mark) bool {
	_, isThere := all[m]
	if isThere {
		all[m] = true
	}
	return isThere
}

// meetFinding reports whether a finding touches a mark, with its place, a resource or a related place.
func (all marks) meetFinding(finding diag.Finding) bool {
	rule, places := finding.Rule, []source.Span{finding.Span}
	if finding.Severity == diag.Note {
		rule += ":note"
	}
	for _, r := range finding.Resources {
		places = append(places, r.Span)
	}
	for _, label := range finding.Related {
		places = append(places, label.Span)
	}
	return len(slices.DeleteFunc(places, func(place source.Span) bool { return !all.meet(markAt(place, rule)) })) > 0
}

func TestCases(t *testing.T) {
	cases, err := filepath.Glob(casesGlob)
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, path := range cases {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) { checkCase(t, archive) })
		t.Run(name+" with CRLF", func(t *testing.T) {
			for i, file := range archive.Files {
				archive.Files[i].Data = bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))
			}
			checkCase(t, archive)
		})
	}
}

func checkCase(t *testing.T, archive *txtar.Archive) {
	t.Helper()
	dir := extract(t, archive)
	result, err := lint.Run(t.Context(), lint.Options{Dir: dir, Paths: []string{"."}})
	if err != nil || len(result.Errors) > 0 {
		t.Fatal(err, result)
	}
	for _, problem := range compare(marksOf(dir, archive), result) {
		t.Error(strings.ReplaceAll(problem, dir+string(filepath.Separator), ""))
	}
}

// compare lists what was reported and is not marked, and the reverse.
func compare(expected marks, result *lint.Result) (problems []string) {
	unexpected := func(m mark, message string) {
		problems = append(problems, fmt.Sprintf("unexpected %s: %s", m, message))
	}
	check := func(m mark, message string) {
		if !expected.meet(m) {
			unexpected(m, message)
		}
	}
	for _, finding := range result.Findings {
		if !expected.meetFinding(finding) && finding.Severity != diag.Note {
			unexpected(markAt(finding.Span, finding.Rule), finding.Message)
		}
	}
	for _, listed := range result.Unanalysed {
		// Most cases about a declaration save themselves a handler by giving a literal ARN.
		if !strings.Contains(listed.Reason, "the ARN of something outside this app") {
			check(markAt(listed.Resource.Span, "unanalysed"), listed.Resource.ID+": "+listed.Reason)
		}
	}
	for _, input := range result.Unread {
		check(mark{input.Path, input.Line, "unanalysed"}, input.Reason)
	}
	for _, notice := range result.Notices {
		if slices.Contains(result.Inferences, notice) {
			check(mark{notice.Path, notice.Line, "inferred"}, notice.Message)
		} else {
			check(mark{notice.Path, notice.Line, "notice"}, notice.Message)
		}
	}
	for m, isMet := range expected {
		if !isMet {
			problems = append(problems, "missed "+m.String())
		}
	}
	slices.Sort(problems)
	return problems
}
