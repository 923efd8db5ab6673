package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/serverless"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// readServices parses the Serverless Framework services that include other files. A file that
// supplies resources is read as a part of its service, and not once more on its own.
func (s *Set) readServices() {
	included := map[*source.File]bool{}
	for _, u := range s.parseWhere(func(u *unit) bool {
		return strings.Contains(u.File.Content, "${file(") && serverless.Sniff([]byte(u.File.Content))
	}) {
		for _, t := range u.templates {
			for _, r := range t.resources {
				included[r.Span.File] = r.Span.File != u.File
			}
		}
	}
	s.units = slices.DeleteFunc(s.units, func(u *unit) bool { return included[u.File] })
}

func (s *Set) addService(u *unit, root *tree.Node) {
	service := serverless.Convert(s.store, root)
	t := newTemplate(s, u, service.Template)
	t.built = service.Built
	u.templates, u.included = append(u.templates, t), append(u.included, service.Included...)
	for _, span := range service.Unread {
		line := 0 // of the service's own file
		if span.File == u.File {
			line = span.Position().Line
		}
		u.passOver(line, "these resources cannot be resolved before deployment", remedyPackage)
	}
}
