package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// maxListed is the number of resources, and of related places, that a finding lists in text.
const maxListed = 8

// A Style says how text is printed.
type Style struct {
	Dir   string // what paths are relative to
	Color bool
}

// Paint returns text in a colour, if the style has colour.
func (s Style) Paint(text string, attributes ...color.Attribute) string {
	if !s.Color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// Place returns "file:line:column", safe to print.
func (s Style) Place(span source.Span) string {
	if !span.IsValid() {
		return "crlint"
	}
	position := span.Position()
	return Line(fmt.Sprintf("%s:%d:%d", paths.Rel(s.Dir, span.Path()), position.Line, position.Column))
}

// Problem returns "file:line: cause", safe to print.
func (s Style) Problem(err *source.Error) string {
	place := "crlint"
	if err.Path != "" {
		place = Line(fmt.Sprintf("%s:%d", paths.Rel(s.Dir, err.Path), max(err.Line, 1)))
	}
	return s.Paint(place+":", color.Bold) + " " + hanging(err.Message, "  ")
}

// hanging makes text safe and indents all its lines but the first.
func hanging(text, indent string) string {
	lines := strings.Split(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r\n", "\n"), "\n")
	for i, line := range lines {
		if lines[i] = Line(line); i > 0 && line != "" {
			lines[i] = indent + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

func colorOf(severity diag.Severity) color.Attribute {
	switch severity {
	case diag.Error:
		return color.FgRed
	case diag.Warning:
		return color.FgYellow
	default:
		return color.FgCyan
	}
}

// Text prints the findings and the resources that were not analysed. Problems and Summary print the rest.
func Text(w io.Writer, result *lint.Result, style Style) error {
	p := &printer{Style: style}
	for _, finding := range result.Findings {
		p.finding(finding)
	}
	p.gap()
	for _, entry := range newUnanalysed(style.Dir, result) {
		p.unanalysed(entry)
	}
	p.gap()
	_, err := io.WriteString(w, p.out.String())
	return err
}

type printer struct {
	Style
	out strings.Builder
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

// gap leaves one empty line after what was printed.
func (p *printer) gap() {
	if p.out.Len() > 0 && !strings.HasSuffix(p.out.String(), "\n\n") {
		p.out.WriteByte('\n')
	}
}

func (p *printer) finding(f diag.Finding) {
	if f.Severity > diag.Note {
		p.gap()
	}
	p.printf("%s %s %s %s", p.Paint(p.Place(f.Span)+":", color.Bold), p.Paint(f.Severity.String()+":", colorOf(f.Severity), color.Bold),
		Line(f.Message), p.Paint("["+f.Rule+"]", color.Faint))
	if f.Severity == diag.Note {
		return
	}
	if f.Span.IsValid() {
		line, marks := excerpt(f.Span)
		number := strconv.Itoa(f.Span.Position().Line)
		p.printf("  %s %s", p.Paint(number+" |", color.FgBlue), line)
		p.printf("  %s %s", p.Paint(strings.Repeat(" ", len(number))+" |", color.FgBlue), p.Paint(marks, colorOf(f.Severity), color.Bold))
	}
	for i, step := range f.Steps {
		p.place("step "+strconv.Itoa(i+1), step)
	}
	p.list("related", f.Related)
	p.resources(f)
	p.field("help", f.Help)
	if f.Fix != nil {
		p.field("fix", f.Fix.Message+" (crlint --fix)")
	}
	p.field("fix withheld", f.FixWithheld)
	p.gap()
}

func (p *printer) unanalysed(u Unanalysed) {
	what := u.Reason
	if u.Kind == KindResource {
		what = u.Resource.ID + ": " + what
	}
	p.printf("%s %s %s", p.Paint(Line(u.at.String())+":", color.Bold), p.Paint(u.status()+":", color.FgMagenta, color.Bold), Line(what))
	if u.Location != nil {
		p.field("at", u.Location.String())
	}
	p.field("help", u.Remedy)
}

func (p *printer) label(name string) string { return "  " + p.Paint(name+":", color.FgBlue) }

func (p *printer) field(name, text string) {
	if text != "" {
		p.printf("%s %s", p.label(name), hanging(text, "    "))
	}
}

func (p *printer) place(name string, label source.Label) {
	if label.Span.IsValid() {
		p.printf("%s %s: %s", p.label(name), p.Place(label.Span), Line(label.Message))
	} else {
		p.field(name, label.Message)
	}
}

// resources lists what a finding affects, unless it stands on its only resource.
func (p *printer) resources(f diag.Finding) {
	if len(f.Resources) == 1 && isOnLineOf(f.Span, f.Resources[0]) {
		return
	}
	var labels []source.Label
	for _, resource := range f.Resources {
		labels = append(labels, source.Label{Span: resource.Span, Message: resource.ID})
	}
	p.list("resource", labels)
}

func (p *printer) list(name string, labels []source.Label) {
	for _, label := range labels[:min(len(labels), maxListed)] {
		p.place(name, label)
	}
	if more := len(labels) - maxListed; more > 0 {
		p.field(name, fmt.Sprintf("and %d more", more))
	}
}

func isOnLineOf(span source.Span, resource *model.Resource) bool {
	return span.File == resource.Span.File && span.Position().Line == resource.Span.Position().Line
}

// Problems prints the notices, and the inputs that could not be read.
func Problems(w io.Writer, result *lint.Result, style Style) error {
	p := &printer{Style: style}
	for _, notice := range result.Notices {
		p.printf("%s", p.Problem(&source.Error{Path: notice.Path, Line: notice.Line, Message: "notice: " + notice.Message}))
	}
	for _, err := range result.Errors {
		p.printf("%s", p.Problem(err))
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

// Summary returns the last line of a report, without its line end.
func Summary(result *lint.Result) string {
	summary := "No custom resources found"
	if result.Resources > 0 {
		summary = Plural(result.Files, "file") + ", " + Plural(result.Resources, "custom resource")
	} else if result.Files > 0 {
		summary += " in " + Plural(result.Files, "file")
	}
	var counts []string
	for severity := diag.Error; severity >= diag.Note; severity-- {
		if count := result.Count(severity); count > 0 {
			counts = append(counts, Plural(count, severity.String()))
		}
	}
	if len(counts) > 0 {
		summary += ": " + Plural(len(result.Findings), "finding") + " (" + strings.Join(counts, ", ") + ")"
	} else if result.Resources > 0 {
		summary += ": no findings"
	}
	add := func(count int, text string) {
		if count > 0 {
			summary += fmt.Sprintf(", %d %s", count, text)
		}
	}
	add(result.Suppressed, "suppressed")
	add(result.Baselined, "in the baseline")
	add(len(result.Unfiltered)-result.Baselined-len(result.Findings), "below the minimum severity")
	whole, partial := countUnanalysed(result.Unanalysed)
	add(whole, "not analysed")
	add(partial, "partly analysed")
	if count := len(result.Unread); count > 0 {
		summary += ", " + Plural(count, "input") + " not read"
	}
	if count := len(result.Errors); count > 0 {
		summary += ", " + Plural(count, "input error")
	}
	return summary
}

// countUnanalysed counts resources, each of which may be listed for several reasons.
func countUnanalysed(entries []diag.Unanalysed) (whole, partial int) {
	isWhole := map[*model.Resource]bool{}
	for _, entry := range entries {
		isWhole[entry.Resource] = isWhole[entry.Resource] || !entry.Partial
	}
	for _, is := range isWhole {
		if is {
			whole++
		}
	}
	return whole, len(isWhole) - whole
}
