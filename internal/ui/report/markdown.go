package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
)

// maxComment leaves room for the closing lines within the 65,536 characters of a GitHub comment.
const maxComment = 64_000

// A Section is a heading and its items, in Markdown.
type Section struct {
	Title string
	Items []Item
}

// An Item is an entry of a list. Its lines are Markdown; those after the first become a nested list.
type Item []string

// Markdown writes a report for a pull request comment or a job summary. It opens with an HTML comment
// that names the command, by which a workflow finds its earlier comment. Paths are relative to the repository root.
func Markdown(w io.Writer, result *lint.Result, command, headline string, extra ...Section) error {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- %[1]s -->\n## %[1]s\n\n%s\n", command, strings.TrimSpace(Prose(headline)+" "+Prose(Summary(result))+"."))
	problem := func(p Problem) Item {
		return Item{Code(Location{File: p.File, Line: p.Line}.String()) + " " + Prose(p.Message)}
	}
	sections := slices.Concat(
		[]Section{
			{"Could not be read", items(each(result.Root, result.Errors, newProblem), problem)},
			{"Findings", findingItems(result)},
		},
		extra,
		[]Section{
			{"Not analysed", items(groupUnanalysed(newUnanalysed(result.Root, result)), unanalysedItem)},
			{"Notices", items(each(result.Root, result.Notices, newProblem), problem)},
		})
	omitted := 0
	for _, section := range sections {
		title := "\n### " + section.Title + "\n\n"
		for _, item := range section.Items {
			text := title + "- " + strings.Join(item, "\n  - ") + "\n"
			if omitted > 0 || out.Len()+len(text) > maxComment {
				omitted++
				continue
			}
			out.WriteString(text)
			title = ""
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "\n%s did not fit. Run `%s` for the whole report.\n", Plural(omitted, "more item"), command)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func items[T any](all []T, convert func(T) Item) []Item {
	var converted []Item
	for _, one := range all {
		converted = append(converted, convert(one))
	}
	return converted
}

func findingItems(result *lint.Result) []Item {
	worstFirst := slices.Clone(result.Findings)
	slices.SortStableFunc(worstFirst, func(a, b diag.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return items(worstFirst, func(f diag.Finding) Item {
		item := Item{fmt.Sprintf("**%s** %s %s ([%[4]s](%[5]s))", f.Severity, Code(NewLocation(result.Root, f.Span).String()), Prose(f.Message), f.Rule, RuleURL(f.Rule))}
		if f.Severity == diag.Note {
			return item
		}
		related := NewLabels(result.Root, f.Related)
		for _, label := range related[:min(len(related), maxListed)] {
			item = append(item, Code(label.Location.String())+" "+Prose(label.Message))
		}
		if f.Help != "" {
			item = append(item, "Help: "+helpText(f.Help))
		}
		return item
	})
}

// helpText puts help of several lines, which holds code, in a block inside its list item.
func helpText(help string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(help), "\n")
	if rest == "" {
		return Prose(first)
	}
	fence := "``" + fenceFor(rest)
	return Prose(first) + strings.ReplaceAll("\n"+fence+"\n"+Lines(rest)+"\n"+fence, "\n", "\n    ")
}

func unanalysedItem(group []Unanalysed) Item {
	item := Item{Prose(group[0].status() + ": " + group[0].Reason)}
	for _, u := range group[:min(len(group), maxListed)] {
		item = append(item, strings.TrimSpace(Code(u.at.String())+" "+Prose(u.Resource.ID)))
	}
	if more := len(group) - maxListed; more > 0 {
		item = append(item, fmt.Sprintf("and %d more", more))
	}
	for _, remedy := range remediesOf(group[:min(len(group), maxListed)]) {
		item = append(item, "Help: "+Prose(remedy))
	}
	return item
}

// Code returns text as a code span.
func Code(text string) string {
	text = Line(text)
	if fence := fenceFor(text); fence != "`" {
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}

// fenceFor returns a run of backticks that is longer than any in the text.
func fenceFor(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// markupEscaper keeps text from becoming markup. GitHub finds mentions, issue numbers and bare URLs
// after it has read the escapes, so those get a space of no width.
var markupEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "#", "\\#&#8203;", "://", ":&#8203;//", "www.", "www&#8203;.")

// Prose returns text as one line of Markdown in which nothing acts but pairs of backticks, which mark code in messages.
func Prose(text string) string {
	parts := strings.Split(Line(text), "`")
	if len(parts)%2 == 0 || slices.Contains(parts[min(1, len(parts)-1):len(parts)-1], "") {
		return markupEscaper.Replace(Line(text))
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markupEscaper.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
