package tree

import (
	"strings"
	"unicode/utf8"

	"github.com/crlint/crlint/internal/source"
)

// Decode returns the text of a scalar with the place where each byte of it was written.
// Offsets into it are offsets into Text. It reads the scalar again, so it is meant for code.
func (n *Node) Decode() *source.Text {
	d := &decoder{span: n.Span, raw: n.Span.File.Content[:n.Span.End], at: n.Span.Start, rest: n.Text}
	switch {
	case n.Style == Block:
		d.at = lineEnd(d.raw, d.at)
		d.words()
	case n.Style == Plain:
		d.words()
	case d.at < len(d.raw):
		quote := d.raw[d.at]
		d.at, d.raw = d.at+1, d.raw[:len(d.raw)-1]
		d.quoted(quote)
	}
	d.at = n.Span.End
	d.replace(0, len(d.rest)) // the line ends that close a block
	return d.out.Text()
}

// A decoder walks a scalar as it is written and as it was parsed, side by side.
type decoder struct {
	span source.Span
	raw  string // the file, up to the end of the scalar
	at   int    // in raw
	rest string // the parsed text that has no place yet
	out  source.TextBuilder
}

// replace pairs the next written bytes with the next parsed bytes.
func (d *decoder) replace(written, parsed int) {
	from := source.Span{File: d.span.File, Start: d.at, End: min(d.at+written, d.span.End)}
	text := d.rest[:min(parsed, len(d.rest))]
	if from.Text() == text {
		d.out.Copy(from)
	} else {
		d.out.Write(text, from)
	}
	d.at, d.rest = from.End, d.rest[len(text):]
}

// words decodes the styles that have no escapes, where only the spacing differs.
func (d *decoder) words() {
	for d.rest != "" && d.at < len(d.raw) {
		d.replace(skipSpace(d.raw, d.at)-d.at, skipSpace(d.rest, 0))
		run := sameRun(d.raw[d.at:], d.rest)
		d.replace(run, run)
	}
}

func (d *decoder) quoted(quote byte) {
	for d.at < len(d.raw) {
		switch c := d.raw[d.at]; {
		case isSpace(c):
			d.fold()
		case c == '\'' && quote == '\'':
			d.replace(2, 1)
		case c == '\\' && quote == '"':
			d.escape()
		default:
			length := 1
			for rest := d.raw[d.at:]; length < len(rest) && !isSpace(rest[length]) && rest[length] != '\\' && rest[length] != '\''; {
				length++
			}
			d.replace(length, length)
		}
	}
}

// fold decodes white space: one line end becomes a space, and several become one fewer.
func (d *decoder) fold() {
	run := d.raw[d.at:skipSpace(d.raw, d.at)]
	if breaks := countBreaks(run); breaks > 0 {
		d.replace(len(run), max(breaks-1, 1))
	} else {
		d.replace(len(run), len(run))
	}
}

func countBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

func (d *decoder) escape() {
	r, size := utf8.DecodeRuneInString(d.rest)
	length := len(`\n`)
	switch rest := d.raw[d.at+1:]; {
	case rest == "":
	case rest[0] == '\n' || rest[0] == '\r':
		run := rest[:skipSpace(rest, 0)]
		length, size = 1+len(run), countBreaks(run)-1
	case rest[0] == 'x':
		length = len(`\x00`)
	case rest[0] == 'u' && r > 0xFFFF:
		length = len(`\ud83d\ude00`)
	case rest[0] == 'u':
		length = len(`\u0000`)
	case rest[0] == 'U':
		length = len(`\U00000000`)
	}
	d.replace(length, size)
}
