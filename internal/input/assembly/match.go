package assembly

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// sameText compares two files that may have been checked out with different line ends.
func sameText(a, b string) bool {
	return a == b || strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

// committed returns the app's file that a staged file is a copy of, or the staged file itself.
func (a *app) committed(staged *source.File) *source.File {
	if !paths.Within(a.assembly, staged.Path) {
		return staged
	}
	for _, files := range []func() *listing{a.own, a.around} {
		var copies []*source.File
		for _, path := range files().byName[filepath.Base(staged.Path)] {
			if file := a.read(path); file != nil && sameText(file.Content, staged.Content) {
				copies = append(copies, file)
			}
		}
		if len(copies) > 0 {
			file := slices.MaxFunc(copies, func(x, y *source.File) int { return a.sharedSiblings(x, staged) - a.sharedSiblings(y, staged) })
			a.staged.Store(file, true)
			return file
		}
	}
	return staged
}

// isStaged reports whether committed has returned one of the app's files.
func (a *app) isStaged(file *source.File) bool {
	_, ok := a.staged.Load(file)
	return ok
}

// sharedSiblings counts the files that are the same beside two files, to tell copies apart.
func (a *app) sharedSiblings(file, staged *source.File) int {
	entries, _ := a.store.ReadDir(filepath.Dir(staged.Path)) // then none are shared
	shared := 0
	for _, entry := range entries {
		if !isSource(entry.Name()) {
			continue
		}
		ours, theirs := a.read(filepath.Join(filepath.Dir(file.Path), entry.Name())), a.read(filepath.Join(filepath.Dir(staged.Path), entry.Name()))
		if ours != nil && theirs != nil && sameText(ours.Content, theirs.Content) {
			shared++
		}
	}
	return shared
}

// hasCopyOf reports whether the file that a Handler setting names in an asset is one of the app's.
func (a *app) hasCopyOf(asset, handler string) bool {
	module := filepath.FromSlash(handler[:max(strings.LastIndex(handler, "."), 0)])
	return filepath.IsLocal(module) && slices.ContainsFunc([]string{".py", ".js", ".mjs", ".cjs"}, func(extension string) bool {
		staged := a.read(filepath.Join(asset, module+extension))
		return staged != nil && a.committed(staged) != staged
	})
}

// fileWith returns the app's file that was read to make some inline code, or nil.
func (a *app) fileWith(code string) *source.File {
	for _, entry := range a.own().files {
		// Line ends can double; nothing else differs.
		if extra := int(entry.info.Size()) - len(code); extra == 0 || extra == strings.Count(code, "\n") {
			if file := a.read(entry.path); file != nil && sameText(file.Content, code) {
				return file
			}
		}
	}
	return nil
}

// quotedIn returns inline code at the place where a file has it as a raw string, or nil.
func quotedIn(file *source.File, code string) *source.Text {
	for _, written := range []string{code, strings.ReplaceAll(code, "\n", "\r\n")} {
		if start := strings.Index(file.Content, written); start >= 0 {
			var text source.TextBuilder
			text.Copy(source.Span{File: file, Start: start, End: start + len(written)})
			return text.Text()
		}
	}
	return nil
}

// typeScriptOf returns the file that tsc compiled to a JavaScript file beside it, or nil.
func (a *app) typeScriptOf(path string) *source.File {
	stem, isJavaScript := strings.CutSuffix(path, "js")
	if !isJavaScript {
		return nil
	}
	return a.read(stem + "ts")
}

// beforeCompiling moves a span from tsc's output, which is seldom committed, to its source.
func (a *app) beforeCompiling(span source.Span) source.Span {
	if file := a.typeScriptOf(span.Path()); file != nil {
		return similarLine(span, file).Or(span)
	}
	return span
}

// similarLine finds the line of a file that a span's line was copied, compiled or bundled from. Of
// lines that are equally alike, it takes the one whose neighbours are most alike too.
func similarLine(span source.Span, file *source.File) source.Span {
	const minLikeness, reach = 0.5, 3
	number := span.Position().Line
	likeness := func(ours, theirs int) float64 {
		return overlap(words(span.File.Line(ours).Text()), words(file.Line(theirs).Text()))
	}
	wanted := words(span.File.Line(number).Text())
	best, bestScore := 0, 0.0
	for candidate := 1; candidate <= file.LineCount(); candidate++ {
		score := overlap(wanted, words(file.Line(candidate).Text()))
		if score < minLikeness {
			continue
		}
		for step := 1; step <= reach; step++ {
			score += (likeness(number-step, candidate-step) + likeness(number+step, candidate+step)) / (4 * reach)
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	if best == 0 {
		return source.Span{}
	}
	return narrowed(trimmed(file.Line(best)), span.Text())
}

// narrowed returns the part of a line that has the text, or else the whole line.
func narrowed(line source.Span, text string) source.Span {
	text, _, _ = strings.Cut(text, "\n")
	if i := strings.Index(line.Text(), text); i >= 0 && text != "" {
		line.Start, line.End = line.Start+i, line.Start+i+len(text)
	}
	return line
}

// words returns the distinct names and numbers in a line, sorted. Digits that end a name are left
// out, because bundlers add them.
func words(line string) []string {
	all := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	for i, word := range all {
		if stem := strings.TrimRight(word, "0123456789"); stem != "" {
			all[i] = stem
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// overlap is the Dice coefficient of two sorted sets.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
