package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// shorten cuts the middle out of a long name or path: both of its ends tell most.
func shorten(text string, width int) string {
	if runewidth.StringWidth(text) <= width {
		return text
	}
	head := runewidth.Truncate(text, width/3, "")
	return head + runewidth.TruncateLeft(text, runewidth.StringWidth(text)-(width-len(head)-len("...")), "...")
}

// list joins as many items as fit in a width, at least one, and counts the rest.
func list(items []string, width int) string {
	shown, used := 0, len(" and 99 more")
	for shown < len(items) && (shown == 0 || used+len(items[shown]) <= width) {
		used, shown = used+len(items[shown])+len(", "), shown+1
	}
	if all := strings.Join(items, ", "); shown == len(items) || len(all) <= width {
		return all
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func more(count int) string { return when(count > 0, fmt.Sprintf(" (and %d more)", count)) }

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
		rest = "calls code out of view: " + list(unread, width/4)
		if len(all) == 0 {
			return "calls code out of view: " + list(unread, width-len("calls code out of view: "))
		}
		rest = "; " + strings.TrimPrefix(rest, "calls code ")
	}
	if len(all) == 0 {
		return "makes no outside call"
	}
	if width -= len("calls ") + len(rest); len(strings.Join(all, ", ")) > width {
		all = slices.Concat(destructive, slices.DeleteFunc(all, func(name string) bool { return slices.Contains(destructive, name) }))
	}
	return "calls " + list(all, width) + rest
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
	text += "; id: " + runewidth.Truncate(a.ID, min(width*3/5, textWidth-len("SUCCESS after an error; id: ")), "...")
	const runTime = "keys known at run time"
	switch width -= len(text) + len("; Data: "); {
	case a.Status == failed:
		return text
	case a.MoreData && len(a.Data) > 0:
		return text + "; Data: " + list(a.Data, width-len(", maybe others")) + ", maybe others"
	case a.MoreData:
		return text + "; Data: " + runTime
	case len(a.Data) > 0:
		return text + "; Data: " + list(a.Data, width)
	}
	return text + "; no Data"
}
