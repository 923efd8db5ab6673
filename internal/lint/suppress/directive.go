package suppress

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

const keyword = "crlint:ignore"

// A directive is one rule of a crlint:ignore comment.
type directive struct {
	model.Suppression
	// covers is the comment's line and the next one. They are lines of the comment's own language,
	// so in a JSON string they are parts of one line of the file.
	covers source.Span
}

func directives(text *source.Text, language Language) []directive {
	if !strings.Contains(text.Content, keyword) {
		return nil
	}
	var (
		all       []directive
		belowLine = -1 // where the line of the directive below starts, if it holds nothing else
		belowEnd  int  // where that directive's cover ends
	)
	content := text.Content
	for _, c := range slices.Backward(comments(content, language)) {
		for end := c.end; ; {
			at := strings.LastIndex(content[c.start:end], keyword)
			if at < 0 {
				break
			}
			at += c.start
			start, stop := lineStart(content, at), min(lineEnd(content, at), c.end)
			end = at
			rules, reason, ok := parseDirective(content[max(start, c.start):at], content[at+len(keyword):stop])
			if !ok {
				continue
			}
			// Directives that are stacked on top of each other all cover the line below the last.
			next := nextLine(content, c.end)
			for next != belowLine && forNextLine.MatchString(content[next:lineEnd(content, next)]) {
				next = nextLine(content, next)
			}
			if next != belowLine {
				belowEnd = lineEnd(content, next)
			}
			if belowLine = -1; strings.Trim(content[start:at], " \t#/*") == "" {
				belowLine = start
			}
			for _, rule := range rules {
				span := text.Span(at, at+len(strings.TrimRightFunc(content[at:stop], unicode.IsSpace)))
				all = append(all, directive{model.Suppression{Rule: rule, Reason: reason, Span: span}, text.Span(start, belowEnd)})
			}
		}
	}
	return all
}

// forNextLine matches the remarks of other tools that must be directly above the line that they are about.
var forNextLine = lazy.NewRegexp(`^\s*(//|/\*|#)\s*(eslint-disable-next-line|@ts-(ignore|expect-error)|(biome|prettier)-ignore|pylint: *disable-next|nolint|lint:ignore|nosemgrep|noinspection)`)

func nextLine(text string, offset int) int {
	end := lineEnd(text, offset)
	if strings.HasPrefix(text[end:], "\r\n") {
		end++
	}
	return min(end+1, len(text))
}

// parseDirective reads the comment text on either side of the keyword. The keyword must open
// the comment, or follow another tool's remark as in "# noqa # crlint:ignore"; in prose it is no directive.
func parseDirective(before, after string) (rules []string, reason string, ok bool) {
	before = strings.TrimRight(before, " \t*")
	opens := before == "" || before == "/" || strings.HasSuffix(before, "#") || strings.HasSuffix(before, "//")
	if !opens || after != "" && !strings.ContainsAny(after[:1], " \t:") {
		return nil, "", false
	}
	for rest := strings.TrimLeft(after, " \t:"); ; {
		end := strings.IndexAny(rest+" ", " \t,:")
		rules = append(rules, rest[:end])
		more, isList := strings.CutPrefix(rest[end:], ",")
		more = strings.TrimSpace(more)
		// Every rule id has a hyphen, so in "rule, because" the comma starts the reason.
		if word, _, _ := strings.Cut(more, " "); !isList || !strings.Contains(strings.Trim(word, "-"), "-") {
			return rules, strings.Trim(more, " \t:-–—"), true
		}
		rest = more
	}
}
