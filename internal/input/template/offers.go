package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// Bounds that keep guessing linear. Past them no guess is made.
const (
	maxAlike   = 64   // offers under one name
	maxScanned = 1000 // offers that a name with gaps is compared with
)

// An offerKind is a way by which a stack makes an ARN known to others.
type offerKind int

const (
	exportName offerKind = iota
	functionName
	topicName
	storedValue // in Parameter Store
)

func kindOfName(isTopic bool) offerKind {
	if isTopic {
		return topicName
	}
	return functionName
}

// An offer is a function, a topic or a value under a name that another stack can know.
type offer struct {
	entry
	resource *Resource  // a function or a topic
	value    *tree.Node // or else the value of an output or a stored parameter
}

type offerName struct {
	kind offerKind
	name string
}

// A passing is one of the parameters that a resource passes to a stack.
type passing struct {
	by    *Resource
	value *tree.Node
	keys  []string // all that it passes
}

// offers index what the templates of a set make known.
type offers struct {
	byKind    map[offerKind][]offer
	byName    map[offerName][]offer // with the defaults of parameters
	byMeaning map[string][]offer    // outputs and functions, by meaningOf
	passed    map[string][]passing
}

// offers builds the index on first use, because that parses every template.
func (s *Set) offers() *offers {
	if s.links.offers == nil {
		index := &offers{map[offerKind][]offer{}, map[offerName][]offer{}, map[string][]offer{}, map[string][]passing{}}
		s.links.offers = index
		for _, t := range s.templatesWhere(func(*source.File) bool { return true }) {
			index.addTemplate(t)
		}
	}
	return s.links.offers
}

func (index *offers) addTemplate(t *Template) {
	for _, e := range t.outputs {
		if o := (offer{entry: e, value: e.node.Get("Value")}); e.isDeployable() {
			index.addMeaning(o)
			index.add(exportName, e.scope().pattern(e.node.Get("Export", "Name")), o)
		}
	}
	for _, r := range t.Resources() {
		switch o := (offer{entry: r.entry, resource: r}); {
		case r.isFunction():
			index.addMeaning(o)
			index.add(functionName, r.physicalName(), o)
		case r.Type == typeTopic:
			index.add(topicName, r.physicalName(), o)
		case r.Type == typeStoredValue:
			index.add(storedValue, r.scope().pattern(r.property("Name")), offer{entry: r.entry, value: r.property("Value")})
		default:
			index.addPassings(r)
		}
	}
}

func (index *offers) add(kind offerKind, name string, o offer) {
	if o.name = name; name != "" {
		filled := offerName{kind, o.template.withDefaults(name)}
		index.byKind[kind], index.byName[filled] = append(index.byKind[kind], o), append(index.byName[filled], o)
	}
}

func (index *offers) addMeaning(o offer) {
	if meaning := meaningOf(o.name); meaning != "" {
		index.byMeaning[meaning] = append(index.byMeaning[meaning], o)
	}
}

// meaningOf returns what names that stand for one provider have in common, or "" for one that any
// function's ARN may have. A name that says no more than that it is a provider's must be the same.
func meaningOf(name string) string {
	meaning := naming.OfProvider(name)
	if words := naming.Words(name); meaning == "" && (slices.Contains(words, "custom") || slices.Contains(words, "provider")) {
		return name
	}
	return meaning
}

// addPassings reads a property such as Parameters or CfnParameters: a map, or a list of keys and values.
func (index *offers) addPassings(r *Resource) {
	for _, property := range r.node.Get("Properties").Entries() {
		if !strings.HasSuffix(property.Key.Text, "Parameters") || !r.isStack() && !r.isCustom() && r.Type != typeStackSet {
			continue
		}
		fields := slices.Clone(property.Value.Fields)
		for _, item := range property.Value.Items {
			if key, value := item.Get("ParameterKey"), item.Get("ParameterValue"); key != nil && value != nil {
				fields = append(fields, tree.Field{Key: key, Value: value})
			}
		}
		keys := make([]string, len(fields))
		for i, field := range fields {
			keys[i] = field.Key.Text
			index.passed[keys[i]] = append(index.passed[keys[i]], passing{r, field.Value, keys})
		}
	}
}

func fewEnough[T any](alike []T) []T {
	if len(alike) > maxAlike {
		return nil
	}
	return alike
}

// followOffers returns the ends of each offer.
func followOffers(found []offer, tr trail) [][]end {
	var places [][]end
	for _, o := range found {
		if o.resource != nil {
			places = append(places, []end{{resource: o.resource, chain: tr.hop(o.resource.Span, "%s of %s (inferred)", o.name, o.template.Stack.Name).chain}})
		} else if o.value != nil {
			places = append(places, o.scope().follow(o.value, tr.hop(o.value.Span, "%s of %s (inferred)", o.name, o.template.Stack.Name)))
		}
	}
	return places
}
