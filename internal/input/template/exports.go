package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// wildcard stands for a gap in the name of an export.
const wildcard = "\x00"

// stackOutput returns the output that Fn::GetStackOutput reads from another stack of the assembly.
func (s scope) stackOutput(argument *tree.Node) (entry, bool) {
	if !s.synthesized {
		return entry{}, false
	}
	name := s.pattern(argument.Get("StackName"))
	units := s.set.parseWhere(func(u *unit) bool { return name != "" && u.StackName == name })
	if len(units) != 1 || len(units[0].templates) == 0 {
		return entry{}, false
	}
	return units[0].templates[0].output(s.pattern(argument.Get("OutputName")))
}

// exporter returns the output that an import means. Parameters and stack names in either name
// match anything, so the answer must be the only one, or the nearest.
func (t *Template) exporter(name string) (entry, bool) {
	l := t.set.indexExports()
	name = gapsAsWildcards(name)
	if len(strings.Trim(name, wildcard+"-_:")) == 0 {
		return entry{}, false
	}
	candidates := l.exports[name]
	if len(candidates) == 0 {
		for _, pattern := range l.wildcards {
			if matches(pattern, name) {
				candidates = append(candidates, l.exports[pattern]...)
			}
		}
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(e entry) bool { return e.template == t })
	if candidates = best(candidates, func(e entry) int { return t.nearness(e.template.File) }); len(candidates) != 1 {
		return entry{}, false
	}
	return candidates[0], true
}

func (s *Set) indexExports() *links {
	l := &s.links
	if l.exports != nil {
		return l
	}
	l.exports = map[string][]entry{}
	for _, t := range s.templatesWhere(func(file *source.File) bool { return strings.Contains(file.Content, "Export") }) {
		for _, e := range t.outputs {
			name := gapsAsWildcards(e.scope().pattern(e.node.Get("Export", "Name")))
			if strings.Trim(name, wildcard+"-_:") == "" || !e.isDeployable() {
				continue
			}
			if l.exports[name] == nil && strings.Contains(name, wildcard) {
				l.wildcards = append(l.wildcards, name)
			}
			l.exports[name] = append(l.exports[name], e)
		}
	}
	return l
}

func gapsAsWildcards(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		if out.WriteString(before); !found {
			return out.String()
		}
		out.WriteString(wildcard)
		_, text, _ = strings.Cut(after, "}")
	}
}

// matches reports whether a text fits a pattern that has at least one wildcard.
func matches(pattern, text string) bool {
	pieces := strings.Split(pattern, wildcard)
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}
