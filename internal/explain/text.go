package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/crlint/crlint/internal/report"
)

// The size of the screen that one resource has to fit.
const (
	screenLines = 30
	screenWidth = 120
	labelWidth  = 10
	textWidth   = screenWidth - labelWidth - len("  ")
)

// Text prints each resource on one screen. What does not fit is counted.
func Text(w io.Writer, resources []Resource, style report.Style) error {
	var out strings.Builder
	for _, resource := range resources {
		var s screen
		for room := 4; room == 4 || len(s.lines) > screenLines && room > 0; room-- {
			s = screen{style: style, file: resource.File, room: room}
			s.resource(resource)
		}
		out.WriteString(strings.Join(s.lines, "\n") + "\n\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// A screen is the lines of one resource.
type screen struct {
	style report.Style
	file  string // that declares the resource
	room  int    // how many answers of one request it shows
	lines []string
	label string // of the next line
}

// line adds a line, under the pending label if there is one.
func (s *screen) line(text string, attributes ...color.Attribute) {
	text = runewidth.Truncate(report.Line(text), textWidth, "...")
	if len(attributes) > 0 {
		text = s.style.Paint(text, attributes...)
	}
	s.lines = append(s.lines, "  "+s.style.Paint(fmt.Sprintf("%-*s", labelWidth, s.label), color.FgBlue, color.Bold)+text)
	s.label = ""
}

// wrapped adds text on at most two lines.
func (s *screen) wrapped(text string, attributes ...color.Attribute) {
	if cut := strings.LastIndexByte(text[:min(len(text), textWidth)], ' '); len(text) > textWidth && cut > 0 {
		s.line(text[:cut], attributes...)
		text = text[cut+1:]
	}
	s.line(text, attributes...)
}

func (s *screen) place(at report.Location) string {
	if at.File == s.file {
		return "line " + strconv.Itoa(at.Line)
	}
	return at.File + ":" + strconv.Itoa(at.Line)
}

// List joins as many items as fit in a width, at least one, and counts the rest.
func List(items []string, width int) string {
	shown, used := 0, len(" and 99 more")
	for shown < len(items) && (shown == 0 || used+len(items[shown]) <= width) {
		used, shown = used+len(items[shown])+len(", "), shown+1
	}
	if all := strings.Join(items, ", "); shown == len(items) || len(all) <= width {
		return all
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

func (s *screen) resource(r Resource) {
	title := s.style.Paint(report.Line(r.ID), color.Bold) + report.Line(fmt.Sprintf(" (%s) at %s:%d", cmp.Or(r.Type, "type unknown"), r.File, r.Line))
	s.lines = append(s.lines, title)
	if r.Path != "" || r.Library {
		s.label = "Construct"
		s.line(r.Path + map[bool]string{true: " (made by a library)"}[r.Library])
	}
	p := r.Providers[0]
	s.provider(p)
	if len(r.Providers) > 1 {
		s.label = "Branches"
		s.line(fmt.Sprintf("this is the first of %d that conditions choose from; --format json has them all", len(r.Providers)))
	}
	if p.Unknown != nil {
		s.label = "Unknown"
		s.wrapped(p.Unknown.Reason, color.FgMagenta)
		if p.Unknown.Remedy != "" {
			s.line("help: " + p.Unknown.Remedy)
		}
	}
	for _, request := range p.Requests {
		s.request(request)
	}
	s.updates(p.Updates)
	s.wait(p.Wait)
}

func (s *screen) provider(p Provider) {
	hops := []string{"ServiceToken"}
	for _, hop := range p.Chain {
		hops = append(hops, hop.Message)
	}
	if p.Protocol.Name == unknown || len(hops) == 1 && p.Unknown != nil {
		hops = append(hops, unknown)
	} else if len(hops) == 1 {
		hops = append(hops, "the CDK's function")
	}
	s.label = "Chain"
	s.wrapped(strings.Join(hops, " -> "))
	s.label = "Protocol"
	s.line(p.Protocol.Description)
	if h := p.Handler; h != nil {
		s.label = "Handler"
		s.line(s.handler(h) + map[bool]string{true: ", inferred from the files of the repository"}[h.Inferred])
		if len(h.Problems) > 0 {
			s.line("may not start: "+h.Problems[0].Message+more(len(h.Problems)-1), color.FgRed)
		} else if len(h.Calls) > 0 {
			s.line("while loading, it " + Calls(h.Calls, textWidth-len("while loading, it ")))
		}
	}
	if h := p.IsComplete; h != nil {
		text := "isComplete: " + s.handler(h)
		if len(h.Calls) > 0 {
			text += "; " + Calls(h.Calls, textWidth-len(text)-len("; "))
		}
		s.line(text)
	}
}

func (s *screen) handler(h *Handler) string {
	return cmp.Or(h.Runtime, "runtime unknown") + " at " + s.place(h.Location)
}

func more(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", count)
}

// Calls says in a width what is called, the destructive calls first if some must be left out.
func Calls(calls []Call, width int) string {
	var destructive, all, unread []string
	for _, call := range calls {
		switch {
		case call.Kind == unknown:
			unread = addOnce(unread, call.Name)
		case call.Destructive:
			destructive, all = addOnce(destructive, call.Name+" (destructive)"), addOnce(all, call.Name+" (destructive)")
		default:
			all = addOnce(all, call.Name)
		}
	}
	rest := ""
	if len(unread) > 0 {
		rest = "calls code out of view: " + List(unread, width/4)
		if len(all) == 0 {
			return "calls code out of view: " + List(unread, width-len("calls code out of view: "))
		}
		rest = "; " + strings.TrimPrefix(rest, "calls code ")
	}
	if len(all) == 0 {
		return "makes no outside call"
	}
	if width -= len("calls ") + len(rest); len(strings.Join(all, ", ")) > width {
		all = slices.Concat(destructive, slices.DeleteFunc(all, func(name string) bool { return slices.Contains(destructive, name) }))
	}
	return "calls " + List(all, width) + rest
}

func (s *screen) request(r Request) {
	s.label = r.Type
	if !r.Known {
		s.line(unknown)
		return
	}
	if r.Partial {
		const caveat = "; one path is unknown"
		s.line(Calls(r.Calls, textWidth-len(caveat)) + caveat)
	} else {
		s.line(Calls(r.Calls, textWidth))
	}
	answers := mergeAnswers(r.Answers)
	for i, answer := range answers[:min(len(answers), s.room)] {
		left := ""
		if i == s.room-1 {
			left = more(len(answers) - s.room)
		}
		s.line(describeAnswer(answer, textWidth-len(left)) + left)
	}
	if len(r.Unanswered) > 0 {
		first := r.Unanswered[0]
		where := ", " + s.place(first.Location) + more(len(r.Unanswered)-1)
		s.line(runewidth.Truncate("no response if "+first.Message, max(textWidth-len(where), textWidth/2), "...")+where, color.FgRed)
	}
	for _, note := range r.Notes[:min(len(r.Notes), s.room)] {
		s.line(note, color.FgYellow)
	}
	if r.Churn != "" {
		s.line(r.Churn, color.FgYellow)
	}
}

// mergeAnswers makes one of the answers that differ only in their Data. A key that some lack ends in "?".
func mergeAnswers(answers []Answer) []Answer {
	var merged []Answer
	for _, answer := range answers {
		i := slices.IndexFunc(merged, func(a Answer) bool { return a.Status == answer.Status && a.ID == answer.ID })
		if i < 0 {
			merged = append(merged, answer)
			continue
		}
		into := &merged[i]
		var keys []string
		for _, key := range slices.Concat(into.Data, answer.Data) {
			if !slices.Contains(into.Data, key) || !slices.Contains(answer.Data, key) {
				key = strings.TrimSuffix(key, "?") + "?"
			}
			keys = addOnce(keys, key)
		}
		into.Data, into.MoreData, into.AfterError = keys, into.MoreData || answer.MoreData, into.AfterError && answer.AfterError
	}
	return merged
}

func describeAnswer(a Answer, width int) string {
	text := a.Status
	if a.Status == unknown {
		text = "status unknown"
	}
	if a.AfterError && a.Status != failed {
		text += " after an error"
	}
	text += "; id: " + runewidth.Truncate(a.ID, width*3/5, "...")
	const runTime = "keys known at run time"
	switch width -= len(text) + len("; Data: "); {
	case a.Status == failed:
		return text
	case a.MoreData && len(a.Data) > 0:
		return text + "; Data: " + List(a.Data, width-len(", maybe others")) + ", maybe others"
	case a.MoreData:
		return text + "; Data: " + runTime
	case len(a.Data) > 0:
		return text + "; Data: " + List(a.Data, width)
	}
	return text + "; no Data"
}

func (s *screen) updates(u Updates) {
	s.label = "Updated"
	properties := u.Properties
	if u.MoreProperties {
		properties = append(slices.Clone(properties), "properties out of view")
	}
	if len(properties) == 0 {
		s.line("never: it has no property that can change")
		return
	}
	s.line("by a change to " + List(properties, textWidth-len("by a change to ")))
	var causes []string
	width := textWidth / 3
	if len(u.Parameters) == 0 || len(u.Resources) == 0 {
		width = textWidth * 2 / 3
	}
	if len(u.Parameters) > 0 {
		causes = append(causes, "a new value of "+List(u.Parameters, width))
	}
	if len(u.Resources) > 0 {
		causes = append(causes, "replacing "+List(u.Resources, width))
	}
	if len(causes) > 0 && s.room > 1 {
		s.line("so by " + strings.Join(causes, ", or by "))
	}
	if u.OnEdit != "" {
		s.line(u.OnEdit)
	}
}

func (s *screen) wait(w Wait) {
	s.label = "Waits"
	switch {
	case w.Seconds == nil:
		s.line("for a lost response, as long as ServiceTimeout says: unknown, at most 1 h")
	case w.ServiceTimeout:
		s.line("up to " + duration(*w.Seconds) + " for a lost response (ServiceTimeout), and again on rollback")
	default:
		s.line("up to "+duration(*w.Seconds)+" for a lost response (no ServiceTimeout), and again on rollback", color.FgYellow)
	}
	switch {
	case w.RunSeconds == nil:
	case w.PollSeconds != nil:
		s.line("a request that goes well can take " + duration(*w.RunSeconds) + ", with " + duration(*w.PollSeconds) + " of polling")
	default:
		s.line("a request that goes well can take " + duration(*w.RunSeconds))
	}
}
