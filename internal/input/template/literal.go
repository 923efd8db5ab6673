package template

import (
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// classifyLiteral recognises the text that a build or a synthesis leaves behind.
func (t *Template) classifyLiteral(text string, at source.Span) []model.Ref {
	const shortest = 10 // seconds since 1970
	if len(text) < shortest {
		return nil
	}
	var refs []model.Ref
	if hasDigest(text) {
		refs = append(refs, model.Ref{Kind: model.Digest, Span: at})
	}
	if hasTimestamp(text, t.synthesized) {
		refs = append(refs, model.Ref{Kind: model.Timestamp, Span: at})
	}
	return refs
}

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func isLowerHex(r rune) bool { return isDigit(r) || 'a' <= r && r <= 'f' }
func isUpperHex(r rune) bool { return isDigit(r) || 'A' <= r && r <= 'F' }

func consistsOf(text string, class func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !class(r) })
}

// hasDigest finds an MD5, SHA-1 or SHA-2 digest in hexadecimal, or a whole SHA-256 in base 64.
func hasDigest(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isLowerHex(r) }) {
		switch len(word) {
		case 32, 40, 56, 64, 96, 128:
			if strings.ContainsFunc(word, isDigit) {
				return true
			}
		}
	}
	const base64Length = 43
	body, padded := strings.CutSuffix(text, "=")
	return padded && len(body) == base64Length &&
		consistsOf(body, func(r rune) bool { return unicode.IsLetter(r) || isDigit(r) || r == '+' || r == '/' })
}

// hasTimestamp finds a count since 1970, or a date with a time of day. Seconds are ten digits, which
// are too often something else to count unless a program wrote them.
func hasTimestamp(text string, synthesized bool) bool {
	const seconds, milliseconds, microseconds, nanoseconds = 10, 13, 16, 19
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isDigit(r) && !unicode.IsLetter(r) }) {
		n := len(word)
		if (n == milliseconds || synthesized && (n == seconds || n == microseconds || n == nanoseconds)) && isEpoch(word) {
			return true
		}
	}
	if !strings.Contains(text, ":") {
		return false
	}
	shape := strings.Map(func(r rune) rune {
		if isDigit(r) {
			return '0'
		}
		return r
	}, text)
	return strings.Contains(shape, "0000-00-00T00:00") || strings.Contains(shape, "0000-00-00 00:00") || strings.Contains(shape, " 0000 00:00:00")
}

// isEpoch reports digits that count from 1970 to some time between 2014 and 2039.
func isEpoch(text string) bool { return consistsOf(text, isDigit) && text >= "14" && text < "22" }
