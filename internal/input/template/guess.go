package template

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// A lead is one way to guess where a token comes from. It returns the ends of each place that fits.
type lead func(trail) [][]end

// guess follows a token that no template supplies for certain. The first lead that finds anything
// decides. If it does not come to one provider, the token is lost as before, and still sought.
func (s scope) guess(sought source.Label, tr trail, lost []end, leads ...lead) []end {
	if tr.inferred != nil {
		return lost // one guess does not rest on another
	}
	found, known := s.guesses[sought]
	for i := 0; !known && found == nil && i < len(leads); i++ {
		places := slices.DeleteFunc(leads[i](trail{inferred: &sought}), func(ends []end) bool {
			return !slices.ContainsFunc(ends, func(e end) bool { return e.resource != nil })
		})
		if len(places) > 0 {
			found, known = s.onlyProvider(places), true
		}
	}
	if s.guesses == nil {
		s.guesses = map[source.Label][]end{}
	}
	if s.guesses[sought] = found; found == nil {
		lost[0].sought = &sought
		return lost
	}
	ends := slices.Clone(found)
	for i, e := range ends {
		ends[i] = end{resource: e.resource, unseen: e.unseen, inferred: &sought, chain: slices.Concat(tr.chain, e.chain)}
	}
	return ends
}

// onlyProvider returns the ends of the places if all lead to one function. Functions with one
// logical id, as the YAML and the JSON form of a template have, count as one; the nearest is taken.
func (t *Template) onlyProvider(places [][]end) []end {
	target := func(ends []end) *Resource {
		return ends[slices.IndexFunc(ends, func(e end) bool { return e.resource != nil })].resource
	}
	first := target(places[0])
	isOther := func(ends []end) bool {
		r := target(ends)
		return r != first && (r.ID != first.ID || naming.OfProvider(r.ID) == "" && !haveSameCode(r, first))
	}
	if slices.ContainsFunc(places, isOther) {
		return nil
	}
	return best(places, func(ends []end) int { return t.nearness(target(ends).template.File) })[0]
}

func haveSameCode(a, b *Resource) bool {
	place := func(r *Resource) string {
		if !r.isFunction() {
			return r.Span.Path()
		}
		code := r.Functions()[0].Code
		if code.Inline != nil {
			return strings.TrimSpace(code.Inline.Content)
		}
		return cmp.Or(code.Dir, code.Asset)
	}
	return place(a) == place(b)
}

// guessParameter looks for what a parameter is given when no parent is in view.
func (s scope) guessParameter(name string, tr trail, lost []end) []end {
	declaration := s.parameters[name]
	byDefault := func(tr trail) [][]end {
		switch value := declaration.Get("Default").Scalar(); {
		case strings.HasPrefix(declaration.Get("Type").Scalar(), "AWS::SSM::Parameter::Value"):
			return s.published(storedValue, value)(tr)
		case strings.HasPrefix(value, "arn:"):
			name, isTopic := nameInARN(value)
			return s.published(kindOfName(isTopic), name)(tr)
		default:
			return s.published(functionName, value)(tr)
		}
	}
	sought := source.Label{Span: s.root.Get("Parameters").Field(name).Key.Span, Message: name}
	return s.guess(sought, tr, lost, s.passers(name), byDefault, s.namedLike(name))
}

// guessImport looks for an export whose name the import's may become.
func (s scope) guessImport(name string, at source.Span, tr trail, lost []end) []end {
	leads := []lead{s.published(exportName, name)}
	if naming.IsGap(name) {
		leads = append(leads, s.namedLike(strings.Trim(name, "${}")))
	}
	return s.guess(source.Label{Span: at, Message: name}, tr, lost, leads...)
}

// passers leads to the resources that pass a parameter to this template by a way that is not
// understood: a URL that a build rewrites, a stack set, or a custom resource that makes a stack.
// All that such a resource passes must be declared here.
func (s scope) passers(name string) lead {
	const identifying = 3 // so many parameters are evidence enough, whatever the name
	return func(tr trail) [][]end {
		var places [][]end
		for _, p := range fewEnough(s.set.offers().passed[name]) {
			isUndeclared := func(key string) bool { return s.parameters[key] == nil }
			if p.by.template != s.Template && p.by.nestedUnit() == nil && !slices.ContainsFunc(p.keys, isUndeclared) &&
				(len(p.keys) >= identifying || naming.OfProvider(name) != "") {
				places = append(places, p.by.scope().follow(p.value, tr.hop(p.value.Span, "parameter %s, passed by %s (inferred)", name, p.by.ID)))
			}
		}
		return places
	}
}

// namedLike leads to the outputs of other templates that are named like a parameter, or else to such functions.
func (s scope) namedLike(name string) lead {
	return func(tr trail) [][]end {
		alike := slices.DeleteFunc(slices.Clone(fewEnough(s.set.offers().byMeaning[meaningOf(name)])), func(o offer) bool { return o.template == s.Template })
		if slices.ContainsFunc(alike, func(o offer) bool { return o.name == name }) {
			alike = slices.DeleteFunc(alike, func(o offer) bool { return o.name != name })
		}
		return followOffers(alike, tr)
	}
}

// published leads to what the templates publish under a name, with the defaults of parameters on
// either side, or else under a name that can become it.
func (s scope) published(kind offerKind, name string) lead {
	return func(tr trail) [][]end {
		if name == "" {
			return nil
		}
		index := s.set.offers()
		filled := s.withDefaults(name)
		found := index.byName[offerName{kind, filled}]
		if all := index.byKind[kind]; len(found) == 0 && len(all) <= maxScanned {
			found = slices.DeleteFunc(slices.Clone(all), func(o offer) bool { return !mayBecome(o.name, filled) && !mayBecome(name, o.name) })
		}
		return followOffers(fewEnough(found), tr)
	}
}

// mayBecome reports whether a name with gaps can turn into another, and says enough for that to mean something.
func mayBecome(pattern, name string) bool {
	return naming.Matches(pattern, name) && naming.OfProvider(pattern) != ""
}

// guessStack looks for the template of a nested stack whose URL is wholly a parameter or a
// placeholder: the one that fits the stack, and has an output with a telling name.
func (s scope) guessStack(stack *Resource, output string, tr trail, lost []end) []end {
	if url := s.pattern(stack.property("TemplateURL")); !naming.IsGap(url) {
		return lost
	}
	return s.guess(source.Label{Span: stack.Span, Message: stack.ID + ".Outputs." + output}, tr, lost, func(tr trail) [][]end {
		tr.entered = []*Resource{stack}
		return followOffers(slices.DeleteFunc(slices.Clone(fewEnough(s.set.offers().byMeaning[meaningOf(output)])), func(o offer) bool {
			return o.name != output || o.template == s.Template || !o.template.fits(stack)
		}), tr)
	})
}

// storedName returns the name in a dynamic reference to Parameter Store, or "".
func storedName(text string) string {
	rest, ok := strings.CutPrefix(text, "{{resolve:ssm:")
	if !ok {
		return ""
	}
	return splitOutsideGaps(strings.TrimSuffix(rest, "}}"))[0]
}

// stemOf returns what a template's file is called, apart from extensions, versions and the marks of packaging.
func stemOf(name string) string {
	name, _, _ = strings.Cut(filepath.Base(name), ".")
	return strings.Join(slices.DeleteFunc(naming.Words(name), func(word string) bool { return word == "version" || word == "packaged" }), "")
}

// withDefaults fills a text's gaps with the defaults of parameters. The result is a hint for
// finding something, never a value.
func (t *Template) withDefaults(text string) string {
	var out strings.Builder
	for p := range splitSub(&tree.Node{Kind: tree.String, Text: text}) {
		if value := t.parameters[p.variable].Get("Default"); value.IsScalar() && !strings.HasPrefix(t.parameters[p.variable].Get("Type").Scalar(), "AWS::SSM::") {
			out.WriteString(value.Text)
		} else {
			out.WriteString(p.text())
		}
	}
	return out.String()
}
