package cdk

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// inline returns code that is given as a string, with a placeholder for each part that is not known.
func (b *builder) inline(d Snapshot) model.Code {
	pieces := []string{d.Pattern()}
	if _, isKnown := d.Text(); !isKnown {
		pieces = strings.Split(d.Pattern(), eval.Gap)
	}
	// A gap on a line of its own, or at either end, is code and not a value in it.
	for i := 1; i < len(pieces); i++ {
		before, after := strings.TrimRight(pieces[i-1], " \t"), strings.TrimLeft(pieces[i], " \t")
		if (before == "" && i == 1 || strings.HasSuffix(before, "\n")) && (after == "" && i == len(pieces)-1 || strings.HasPrefix(after, "\n")) {
			return unseen(d, "its inline code is not known before the app runs")
		}
	}
	code := model.Code{Span: d.span}
	aligned := aligner{fallback: d.span, sources: b.textsOf(d)}
	for i, piece := range pieces {
		if i > 0 {
			aligned.built.Write(source.Placeholder(i-1), aligned.fallback)
			code.Substitutions = append(code.Substitutions, b.substitution(d, len(pieces)-1))
		}
		aligned.add(piece)
	}
	code.Inline = aligned.built.Text()
	return code
}

// substitution returns the value of a gap. Of several, it is not known which is made from what.
func (b *builder) substitution(d Snapshot, gaps int) model.Value {
	value := model.Value{Kind: model.Unknown, Span: d.span}
	for _, ref := range b.refs(d) {
		if gaps == 1 && ref.Kind != model.Digest {
			value.Refs = append(value.Refs, ref)
		}
	}
	if len(value.Refs) == 0 {
		value.Refs = []model.Ref{{Kind: model.Unread, Span: d.span}}
	}
	return value
}

// textsOf returns the string constants and files that a value is made from.
func (b *builder) textsOf(d Snapshot) []*cursor {
	var texts []*cursor
	for _, src := range b.m.Sources(d.Origins()) {
		if src.Kind == Written {
			if text := b.WrittenText(src.Span); text != nil {
				texts = append(texts, &cursor{text: text})
			}
		}
		if src.Kind == eval.FileContent {
			if file, err := b.Store.Read(src.Name, maxReadFile); err == nil {
				texts = append(texts, &cursor{text: file.Text()})
			}
		}
	}
	return texts
}

// An aligner finds where each part of a computed string was written. Formatting, joining and
// replacing all keep their inputs in order, so it follows each source with a cursor.
type aligner struct {
	sources  []*cursor
	built    source.TextBuilder
	fallback source.Span // for what is in no source: where the last match ended
}

type cursor struct {
	text *source.Text
	at   int
}

// Lengths of the text that is searched for: a whole line if possible, but not so little that it is everywhere.
const (
	longestProbe  = 64
	shortestProbe = 4
)

func (a *aligner) add(text string) {
	for text != "" {
		var best *cursor
		bestStart, bestLength := 0, 0
		for _, c := range a.sources {
			if start, length := c.match(text); length > bestLength {
				best, bestStart, bestLength = c, start, length
			}
		}
		if best == nil {
			bestLength = max(strings.IndexAny(text, " \n\"'(),"), 1)
			a.built.Write(text[:bestLength], a.fallback)
		} else {
			best.at = bestStart + bestLength
			a.built.Append(best.text, bestStart, best.at)
			a.fallback = best.text.Span(best.at, best.at+1)
		}
		text = text[bestLength:]
	}
}

// match returns a part of the source that the text starts with, nearest after the cursor.
func (c *cursor) match(text string) (start, length int) {
	content := c.text.Content
	if content != "" && strings.HasPrefix(text, content) {
		return 0, len(content)
	}
	for size := longestProbe; size >= shortestProbe; size /= 2 {
		if found := strings.Index(content[c.at:], text[:min(size, len(text))]); found >= 0 {
			for start = c.at + found; start+length < len(content) && length < len(text) && content[start+length] == text[length]; {
				length++
			}
			return start, length
		}
	}
	return 0, 0
}
