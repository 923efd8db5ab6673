package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/fix"
)

const (
	// digestFrom is the number of findings at which the first ones have left the screen.
	digestFrom = 10
	maxWorst   = 5
)

// A Run is how crlint was called, so that advice can be typed as it stands.
type Run struct {
	Paths       []string
	HasBaseline bool
}

// Digest prints the end of a long report: the worst findings, the counts by rule and what to run next.
// It prints nothing for a short one.
func Digest(w io.Writer, result *lint.Result, run Run, style Style) error {
	if len(result.Findings) < digestFrom {
		return nil
	}
	p := &printer{Style: style}
	worst := worstOf(result.Findings)
	if len(worst) > 0 {
		p.heading("Start with")
		for _, f := range worst {
			p.printf("  %s  %s %s", p.Place(f.Span), Line(f.Message), p.Paint("["+f.Rule+"]", color.Faint))
		}
	}
	p.heading("By rule")
	p.table(countsByRule(result.Findings))
	if commands := run.next(result, worst); len(commands) > 0 {
		p.heading("Next")
		p.table(commands)
	}
	p.gap()
	_, err := io.WriteString(w, p.out.String())
	return err
}

func (p *printer) heading(text string) {
	p.gap()
	p.printf("%s", p.Paint(text+":", color.Bold))
}

func (p *printer) table(rows [][2]string) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row[0]))
	}
	for _, row := range rows {
		p.printf("  %s", Line(fmt.Sprintf("%-*s  %s", width, row[0], row[1])))
	}
}

// worstOf picks the findings to mend first: the errors, or without any the warnings. It takes the
// rules in turn, so that one fault that was copied into many templates does not fill the list.
func worstOf(findings []diag.Finding) []diag.Finding {
	type ranked struct {
		diag.Finding
		turn int // the number of earlier findings of its rule and severity
	}
	var all []ranked
	turns := map[string]int{}
	for _, f := range findings {
		if key := f.Rule + f.Severity.String(); f.Severity > diag.Note && f.Brief == "" {
			all = append(all, ranked{f, turns[key]})
			turns[key]++
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.turn, b.turn), cmp.Compare(len(b.Resources), len(a.Resources)))
	})
	var worst []diag.Finding
	for _, r := range all[:min(len(all), maxWorst)] {
		if r.Severity == all[0].Severity {
			worst = append(worst, r.Finding)
		}
	}
	return worst
}

// countsByRule returns each rule with its counts, the rule with the most errors first.
func countsByRule(findings []diag.Finding) [][2]string {
	counts := map[string]severityCounts{}
	for _, f := range findings {
		c := counts[f.Rule]
		c[f.Severity]++
		counts[f.Rule] = c
	}
	var rows [][2]string
	for _, rule := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		x, y := counts[a], counts[b]
		return cmp.Or(y[diag.Error]-x[diag.Error], y[diag.Warning]-x[diag.Warning], y[diag.Note]-x[diag.Note], cmp.Compare(a, b))
	}) {
		rows = append(rows, [2]string{rule, counts[rule].String()})
	}
	return rows
}

// next returns the commands that are worth running now, each with what it does.
func (r Run) next(result *lint.Result, worst []diag.Finding) [][2]string {
	if slices.Contains(r.Paths, "-") {
		return nil // standard input cannot be read again
	}
	var commands [][2]string
	add := func(does string, words ...string) { commands = append(commands, [2]string{shellWords(words), does}) }
	again := func(flags ...string) []string { return slices.Concat([]string{"crlint"}, flags, r.Paths) }
	if errors := result.Count(diag.Error); errors > 0 && errors < len(result.Findings) {
		add("shows only the "+Plural(errors, "error"), again("--min-severity", "error")...)
	} else if len(worst) > 0 {
		add("says why it matters and how to mend it", "crlint", "rules", worst[0].Rule)
	}
	if fixable := countFixable(result.Findings); fixable > 0 {
		add("mends "+Plural(fixable, "finding"), again("--fix")...)
	}
	if !r.HasBaseline && result.Count(diag.Note) < len(result.Findings) {
		add("accepts today's findings, so that only new ones fail", again("--write-baseline", ".crlint-baseline.json")...)
	}
	return commands
}

func countFixable(findings []diag.Finding) (count int) {
	for _, change := range fix.Plan(findings) {
		count += change.Fixes
	}
	return count
}

// shellWords joins a command line, and quotes what a shell would split or expand.
func shellWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if strings.ContainsAny(word, " \t\n\"'`$&|;<>()*?[]{}~#!") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
