// Package vet makes crlint a tool for `go vet -vettool`.
//
// It speaks the go command's protocol itself, because unitchecker cannot serve: go vet caches a
// package's result by its Go files, and ours also depends on handlers, templates and settings. The
// go command caches only what comes with a facts file, so none is written for the user's packages.
package vet

import (
	"context"
	"fmt"
	"go/token"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/crlint/crlint/internal/ui/report"
	"github.com/crlint/crlint/internal/ui/vet/survey"
)

// toolVersion keys the go command's cache. Only the empty facts of dependencies are cached, and
// those stay right from one build of crlint to the next.
const toolVersion = "crlint version vet-protocol-1"

// IsInvocation reports whether the arguments, without the program's name, come from go vet.
func IsInvocation(args []string) bool {
	if len(args) == 0 {
		return false
	}
	if len(args) == 1 && (args[0] == "-V=full" || args[0] == "-flags") {
		return true
	}
	last := args[len(args)-1]
	if !strings.HasSuffix(last, ".cfg") {
		return false
	}
	_, err := readUnit(last) // a template may have that extension too
	return err == nil
}

// Main answers go vet and returns the exit status.
func Main(args []string) int { return run(context.Background(), args, os.Stdout, os.Stderr) }

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	failed, err := answer(ctx, args, stdout, stderr)
	switch {
	case err != nil:
		fmt.Fprintln(stderr, "crlint:", report.Line(err.Error()))
		return 2
	case failed:
		return 1
	}
	return 0
}

func answer(ctx context.Context, args []string, stdout, stderr io.Writer) (failed bool, err error) {
	switch last := args[len(args)-1]; last {
	case "-V=full":
		_, err := fmt.Fprintln(stdout, toolVersion)
		return false, err
	case "-flags":
		return false, newOptions().describe(stdout)
	default:
		u, err := readUnit(last)
		switch {
		case err != nil:
			return false, err
		case u.isImmutable():
			return false, u.writeFacts()
		case u.VetxOnly || survey.IsTestOnly(u.ImportPath, u.GoFiles):
			return false, nil
		}
		options := newOptions()
		if err := options.flags.Parse(args[:len(args)-1]); err != nil {
			return false, err
		}
		return check(ctx, u, options, stdout, stderr)
	}
}

// check reports the share of one package.
func check(ctx context.Context, u *unit, options *options, stdout, stderr io.Writer) (failed bool, err error) {
	if err := options.exportTags(); err != nil {
		return false, err
	}
	taken, err := u.survey(ctx, options.selects)
	if err != nil {
		return false, err
	}
	fset := token.NewFileSet()
	share := taken.ShareOf(u.Dir, fset, nil)
	for _, notice := range share.Notices {
		fmt.Fprintf(stderr, "%s: %s\n", report.Line(notice.Span.Path), notice.Text)
	}
	found, err := analyse(options.analyzers, fset, share)
	switch {
	case err != nil:
		return false, err
	case options.json:
		return false, u.print(stdout, func(w io.Writer) error { return writeJSON(w, fset, u.ID, found) })
	case !options.fix:
		return writeText(stderr, fset, share.Diagnostics), nil
	case options.diff:
		err = u.print(stdout, func(w io.Writer) error { return writeDiffs(w, taken, share.Fixed) })
	default:
		err = u.writeFixes(taken, share.Fixed)
	}
	// As with any vet tool, -fix is silent on what it does not mend. Unread input is still said,
	// but not by the exit status, which would make the go command drop the fixes.
	writeText(stderr, fset, slices.DeleteFunc(share.Diagnostics, func(d analysis.Diagnostic) bool { return d.Category != survey.InputRule }))
	return false, err
}

// analyse runs the analyzers, with the result of their shared pass supplied.
func analyse(analyzers []*analysis.Analyzer, fset *token.FileSet, share *survey.Share) (map[string][]analysis.Diagnostic, error) {
	found := map[string][]analysis.Diagnostic{}
	for _, analyzer := range analyzers {
		_, err := analyzer.Run(&analysis.Pass{
			Analyzer: analyzer,
			Fset:     fset,
			ResultOf: map[*analysis.Analyzer]any{analyzer.Requires[0]: share},
			Report:   func(d analysis.Diagnostic) { found[analyzer.Name] = append(found[analyzer.Name], d) },
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", analyzer.Name, err)
		}
	}
	return found, nil
}
