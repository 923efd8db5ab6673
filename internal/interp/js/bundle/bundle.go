// Package bundle finds a program's own code in a bundle, so that the libraries in it are neither
// parsed nor evaluated.
//
// esbuild starts each module with a comment that gives its path. [Strip] keeps the program's own
// modules, and declares the names that they use of the others as what require would give. A bundle
// that has no such comments, as a minified one does not, can be read through its [SourceMap].
package bundle

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// MaxSize bounds a bundle, and its source map.
const MaxSize = 64 << 20

// A section is the code of one module, or a part of it.
type section struct {
	start, end int
	pkg, file  string // of a module in node_modules: its package, and its path in that
}

var sectionComment = lazy.NewRegexp(`^// (\S+\.(?:[cm]?[jt]sx?|json))\r?\n`)

func sectionsOf(code string) []section {
	const longestPath = 512
	sections := []section{{}}
	for offset := 0; ; {
		next := strings.Index(code[offset:], "\n// ")
		if next < 0 {
			break
		}
		offset += next + 1
		if match := sectionComment.FindStringSubmatch(code[offset:min(offset+longestPath, len(code))]); match != nil {
			pkg, file := packageOf(match[1])
			sections[len(sections)-1].end = offset
			sections = append(sections, section{start: offset, pkg: pkg, file: file})
		}
	}
	sections[len(sections)-1].end = len(code)
	return sections
}

// packageOf splits a path inside node_modules. It returns "" for any other.
func packageOf(file string) (pkg, inner string) {
	const modules = "node_modules/"
	start := strings.LastIndex(file, modules)
	if start < 0 {
		return "", ""
	}
	pkg, inner, _ = strings.Cut(file[start+len(modules):], "/")
	if strings.HasPrefix(pkg, "@") {
		name, rest, _ := strings.Cut(inner, "/")
		pkg, inner = pkg+"/"+name, rest
	}
	return pkg, inner
}

// Strip returns a bundle without its libraries, or nil if none can be told apart in the text.
func Strip(text *source.Text) *source.Text {
	code := text.Content
	if !strings.Contains(code, "node_modules/") {
		return nil
	}
	sections := sectionsOf(code)
	entry := sections[len(sections)-1].pkg // the entry point comes last, and may itself be installed
	var own, libraries []section
	for _, s := range sections {
		if s.pkg == "" || s.pkg == entry {
			own = append(own, s)
		} else {
			libraries = append(libraries, s)
		}
	}
	if libraries == nil {
		return nil
	}
	used := map[string]bool{}
	for _, s := range own[1:] {
		for _, name := range identifier.FindAllString(code[s.start:s.end], -1) {
			used[name] = true
		}
	}
	var stripped source.TextBuilder
	stripped.Append(text, 0, own[0].end) // the bundler's helpers
	for _, s := range libraries {
		for name, line := range declarations(code[s.start:s.end]) {
			if used[name] {
				stripped.Write(fmt.Sprintf("var %s = %s;\n", name, s.standIn(name, line)), text.Span(s.start, s.start))
			}
		}
	}
	for _, s := range own[1:] {
		stripped.Append(text, s.start, s.end)
	}
	return stripped.Text()
}

var identifier = lazy.NewRegexp(`[A-Za-z_$][\w$]*`)

// declarations yields each name that is declared at the left margin, with its line.
func declarations(code string) iter.Seq2[string, string] {
	return func(yield func(name, line string) bool) {
		inPattern := false // of "var {", which has a name on each line
		for line := range strings.Lines(code) {
			var names []string
			keyword, rest, _ := strings.Cut(strings.TrimPrefix(line, "async "), " ")
			switch {
			case inPattern && keyword == "":
				names = []string{strings.Trim(line[strings.LastIndexByte(strings.TrimRight(line, " "), ' ')+1:], ",\r\n")}
			case keyword == "var":
				declared, _, _ := strings.Cut(rest, " = ")
				names = identifier.FindAllString(declared, -1)
			case keyword == "function", keyword == "function*", keyword == "class":
				names = identifier.FindAllString(rest, 1)
			}
			inPattern = inPattern && keyword == "" || keyword == "var" && strings.TrimSpace(rest) == "{"
			for _, name := range names {
				if !yield(name, line) {
					return
				}
			}
		}
	}
}

// standIn returns the expression that a library's top-level name stands for.
func (s section) standIn(name, line string) string {
	module := fmt.Sprintf("%s(%q)", LibraryRequire, s.specifier())
	stem := strings.TrimSuffix(path.Base(s.file), path.Ext(s.file))
	isMain := stem == "index" || stem == path.Base(s.pkg) || stem == "external" || s.specifier() != s.pkg
	switch bare := strings.TrimRight(name, "0123456789"); {
	case strings.Contains(line, "__commonJS("):
		return "() => " + module
	case strings.Contains(line, "__esm("):
		return "() => {}"
	case strings.HasSuffix(bare, "_exports") || strings.HasSuffix(bare, "_default"):
		if isMain {
			return module
		}
		return fmt.Sprintf("%s[%q]", module, stem)
	case name == stem || !isRenamed(name, bare):
		return module + "." + name
	default:
		return module + "." + bare
	}
}

// LibraryRequire is called in place of require for a package that is in the bundle.
const LibraryRequire = "__bundled"

// isRenamed tells the number that esbuild adds to a name that is taken from one that belongs to it, as in S3 or v4.
func isRenamed(name, bare string) bool {
	last := bare[len(bare)-1]
	hasOneDigit, isWord := len(name) == len(bare)+1, len(bare) > 2 && last >= 'a' && last <= 'z'
	return hasOneDigit && isWord && !slices.Contains([]string{"sha", "md", "utf", "ipv"}, strings.ToLower(bare))
}

// specifier returns what a program imports to get the section's module.
func (s section) specifier() string {
	stem := strings.TrimSuffix(s.file, path.Ext(s.file))
	isClientOfV2 := s.pkg == "aws-sdk" && path.Dir(stem) == "clients" && stem != "clients/all"
	isLodashFunction := (s.pkg == "lodash" || s.pkg == "lodash-es") && stem != "lodash" && stem != "index"
	if isClientOfV2 || isLodashFunction {
		return s.pkg + "/" + stem
	}
	return s.pkg
}
