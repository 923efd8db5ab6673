package lifecycle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// value converts a property, or with no name a variable or a substitution. Absent gives nil.
func (r *run) value(st *eval.State, v model.Value, property string, from eval.Origins) eval.Value {
	if property == "" {
		from = r.withParameters(from, v)
	}
	switch v.Kind {
	case model.Absent:
		return nil
	case model.Unknown:
		return r.unknownValue(v, property, from.Union(r.secretsOf(v)))
	case model.Choice:
		return r.choice(v, func(item model.Value) eval.Value { return r.value(st, item, property, from) })
	case model.List:
		return r.list(st, v, property, from, maxListConditions)
	case model.Map:
		o := eval.Object{Supplied: true, Extra: r.restOf(v, from)}
		for _, field := range v.Fields {
			if inner := r.value(st, field.Value, field.Name, from); inner != nil {
				o.Fields = append(o.Fields, eval.Field{Name: field.Name, Value: inner})
			}
		}
		return r.lib.New(st, o)
	default:
		scalar := &eval.Scalar{Kind: eval.StringKind, Text: v.Text, From: from}
		isBool := strings.EqualFold(v.Text, "true") || strings.EqualFold(v.Text, "false")
		if _, err := strconv.ParseFloat(v.Text, 64); property != "" && (isBool || err == nil) {
			scalar.Tag = r.lib.TagStringified(library.Stringified{Property: property, Span: v.Span, IsBool: isBool})
		}
		return scalar
	}
}

// restOf returns what stands for the members of a list or map that are out of view, or nil.
func (r *run) restOf(v model.Value, from eval.Origins) eval.Value {
	if !v.Open {
		return nil
	}
	return r.lib.Unknown(eval.Unknown{From: from, Traits: eval.NotNull | eval.Input})
}

// maxListConditions bounds the conditions for each side of which a list is made.
const maxListConditions = 3

// list converts a list. If a condition leaves an item out, each of its sides has a list of its own.
// Past the given number of conditions, such items become members that may or may not be there.
func (r *run) list(st *eval.State, v model.Value, property string, from eval.Origins, conditions int) eval.Value {
	if first := slices.IndexFunc(v.Items, model.Value.IsOptional); first >= 0 && conditions > 0 {
		choice := v.Items[first]
		lists := choice
		lists.Items = make([]model.Value, len(choice.Items))
		for side := range choice.Items {
			lists.Items[side] = v
			lists.Items[side].Items = slices.Clone(v.Items)
			for i, item := range v.Items {
				if i == first || choice.Condition != "" && item.Condition == choice.Condition && len(item.Items) == len(choice.Items) {
					lists.Items[side].Items[i] = item.Items[side]
				}
			}
		}
		return r.choice(lists, func(list model.Value) eval.Value { return r.list(st, list, property, from, conditions-1) })
	}
	o := eval.Object{Kind: eval.List, Extra: r.restOf(v, from)}
	for _, item := range v.Items {
		if inner := r.value(st, item, property, from); eval.MayBeAbsent(inner) {
			o.Extra = r.lib.Either(st, append(st.Alternatives(inner), o.Extra)...)
		} else {
			o.Items = append(o.Items, inner)
		}
	}
	return r.lib.New(st, o)
}

func (r *run) withParameters(from eval.Origins, v model.Value) eval.Origins {
	for _, ref := range v.Refs {
		s := eval.Source{Kind: origin.Setting, Name: "the function's settings"}
		if ref.Kind == model.Parameter {
			s = eval.Source{Kind: origin.Parameter, Name: ref.Name, Span: ref.Span}
		}
		from = from.Union(r.lib.Origin(s))
	}
	return from
}

func (r *run) unknownValue(v model.Value, property string, from eval.Origins) eval.Value {
	u := eval.Unknown{From: from, Traits: eval.NotNull | eval.Input}
	if mayBeList(v) {
		return r.lib.Unknown(u)
	}
	if v.Text != "" {
		u.Traits |= eval.IsString
	}
	isParameter := len(v.Refs) == 1 && v.Refs[0].Kind == model.Parameter && v.Text == "${"+v.Refs[0].Name+"}"
	switch {
	case (isParameter || v.IsBool) && property != "":
		u.Tag = r.lib.TagStringified(library.Stringified{Property: property, Span: v.Span, IsBool: v.IsBool})
	case !isParameter && v.Text != "":
		u.Traits, u.Text = u.Traits|eval.Truthy, v.Text
	case !isParameter && v.Pattern() != model.UnnamedGap:
		u.Traits |= eval.Truthy
	}
	return r.noteSpelling(r.lib.Unknown(u), v.Pattern())
}

// listAttribute matches the attributes that can be lists, such as NetworkInterfaceIds, and not Address or Status.
var listAttribute = lazy.NewRegexp(`([^su]s|List)$`)

// mayBeList reports whether a value is just one reference, to something that is perhaps not a string.
func mayBeList(v model.Value) bool {
	if len(v.Refs) != 1 {
		return false
	}
	ref := v.Refs[0]
	return ref.Kind == model.Unread && v.Text == "${"+ref.Name+"}" ||
		ref.Kind == model.Attribute && v.Text == "${"+ref.Name+"."+ref.Attribute+"}" && listAttribute.MatchString(ref.Attribute)
}

// A conditionKey identifies the Choices that share a selector.
type conditionKey struct {
	condition    string
	alternatives int
}

// choice converts a Choice; those on one condition stay in step.
func (r *run) choice(v model.Value, convert func(model.Value) eval.Value) eval.Value {
	const maxChoices = 32
	if len(v.Items) == 0 || len(v.Items) > maxChoices {
		return r.lib.Data(eval.Origins{})
	}
	switch holds, isSettled := r.subject.Provider.Settled[v.Condition]; {
	case !isSettled || len(v.Items) != 2:
	case holds:
		return convert(v.Items[0])
	default:
		return convert(v.Items[1])
	}
	key := conditionKey{v.Condition, len(v.Items)}
	selector := r.selectors[key]
	if selector == nil || v.Condition == "" {
		selector = r.lib.NewSelector(len(v.Items))
		if r.selectors == nil {
			r.selectors = map[conditionKey]*eval.Selector{}
		}
		r.selectors[key] = selector
	}
	alternatives := make([]eval.Value, len(v.Items))
	for i, item := range v.Items {
		alternatives[i] = convert(item)
	}
	return selector.Of(alternatives...)
}

// placeholder returns the value of a name or string that the template fills in, or nil.
func (r *run) placeholder(text string) eval.Value {
	if !strings.Contains(text, source.PlaceholderPrefix) {
		return nil
	}
	u := eval.Unknown{Traits: eval.NotNull | eval.Input, Text: text}
	spelling := text
	for i, substitution := range r.life.Function.Code.Substitutions {
		if name := source.Placeholder(i); strings.Contains(text, name) {
			u.Text = strings.ReplaceAll(u.Text, name, eval.Gap)
			spelling = strings.ReplaceAll(spelling, name, substitution.Pattern())
			for inner := range substitution.All() {
				u.From = r.withParameters(u.From, inner).Union(r.secretsOf(inner))
			}
		}
	}
	if u.Text != eval.Gap {
		u.Traits |= eval.Truthy
	}
	return r.noteSpelling(r.lib.Derive(nil, text, u), spelling)
}

func isLiteral(v model.Value) bool {
	for inner := range v.All() {
		if inner.Kind == model.Unknown || inner.Open {
			return false
		}
	}
	return true
}
