package template

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// links index how the templates of a set refer to each other. Each index is built on first use,
// because building it parses files that are not otherwise needed.
type links struct {
	byName    map[string][]*unit
	byTail    map[[2]string][]*unit // by the file's name and that of its directory
	byStem    map[string][]*unit
	children  map[*Resource]*unit
	parents   map[*unit][]*Resource
	exports   map[string][]entry // by name, with each gap as a wildcard
	wildcards []string           // the keys of exports that have gaps
	named     map[string][]*Resource
	offers    *offers
}

// nestedUnit returns the file of a nested stack, or nil.
func (r *Resource) nestedUnit() *unit {
	l := &r.template.set.links
	child, known := l.children[r]
	if !known && r.isStack() {
		if l.children == nil {
			l.children = map[*Resource]*unit{}
		}
		l.children[r] = nil // a location can refer to the stack's own outputs
		child = r.findNestedUnit()
		l.children[r] = child
	}
	return child
}

func (r *Resource) findNestedUnit() *unit {
	t := r.template
	location := r.property("TemplateURL")
	if r.Type == typeApplication {
		location = r.property("Location")
	}
	if function, argument := location.Function(); function == "Rain::S3Http" || function == "Rain::S3" {
		location = argument
	}
	url := r.scope().pattern(location)
	local, unseen := r.stagedAsset(path.Base(url))
	switch {
	case unseen != nil:
		r.nestedFailure = unseen.Reason
		return nil
	case local == "" && isLocalPath(url):
		local = t.localPath(url)
	case local == "":
		return cmp.Or(t.set.unitAtURL(url, r), t.set.unitRenamedTo(t.withDefaults(url), r))
	}
	file, err := t.set.store.Read(local, source.MaxTemplateSize)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) { // a build may produce it
			return t.set.unitRenamedTo(url, r)
		}
		r.nestedFailure = err.Error()
		return nil
	}
	return t.set.unit(Input{File: file, Assets: t.unit.Assets})
}

func isLocalPath(text string) bool {
	return text != "" && !strings.Contains(text, "://") && !strings.Contains(text, "${") && !strings.Contains(text, "{{")
}

// localPath resolves a path as packaging does: from the template's directory.
func (t *Template) localPath(name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(t.File.Path), name)
}

// unitAtURL finds the input that is published at a URL. It has the URL's file name, or lies in a
// directory that the URL names if packaging renamed it, and it fits what the stack passes and reads.
// Of several, it is the one that shares most of the URL's path, and then the nearest.
func (s *Set) unitAtURL(url string, stack *Resource) *unit {
	const parametersThatIdentify = 3
	segments := strings.FieldsFunc(url, func(r rune) bool { return r == '/' || r == '}' })
	slices.Reverse(segments)
	fitting := func(units []*unit) []*unit {
		return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !s.mayDeploy(stack, u) })
	}
	var candidates []*unit
	// Thousands of files may have the name. If one of them has the directory too, the rest cannot win.
	if len(segments) > 1 && len(s.unitsAt(segments[0], stack.template)) > 0 {
		candidates = fitting(s.links.byTail[[2]string(segments)])
	}
	for i, segment := range segments {
		if len(candidates) > 0 || i > 0 && len(stack.property("Parameters").Entries()) < parametersThatIdentify {
			break
		}
		candidates = fitting(s.unitsAt(segment, stack.template))
	}
	candidates = best(candidates, func(u *unit) int {
		own := pathSegments(u.File)
		slices.Reverse(own)
		return commonPrefix(own, segments)
	})
	candidates = best(candidates, func(u *unit) int { return stack.template.nearness(u.File) })
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// unitRenamedTo finds the input that a build publishes at a URL under another extension or with a
// version, as queue.yaml may become queue-v2.template. It must fit a stack that passes or reads something.
func (s *Set) unitRenamedTo(url string, stack *Resource) *unit {
	if s.links.byStem == nil {
		s.links.byStem = map[string][]*unit{}
		for _, u := range s.units {
			s.links.byStem[stemOf(u.File.Path)] = append(s.links.byStem[stemOf(u.File.Path)], u)
		}
	}
	stem := stemOf(path.Base(url))
	if stem == "" || stem == "template" || stack.property("Parameters") == nil && len(stack.template.readsOf(stack)) == 0 {
		return nil
	}
	candidates := slices.DeleteFunc(slices.Clone(fewEnough(s.links.byStem[stem])), func(u *unit) bool { return !s.mayDeploy(stack, u) })
	if candidates = best(candidates, func(u *unit) int { return stack.template.nearness(u.File) }); len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

func (s *Set) mayDeploy(stack *Resource, u *unit) bool {
	s.parse(u)
	return u != stack.template.unit && len(u.templates) > 0 && u.templates[0].fits(stack)
}

// unitsAt returns the inputs that have a name as their own or as that of one of their two nearest
// directories, unless that is a directory above the given template as well.
func (s *Set) unitsAt(name string, from *Template) []*unit {
	if s.links.byName == nil {
		s.links.byName, s.links.byTail = map[string][]*unit{}, map[[2]string][]*unit{}
		for _, u := range s.units {
			tail := [2]string{filepath.Base(u.File.Path), filepath.Base(filepath.Dir(u.File.Path))}
			s.links.byTail[tail] = append(s.links.byTail[tail], u)
			own := pathSegments(u.File)
			for _, segment := range slices.Compact(own[max(len(own)-3, 0):]) {
				s.links.byName[segment] = append(s.links.byName[segment], u)
			}
		}
	}
	if own := pathSegments(from.File); slices.Contains(own[:len(own)-1], name) {
		return nil
	}
	return s.links.byName[name]
}

// fits reports whether the template could be deployed by a stack resource: the parameters agree,
// and it has the outputs that are read.
func (t *Template) fits(stack *Resource) bool {
	passed := stack.property("Parameters")
	for _, field := range passed.Entries() {
		if _, declared := t.parameters[field.Key.Text]; !declared {
			return false
		}
	}
	for name, declaration := range t.parameters {
		if declaration.Get("Default") == nil && passed.Get(name) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(stack.template.readsOf(stack), func(read model.Read) bool {
		_, ok := t.output(strings.TrimPrefix(read.Attribute, "Outputs."))
		return !ok
	})
}

func pathSegments(file *source.File) []string { return strings.Split(filepath.ToSlash(file.Path), "/") }

func (t *Template) nearness(file *source.File) int {
	return commonPrefix(pathSegments(t.File), pathSegments(file))
}

func commonPrefix(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// best returns the candidates that share the highest score.
func best[T any](candidates []T, score func(T) int) []T {
	var top []T
	highest := 0
	for _, candidate := range candidates {
		switch n := score(candidate); {
		case top == nil || n > highest:
			top, highest = []T{candidate}, n
		case n == highest:
			top = append(top, candidate)
		}
	}
	return top
}

// templatesWhere parses the files that pass a test and returns their templates.
func (s *Set) templatesWhere(test func(*source.File) bool) []*Template {
	var templates []*Template
	for _, u := range s.parseWhere(func(u *unit) bool { return test(u.File) }) {
		templates = append(templates, u.templates...)
	}
	return templates
}

// parents returns the stack resources that deploy the template.
func (t *Template) parents() []*Resource {
	l := &t.set.links
	if l.parents == nil {
		l.parents = map[*unit][]*Resource{}
		for _, parent := range t.set.templatesWhere(mentionsNestedStack) {
			for _, r := range parent.resources {
				if child := r.nestedUnit(); child != nil && r.isDeployable() {
					l.parents[child] = append(l.parents[child], r)
				}
			}
		}
	}
	return l.parents[t.unit]
}

// output returns an output that can be deployed. The template may be nil.
func (t *Template) output(name string) (entry, bool) {
	if t != nil {
		for _, e := range t.outputs {
			if e.name == name {
				return e, e.isDeployable()
			}
		}
	}
	return entry{}, false
}
