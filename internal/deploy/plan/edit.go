package plan

import (
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const codeName = "the code"

// An editKey is two versions of a function, each as one stack sees it.
type editKey struct {
	before, after     *model.Function
	beforeIn, afterIn *template.Instance
}

// handlerEdit says what changes in the user's handlers behind a resource.
func (p *planner) handlerEdit(before, after *Version) (worst Reason) {
	if after.Library {
		return worst
	}
	for i, provider := range after.Providers[:min(len(after.Providers), len(before.Providers))] {
		old := before.Providers[i]
		for _, pair := range [][2]*model.Function{{old.Handler, provider.Handler}, {old.IsComplete, provider.IsComplete}} {
			if pair[0] != nil && pair[1] != nil && !provider.Library {
				worst = worst.or(p.functionEdit(pair[0], pair[1], before.at.In, after.at.In))
			}
		}
	}
	return worst
}

func (r Reason) or(other Reason) Reason {
	if other.Certainty > r.Certainty {
		return other
	}
	return r
}

// functionEdit says whether a function's code or environment changes.
func (p *planner) functionEdit(before, after *model.Function, beforeIn, afterIn *template.Instance) Reason {
	key := editKey{before, after, beforeIn, afterIn}
	edit, known := p.edits[key]
	if !known {
		p.edits[key] = edit // the environment can refer to a resource that the function serves
		a, b := p.before.deployment(before, beforeIn), p.after.deployment(after, afterIn)
		edit = p.codeEdit(before, after, a, b).
			or(Reason{p.compare(fromValue(before.Handler, a.In), fromValue(after.Handler, b.In)), "the Handler setting", after.Handler.Span}).
			or(p.environmentEdit(before, after, beforeIn, afterIn, false)).
			or(Reason{p.compare(setting(a, "Layers"), setting(b, "Layers")).atMost(May), codeName + " in a layer", after.Span})
		edit.Span = edit.Span.Or(after.Span)
		p.edits[key] = edit
	}
	return edit
}

func setting(function template.Deployed, name string) *expression {
	if function.In == nil {
		return nil
	}
	return function.Settings().Get(name)
}

// environmentEdit compares the variables of two functions; with shared, only those that both have.
func (p *planner) environmentEdit(before, after *model.Function, beforeIn, afterIn *template.Instance, shared bool) (worst Reason) {
	variables := func(s *side, function *model.Function, near *template.Instance) *expression {
		if d := s.deployment(function, near); d.In != nil {
			return setting(d, "Environment").Get("Variables")
		}
		return fromValue(function.Environment, nil)
	}
	a, b := variables(p.before, before, beforeIn), variables(p.after, after, afterIn)
	for _, name := range fieldsOf(a, b) {
		if shared && (a.Get(name) == nil || b.Get(name) == nil) {
			continue
		}
		worst = worst.or(Reason{p.compare(a.Get(name), b.Get(name)), "the environment variable " + name, after.Environment.Get(name).Span})
	}
	return worst
}

func (p *planner) codeEdit(before, after *model.Function, a, b template.Deployed) Reason {
	old, current := p.before.program(before), p.after.program(after)
	if len(old) == 0 || len(current) == 0 {
		return p.locationEdit(after, a, b)
	}
	if at, differs := firstEdit(old, current); differs {
		return Reason{changed, codeName, at.Or(after.Code.Span)}
	}
	if after.Code.Inline != nil {
		edit := Reason{Name: "a value in " + codeName}
		for i, value := range after.Code.Substitutions[:min(len(after.Code.Substitutions), len(before.Code.Substitutions))] {
			edit = edit.or(Reason{p.compare(fromValue(before.Code.Substitutions[i], a.In), fromValue(value, b.In)), edit.Name, value.Span})
		}
		return edit
	}
	if before.Code.Dir == after.Code.Dir {
		// Both sides lead to today's source, so only the key of what was built from it can tell.
		return p.locationEdit(after, a, b)
	}
	return p.packageEdit(before, after, current)
}

// locationEdit says whether code that cannot be compared is fetched from somewhere else.
func (p *planner) locationEdit(function *model.Function, a, b template.Deployed) Reason {
	place := func(d template.Deployed) *expression {
		code := setting(d, "Code")
		if code == nil {
			code = setting(d, "CodeUri")
		}
		parts := []*expression{setting(d, "ImageUri"), setting(d, "InlineCode")}
		if !code.Is(template.Map) {
			return &expression{Op: template.List, Args: append(parts, code)}
		}
		// The same key in another bucket is the same code.
		for _, name := range []string{"S3Key", "S3ObjectVersion", "Key", "Version", "ImageUri", "ZipFile"} {
			parts = append(parts, code.Get(name))
		}
		return &expression{Op: template.List, Args: parts}
	}
	d := p.compare(place(a), place(b))
	if function.Code.Inline == nil && function.Code.Unseen == nil && !function.Code.Inferred && setting(b, "CodeUri").Is(template.Literal) {
		d = d.atMost(May) // a local path can be spelled in many ways
	}
	return Reason{d, codeName, function.Code.Span}
}

// program returns the source of a function as far as it was read, or nothing.
func (s *side) program(function *model.Function) []codeFile {
	if text := function.Code.Inline; text != nil {
		return []codeFile{{text, inlineExtension(function)}}
	}
	var units []codeFile
	for _, file := range s.files[function] {
		units = append(units, codeFile{file.Text(), filepath.Ext(file.Path)})
	}
	return units
}

// firstEdit finds code that only one version has, and where it is if the new one has it.
func firstEdit(before, after []codeFile) (at source.Span, differs bool) {
	before, after = slices.Clone(before), slices.Clone(after)
	for _, isSame := range []func(a, b codeFile) bool{
		func(a, b codeFile) bool { return a.Content == b.Content },
		func(a, b codeFile) bool { _, differs := a.firstDifference(b); return !differs },
	} {
		after = slices.DeleteFunc(after, func(b codeFile) bool {
			i := slices.IndexFunc(before, func(a codeFile) bool { return isSame(a, b) })
			if i >= 0 {
				before = slices.Delete(before, i, i+1)
			}
			return i >= 0
		})
	}
	if len(after) == 0 {
		return at, len(before) > 0
	}
	edited := after[0]
	at = edited.Span(0, 0)
	for _, old := range before {
		if filepath.Base(old.Span(0, 0).Path()) == filepath.Base(at.Path()) || len(before) == 1 {
			at, _ = old.firstDifference(edited)
			break
		}
	}
	return at, true
}
