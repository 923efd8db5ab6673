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

	"github.com/crlint/crlint/internal/ui/report"
)

// The size of the screen that one resource has to fit.
const (
	screenLines = 30
	screenWidth = 120
	labelWidth  = 10
	textWidth   = screenWidth - labelWidth - len("  ")

	// ample is the room at which nothing is crowded onto one line.
	ample = 4
)

// Text prints each resource on one screen. What does not fit is counted.
func Text(w io.Writer, resources []Resource, style report.Style) error {
	var out strings.Builder
	for _, resource := range resources {
		var s screen
		for room := ample; room > 0; room-- {
			s = screen{style: style, file: resource.File, room: room}
			if s.resource(resource); len(s.lines) <= screenLines {
				break
			}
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
	room  int    // how many answers of one request it shows; from 1 to ample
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

// wrapped adds text on at most two lines, or on one if room is short. It breaks after a clause if it can.
func (s *screen) wrapped(text string, attributes ...color.Attribute) {
	if len(text) > textWidth && s.room > 1 {
		for _, joint := range []string{"; ", ", ", "-> ", " "} {
			if cut := strings.LastIndex(text[:textWidth], joint) + len(joint); cut > textWidth/4 && (len(text)-cut+2 <= textWidth || joint == " ") {
				s.line(text[:cut-1], attributes...)
				text = "  " + text[cut:]
				break
			}
		}
	}
	s.line(text, attributes...)
}

// width returns how much text wrapped is sure to have room for.
func (s *screen) width() int {
	if s.room > 1 {
		return textWidth * 8 / 5
	}
	return textWidth
}

func (s *screen) place(at report.Location) string {
	if at.File == s.file {
		return "line " + strconv.Itoa(at.Line)
	}
	return shorten(at.File, textWidth*3/4) + ":" + strconv.Itoa(at.Line)
}

func (s *screen) resource(r Resource) {
	title := s.style.Paint(report.Line(r.ID), color.Bold) + report.Line(fmt.Sprintf(" (%s) at %s:%d", cmp.Or(r.Type, "type unknown"), r.File, r.Line))
	s.lines = append(s.lines, title)
	if r.Path != "" || r.Library {
		s.label = "Construct"
		s.line(strings.TrimSpace(shorten(r.Path, textWidth*3/4) + when(r.Library, " (made by a library)")))
	}
	p := r.Providers[0]
	s.provider(p)
	if len(r.Providers) > 1 {
		s.label = "Branches"
		s.line(fmt.Sprintf("this is the first of %d that conditions choose from; --format json has them all", len(r.Providers)))
	}
	if p.Unknown != nil {
		if s.label = "Unknown"; p.Unknown.Partial {
			s.label = "Partial"
		}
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
		hops = append(hops, shorten(hop.Message, max(s.width()/len(p.Chain)-len("ServiceToken"), 30)))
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
		s.line(s.handler(h) + when(h.Inferred, " (inferred)"))
		if len(h.Problems) > 0 {
			s.line("may not start: "+h.Problems[0].Message+more(len(h.Problems)-1), color.FgRed)
		} else if len(h.Calls) > 0 {
			s.line("while loading, it " + Calls(h.Calls, textWidth-len("while loading, it ")))
		}
	}
	if h := p.IsComplete; h != nil {
		text := "isComplete: " + s.handler(h)
		if len(h.Calls) > 0 {
			text += "; " + Calls(h.Calls, s.width()-len(text)-len("; "))
		}
		s.wrapped(text)
	}
}

func (s *screen) handler(h *Handler) string {
	return cmp.Or(h.Runtime, "runtime unknown") + " at " + s.place(h.Location)
}

func (s *screen) request(r Request) {
	s.label = string(r.Type)
	if !r.Known {
		s.line(unknown)
		return
	}
	caveat := when(r.Partial, "; one path is unknown")
	s.wrapped(Calls(r.Calls, s.width()-len(caveat)) + caveat)
	s.permissions(r.Permissions)
	answers := mergeAnswers(r.Answers)
	for i, answer := range answers[:min(len(answers), s.room)] {
		left := when(i == s.room-1, more(len(answers)-s.room))
		s.wrapped(describeAnswer(answer, s.width()-len(left)) + left)
	}
	shown := min(len(r.Unanswered), max(s.room/2, 1))
	for i, way := range r.Unanswered[:shown] {
		where := ", " + s.place(way.Location)
		if i == shown-1 {
			where += more(len(r.Unanswered) - shown)
		}
		s.wrapped("no response "+way.Message+where, color.FgRed)
	}
	if len(r.Notes) > 0 {
		s.wrapped(strings.Join(r.Notes, "; "), color.FgYellow)
	}
	if r.Churn != "" {
		s.wrapped(r.Churn, color.FgYellow)
	}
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
	s.line("by a change to " + list(properties, textWidth-len("by a change to ")))
	var causes []string
	const width = textWidth * 3 / 5
	if len(u.Parameters) > 0 {
		causes = append(causes, "a new value for the parameter"+when(len(u.Parameters) > 1, "s")+" "+list(u.Parameters, width))
	}
	if len(u.Resources) > 0 {
		causes = append(causes, "replacing "+list(u.Resources, width))
	}
	if len(causes) > 0 && s.room > 1 {
		s.wrapped("so also by " + strings.Join(causes, ", or by "))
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
		s.line("a request that goes well takes at most " + duration(*w.RunSeconds) + ", with " + duration(*w.PollSeconds) + " of polling")
	default:
		s.line("a request that goes well takes at most " + duration(*w.RunSeconds))
	}
}
