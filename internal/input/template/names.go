package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// physicalName returns the name that a function or a topic is given, or "".
func (r *Resource) physicalName() string {
	switch {
	case r.isFunction():
		return r.scope().pattern(r.property("FunctionName"))
	case r.Type == typeTopic:
		return r.scope().pattern(r.property("TopicName"))
	}
	return ""
}

func (t *Template) byPhysicalName() map[string][]*Resource {
	if t.named == nil {
		t.named = map[string][]*Resource{}
		for _, r := range t.resources {
			if name := r.physicalName(); name != "" {
				t.named[name] = append(t.named[name], r)
			}
		}
	}
	return t.named
}

// resourceNamed finds the function or topic with a physical name. In another template, the name
// must not depend on the stack: the same parameter can have another value there.
func (t *Template) resourceNamed(name string, isTopic bool) *Resource {
	fits := func(r *Resource) bool { return (r.Type == typeTopic) == isTopic && r.isDeployable() }
	if name == "" || strings.Contains(name, namelessGap) {
		return nil
	}
	own := t.byPhysicalName()[name]
	if i := slices.IndexFunc(own, fits); i >= 0 {
		return own[i]
	}
	if strings.Contains(strings.NewReplacer("${AWS::Region}", "", "${AWS::AccountId}", "").Replace(name), "${") {
		return nil
	}
	l := &t.set.links
	if l.named == nil {
		l.named = map[string][]*Resource{}
		for _, other := range t.set.templatesWhere(func(file *source.File) bool {
			return strings.Contains(file.Content, "FunctionName") || strings.Contains(file.Content, "TopicName")
		}) {
			for name, resources := range other.byPhysicalName() {
				l.named[name] = append(l.named[name], resources...)
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(l.named[name]), func(r *Resource) bool { return !fits(r) })
	if candidates = best(candidates, func(r *Resource) int { return t.nearness(r.template.File) }); len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}
