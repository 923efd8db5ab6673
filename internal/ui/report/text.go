package report

import (
	"fmt"
	"io"
	"slices"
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
	Dir     string // what paths are relative to
	Color   bool
	Verbose bool // no finding or list is abridged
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

// Text prints the findings and the resources that were not analysed. Digest, Problems and Summary print the rest.
func Text(w io.Writer, result *lint.Result, style Style) error {
	p := &printer{Style: style}
	seen := map[string]bool{}
	for _, finding := range result.Findings {
		p.finding(finding, style.isInFull(finding, seen))
	}
	p.gap()
	for _, group := range groupUnanalysed(newUnanalysed(style.Dir, result)) {
		p.unanalysed(group)
	}
	p.gap()
	_, err := io.WriteString(w, p.out.String())
	return err
}

// InFull returns the findings that Text gives more than a line.
func InFull(findings []diag.Finding, style Style) []diag.Finding {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool { return !style.isInFull(f, seen) })
}

// isInFull is asked about each finding in turn. Seen holds the rules that have had one with a Brief printed in full.
func (s Style) isInFull(f diag.Finding, seen map[string]bool) bool {
	if s.Verbose || f.Severity == diag.Note {
		return s.Verbose
	}
	isRepeat := f.Brief != "" && seen[f.Rule]
	seen[f.Rule] = seen[f.Rule] || f.Brief != ""
	return !isRepeat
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

func (p *printer) finding(f diag.Finding, inFull bool) {
	if inFull {
		p.gap()
	} else if f.Brief != "" {
		f.Message += "; " + f.Brief
	}
	p.printf("%s %s %s %s", p.Paint(p.Place(f.Span)+":", color.Bold), p.Paint(f.Severity.String()+":", colorOf(f.Severity), color.Bold),
		Line(f.Message), p.Paint("["+f.Rule+"]", color.Faint))
	if !inFull {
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
	for _, label := range labels[:p.listed(len(labels))] {
		p.place(name, label)
	}
	p.more(name, len(labels))
}

// listed returns how many of a list's items are printed.
func (p *printer) listed(count int) int {
	if p.Verbose {
		return count
	}
	return min(count, maxListed)
}

func (p *printer) more(name string, count int) {
	if more := count - p.listed(count); more > 0 {
		p.field(name, fmt.Sprintf("and %d more (see --verbose)", more))
	}
}

// unanalysed prints entries that have one reason.
func (p *printer) unanalysed(group []Unanalysed) {
	first, listed := group[0], group[:p.listed(len(group))]
	status := p.Paint(first.status()+":", color.FgMagenta, color.Bold)
	if len(group) == 1 {
		p.printf("%s %s %s", p.Paint(Line(first.at.String())+":", color.Bold), status, Line(strings.TrimPrefix(first.Resource.ID+": ", ": ")+first.Reason))
	} else {
		p.printf("%s %s: %s", status, Plural(len(group), string(first.Kind)), Line(first.Reason))
		for _, u := range listed {
			p.field(string(u.Kind), Line(strings.TrimSuffix(u.at.String()+": "+u.Resource.ID, ": ")))
		}
		p.more(string(first.Kind), len(group))
	}
	var places []Location
	for _, u := range listed {
		if u.Location != nil && !slices.Contains(places, *u.Location) {
			places = append(places, *u.Location)
			p.field("at", Line(u.Location.String()))
		}
	}
	for _, remedy := range remediesOf(listed) {
		p.field("help", remedy)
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
