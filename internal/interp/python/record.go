package python

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A record is an instance of a dataclass, of a class of attrs, or of a named tuple.

const (
	fieldPath   = "%fieldOptions" // of what dataclasses.field returns
	recordField = "%record"       // marks a class whose annotated names are fields
)

func recordFunctions() stdlib.Table {
	return stdlib.Table{
		"collections.namedtuple": newNamedTupleClass,
		"typing.NamedTuple":      newNamedTupleClass,
		"dataclasses.is_dataclass": func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(eval.Bool(isRecord(c.State, c.Arg(0))))
		},
		"dataclasses.fields":  stdlib.SplitFirstArg(listFields),
		"dataclasses.astuple": toItemsOfRecord,
	}.
		With("", "dataclasses.dataclass pydantic.dataclasses.dataclass attrs.define attrs.frozen attr.define attr.frozen attr.s attr.dataclass", dataclass).
		With("", "dataclasses.field attrs.field attr.field attr.ib", func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: fieldPath, Fields: c.Named}))
		}).
		With("", "dataclasses.asdict attrs.asdict attr.asdict", stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(asDict(site(c), l.Snapshot(c.State, l.OrNothing(c.Arg(0))), 0))
		})).
		With("", "dataclasses.replace copy.replace attrs.evolve attr.evolve", stdlib.SplitFirstArg(replaceFields))
}

func dataclass(l *stdlib.Library, c *eval.Call) eval.Results {
	class, isClass := c.Arg(0).(*eval.Class)
	isStandard := c.Callee != nil && c.Callee.Path == "dataclasses.dataclass"
	if !isClass && len(c.Args) > 0 {
		return stdlib.Identity(l, c)
	} else if !isClass {
		factory, options := c.Callee, c.Named
		return c.Return(&eval.Native{Call: func(c *eval.Call) eval.Results {
			c.Callee, c.Named = factory, options
			return dataclass(l, c)
		}})
	}
	if frozen, _ := c.Keyword("frozen").(*eval.Scalar); frozen != nil && frozen.IsTruthy() {
		c.State.SetField(class.Members, frozenField, eval.True)
	}
	for _, name := range class.Def.Fields {
		fallback := c.State.Field(class.Members, name)
		if kind := kindOf(c.State, fallback); (kind == dictKind || kind == listKind && len(c.State.Object(fallback).Items) == 0) && isStandard {
			return crash(site(c), "ValueError", "the default of the field "+name+" is "+kind+", which needs a default_factory")
		}
	}
	c.State.SetField(class.Members, recordField, eval.True)
	if c.State.Field(class.Members, "__init__") == nil {
		c.State.SetField(class.Members, "__init__", &eval.Native{Call: func(c *eval.Call) eval.Results {
			self, isObject := c.Arg(0).(eval.Ref)
			if !isObject || classOf(c.State, self) == nil {
				return c.Return(eval.Null)
			}
			call := *c
			call.Args = c.Args[1:]
			return fillFields(self, &call)
		}})
	}
	return c.Return(class)
}

// fieldNames lists the fields of a record's class, those of its bases first.
func fieldNames(st *eval.State, class *eval.Class) []string {
	var all []string
	for _, ancestor := range slices.Backward(ancestorsOf(st, class)) {
		own, isOwn := ancestor.(*eval.Class)
		if !isOwn || st.Field(own.Members, recordField) == nil && !own.HasBase("NamedTuple") {
			continue
		}
		declared := slices.Clone(own.Def.Fields)
		for _, member := range st.Object(own.Members).Fields {
			if hasPath(st, member.Value, fieldPath) {
				declared = append(declared, member.Name)
			}
		}
		for _, name := range declared {
			if name != "_" && !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	return all
}

func isRecord(st *eval.State, v eval.Value) bool {
	class := classOf(st, v)
	return class != nil && fieldNames(st, class) != nil
}

// fillFields is the constructor of a record.
func fillFields(self eval.Ref, c *eval.Call) eval.Results {
	class, position := classOf(c.State, self), 0
	fields, declared := fieldNames(c.State, class), ancestorsOf(c.State, class)
	for _, named := range c.Named {
		if !slices.Contains(fields, named.Name) && !slices.Contains(fields, "_"+named.Name) && !eval.MayBeAbsent(c.State.Resolve(named.Value)) {
			return crash(site(c), "TypeError", class.Def.Name+" has no field "+named.Name)
		}
	}
	if len(c.Args) > len(fields) {
		return crash(site(c), "TypeError", class.Def.Name+" is given too many values")
	}
	results := c.Return(nil)
	for _, name := range fields {
		results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			fallback, _ := findMember(st, declared, name)
			given := c.On(st)
			given.More = nil
			var v eval.Value
			if !hasPath(st, fallback, fieldPath) || st.Field(fallback, "init") != eval.False {
				v = given.Arg(positionOf(st, fallback, position), name, strings.TrimPrefix(name, "_"))
			}
			return fieldValue(c.On(st), v, fallback, name).Then(func(st *eval.State, v eval.Value) eval.Results {
				st.SetField(self, name, v)
				return st.Gives(nil)
			})
		})
		if fallback, _ := findMember(c.State, declared, name); positionOf(c.State, fallback, position) >= 0 {
			position++
		}
	}
	return results.Then(func(st *eval.State, _ eval.Value) eval.Results {
		if finish := specialMethod(st, self, "__post_init__", "__attrs_post_init__"); finish != nil {
			return c.Invoke(st, c.Span, finish)
		}
		return st.Gives(eval.Null)
	})
}

// positionOf returns the next position, or -1 for a field that the constructor does not take by position.
func positionOf(st *eval.State, options eval.Value, next int) int {
	if hasPath(st, options, fieldPath) && (st.Field(options, "init") == eval.False || st.Field(options, "kw_only") == eval.True) {
		return -1
	}
	return next
}

// fieldValue gives what was passed for a field, and its default wherever nothing was.
func fieldValue(c *eval.Call, given, fallback eval.Value, name string) eval.Results {
	return c.Cases(c.State, given, func(st *eval.State, given eval.Value) eval.Results {
		hasOptions := hasPath(st, fallback, fieldPath)
		switch factory := stdlib.FirstOf(st.Field(fallback, "default_factory"), st.Field(fallback, "factory")); {
		case given != nil:
			return st.Gives(given)
		case c.More != nil:
			return st.Gives(c.Data(c.OriginsOf(st, c.More)))
		case hasOptions && factory != nil:
			return c.Invoke(st, c.Span, factory)
		case hasOptions:
			return st.Gives(st.Field(fallback, "default"))
		case fallback == nil:
			return crash(site(c.On(st)), "TypeError", "no value is given for the field "+name)
		}
		return st.Gives(fallback)
	})
}

func fieldValues(at eval.Site, record eval.Value) []eval.Value {
	var values []eval.Value
	for _, name := range fieldNames(at.State, classOf(at.State, record)) {
		values = append(values, at.OrElse(at.State, at.State.Field(record, name), eval.Null))
	}
	return values
}

// asDict turns the records in a copy of a value into dicts.
func asDict(at eval.Site, v eval.Value, depth int) eval.Value {
	const maxDepth = 8
	ref, isObject := at.State.Resolve(v).(eval.Ref)
	if !isObject || depth > maxDepth || at.State.Object(ref).Kind == eval.Instance && !isRecord(at.State, ref) {
		return v
	}
	o := *at.State.Object(ref)
	if o.Fields, o.Items = slices.Clone(o.Fields), slices.Clone(o.Items); o.Kind == eval.Instance {
		declared := fieldNames(at.State, classOf(at.State, ref))
		o = eval.Object{Fields: slices.DeleteFunc(o.Fields, func(field eval.Field) bool { return !slices.Contains(declared, field.Name) })}
	}
	for i, field := range o.Fields {
		o.Fields[i].Value = asDict(at, field.Value, depth+1)
	}
	for i, item := range o.Items {
		o.Items[i] = asDict(at, item, depth+1)
	}
	return at.New(at.State, o)
}

func toItemsOfRecord(l *stdlib.Library, c *eval.Call) eval.Results {
	if !isRecord(c.State, c.Arg(0)) {
		return stdlib.Pure(l, c)
	}
	return c.Return(l.NewList(c.State, fieldValues(site(c), c.Arg(0))...))
}

func listFields(l *stdlib.Library, c *eval.Call) eval.Results {
	class, isClass := c.Arg(0).(*eval.Class)
	if !isClass {
		class = classOf(c.State, c.Arg(0))
	}
	if class == nil {
		return stdlib.Pure(l, c)
	}
	list := l.NewList(c.State)
	for _, name := range fieldNames(c.State, class) {
		named := []eval.Field{{Name: "name", Value: eval.String(name)}}
		l.Append(c.State, list, l.New(c.State, eval.Object{Kind: eval.Instance, Fields: named, Extra: l.Data(eval.Origins{})}))
	}
	return c.Return(list)
}

func replaceFields(l *stdlib.Library, c *eval.Call) eval.Results {
	if !isRecord(c.State, c.Arg(0)) {
		return stdlib.Pure(l, c)
	}
	return c.Return(withFields(c, c.Arg(0)))
}

// withFields returns a copy of a record that has the call's named arguments.
func withFields(c *eval.Call, record eval.Value) eval.Value {
	changed := c.Machine.New(c.State, *c.State.Object(record))
	c.Extend(c.State, changed, c.Machine.New(c.State, eval.Object{Fields: c.Named, Extra: c.More}))
	return changed
}
