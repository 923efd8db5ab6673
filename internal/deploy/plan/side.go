package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const (
	tokenKey   = "ServiceToken"
	timeoutKey = "ServiceTimeout"
)

// A Side is one version of some stacks.
type Side struct {
	Dir       string // templates are paired by their paths from here
	Templates []*template.Template
	// Subjects are the custom resources of the Templates, and of CDK source.
	Subjects []*lifecycle.Subject
	Store    *source.Store
	// Damaged is set if some input could not be read, so that a missing stack proves nothing.
	Damaged bool
}

// comparedParts are what a resource is compared by.
type comparedParts struct {
	at       template.Deployed // zero for CDK source
	settings *expression       // its properties, with the token and the timeout
	isAlone  bool              // it is deployed only if a nested template is deployed by itself too
	when     *expression       // the conditions under which it is deployed
}

// isInSource reports whether the resource was read from CDK source, so that no template holds it.
func (f comparedParts) isInSource() bool { return f.at.In == nil }

// A side is a Side with its indexes.
type side struct {
	Side
	roots     []*template.Instance
	all       []*template.Instance
	versions  []*Version
	deployed  map[template.Deployed]*Version
	declared  map[string][]*Version          // those of CDK source, by construct path
	functions map[string][]template.Deployed // by logical id
	files     map[*model.Function][]*source.File
	subjects  map[*model.Resource][]*lifecycle.Subject
	byStack   map[*model.Stack][]*model.Resource
}

func newSide(input Side) *side {
	s := &side{
		Side: input, roots: template.Instances(input.Templates), deployed: map[template.Deployed]*Version{},
		declared: map[string][]*Version{}, functions: map[string][]template.Deployed{}, files: map[*model.Function][]*source.File{},
	}
	s.subjects, s.byStack = map[*model.Resource][]*lifecycle.Subject{}, map[*model.Stack][]*model.Resource{}
	var inSource []*model.Resource
	for _, subject := range input.Subjects {
		resource := subject.Resource
		if s.subjects[resource] == nil {
			s.byStack[resource.Stack] = append(s.byStack[resource.Stack], resource)
			if resource.Stack.Notation.IsSource() {
				inSource = append(inSource, resource)
			}
		}
		s.subjects[resource] = append(s.subjects[resource], subject)
		s.noteFiles(subject)
	}
	s.addStacks(s.roots, func(*template.Instance, *model.Resource) bool { return true })
	for _, resource := range inSource {
		s.addDeclared(&Version{Resource: resource, Subjects: s.subjects[resource], StackName: resource.Stack.Name})
	}
	return s
}

// addStacks adds top-level stacks with those that they nest, and the resources in them that are wanted.
func (s *side) addStacks(roots []*template.Instance, wanted func(*template.Instance, *model.Resource) bool) {
	first := len(s.all)
	s.all = append(s.all, roots...)
	for i := first; i < len(s.all); i++ {
		in := s.all[i]
		for _, r := range in.Resources() {
			d := template.Deployed{In: in, Resource: r}
			if child := d.Child(); child != nil {
				s.all = append(s.all, child)
			} else if r.Type == aws.FunctionType || r.Type == aws.SAMFunctionType {
				s.functions[r.ID] = append(s.functions[r.ID], d)
			}
		}
		for _, resource := range s.byStack[in.Stack] {
			if wanted(in, resource) {
				s.addDeployed(&Version{Resource: resource, Subjects: s.subjects[resource], StackName: s.stackName(in)}, in)
			}
		}
	}
}

// noteFiles records the source files that were read for a subject's handlers.
func (s *side) noteFiles(subject *lifecycle.Subject) {
	for _, life := range []*lifecycle.Lifecycle{subject.Life, subject.Complete} {
		if life == nil {
			continue
		}
		for _, file := range subject.Files {
			if isSource(file.Path) && !slices.Contains(s.files[life.Function], file) {
				s.files[life.Function] = append(s.files[life.Function], file)
			}
		}
	}
}

func (s *side) addDeployed(v *Version, in *template.Instance) {
	v.at = template.Deployed{In: in, Resource: in.Resource(v.ID)}
	v.settings, v.when = v.at.Settings(), &expression{Op: template.List}
	for _, d := range lineage(v.at) {
		switch when := d.When(); {
		case !when.Is(template.Literal):
			v.when.Args = append(v.when.Args, when)
		case when.Text != "true":
			return // the parent's parameters switch it off
		}
	}
	s.versions, s.deployed[v.at] = append(s.versions, v), v
}

func (s *side) addDeclared(v *Version) {
	v.settings, v.when = &expression{Op: template.Map}, &expression{Op: template.List}
	add := func(name string, value *expression) {
		v.settings.Names, v.settings.Args = append(v.settings.Names, name), append(v.settings.Args, value)
	}
	add(tokenKey, fromValue(v.Token, nil))
	add(timeoutKey, fromValue(v.Timeout, nil))
	properties := fromValue(v.Properties, nil)
	for _, name := range properties.Fields() {
		add(name, properties.Get(name))
	}
	s.versions, s.declared[v.sourceKey()] = append(s.versions, v), append(s.declared[v.sourceKey()], v)
}

func (v *Version) sourceKey() string { return cmp.Or(v.Path, v.StackName+"/"+v.ID) }

// deployment returns where a function is declared: in the given stack if it can be. It is zero for CDK source.
func (s *side) deployment(function *model.Function, near *template.Instance) (found template.Deployed) {
	for _, d := range s.functions[function.ID] {
		if slices.Contains(d.Functions(), function) && (found.In == nil || d.In == near) {
			found = d
		}
	}
	return found
}

// fromValue converts what only the model has. In a template, given as in, the gaps of a text are
// references; in CDK source, a value that is not known is told by what it is made from.
func fromValue(v model.Value, in *template.Instance) *expression {
	e := &expression{Text: v.Text, Span: v.Span}
	switch v.Kind {
	case model.Absent:
		return nil
	case model.Map:
		e.Op = template.Map
		for _, field := range v.Fields {
			e.Names, e.Args = append(e.Names, field.Name), append(e.Args, fromValue(field.Value, in))
		}
	case model.List:
		e.Op = template.List
		for _, item := range v.Items {
			e.Args = append(e.Args, fromValue(item, in))
		}
	case model.Choice:
		e.Op = template.Choice
		for i, item := range v.Items {
			e.Names, e.Args = append(e.Names, strings.Repeat("|", i)), append(e.Args, fromValue(item, in))
		}
	case model.Unknown:
		return fromUnknown(v, in)
	default:
	}
	return e
}

func fromUnknown(v model.Value, in *template.Instance) *expression {
	origins := &expression{Op: template.Call, Text: "a value of the app", Span: v.Span}
	for _, ref := range v.Refs {
		origins.Args = append(origins.Args, &expression{Text: ref.Name + "." + ref.Attribute})
	}
	if v.Text == "" {
		return origins
	}
	joined := &expression{Op: template.Join, Span: v.Span}
	for rest := v.Text; rest != ""; {
		literal, gap, found := strings.Cut(rest, "${")
		name, after, _ := strings.Cut(gap, "}")
		joined.Args, rest = append(joined.Args, &expression{Text: literal}), after
		switch {
		case !found:
		case in == nil || name == "...":
			joined.Args = append(joined.Args, origins)
		default:
			joined.Args = append(joined.Args, in.Reference(name))
		}
	}
	return joined
}
