package eval

import "slices"

// A joiner joins the values of several paths under one selector.
type joiner struct {
	m        *Machine
	selector *Selector
	states   []*State // one for each path
	fallback *State   // for all of them, if there are no states
	// keepUnbound takes it as certain that a variable is unbound on some of the paths. That holds on
	// error paths; elsewhere it rests on guesses about conditions, and the variable stays unassigned.
	keepUnbound bool
	// absorbs leaves a value as it is if it has forgotten its paths and already holds the other. A path
	// that goes on after many handled errors is merged with the one that had none after each of them.
	absorbs bool
}

func (j *joiner) state(i int) *State {
	if j.states == nil {
		return j.fallback
	}
	return j.states[i]
}

// cells joins what one address holds on each path.
func (j *joiner) cells(cells []Value) Value {
	if j.keepUnbound && slices.ContainsFunc(cells, func(v Value) bool { return v != unassigned }) {
		for i := slices.Index(cells, unassigned); i >= 0; i = slices.Index(cells, unassigned) {
			cells[i] = nil
		}
	}
	var first Value
	differ, unbound := false, false
	for _, v := range cells {
		if first == nil {
			first = v
		}
		differ, unbound = differ || v != nil && v != first, unbound || v == nil
	}
	_, isObject := first.(*Object)
	keep := j.keepUnbound && unbound && first != nil && !isObject
	if !differ && !keep {
		return first
	}
	if j.absorbs && len(cells) == 2 {
		for i, v := range cells {
			if choice, ok := v.(*OneOf); ok && choice.Selector.isLoose && slices.Contains(choice.Alternatives, cells[1-i]) {
				return v
			}
		}
	}
	j.m.Spend(1)
	if isObject {
		objects := make([]*Object, len(cells))
		for i, v := range cells {
			if objects[i], _ = v.(*Object); v == nil {
				objects[i] = first.(*Object)
			}
			objects[i] = j.state(i).version(objects[i])
		}
		return j.objects(objects)
	}
	values := slices.Clone(cells)
	for i, v := range values {
		if v == nil && !keep {
			values[i] = first
		}
	}
	return j.values(values)
}

// values returns the OneOf of one value from each path. It takes ownership of its argument.
func (j *joiner) values(values []Value) Value {
	if !slices.ContainsFunc(values, func(v Value) bool { return v != values[0] }) {
		return values[0]
	}
	for i, v := range values {
		values[i] = j.state(i).Resolve(v)
	}
	joined := j.selector.Of(values...)
	if choice, ok := joined.(*OneOf); !ok || choice.weight <= maxWeight {
		return joined
	}
	return j.loosely(values)
}

// loosely returns a value that is any of those of the paths, and forgets which path each came from.
func (j *joiner) loosely(values []Value) Value {
	var distinct []Value
	for i, v := range values {
		distinct = j.state(i).addAlternatives(distinct, v)
	}
	if len(distinct) > maxDistinct {
		distinct = j.withoutLookalikes(distinct)
	}
	if len(distinct) <= maxDistinct {
		loose := j.m.NewSelector(len(distinct))
		loose.isLoose = true
		return loose.Of(distinct...)
	}
	var from Origins
	for i, v := range values {
		from = from.Union(j.m.OriginsOf(j.state(i), v))
	}
	return j.m.tooMany(from)
}

// objects joins the versions of one object field by field. Items that only some have become its Extra.
func (j *joiner) objects(objects []*Object) *Object {
	joined := *objects[0]
	joined.Fields, joined.Items, joined.Extra, joined.versions = nil, nil, nil, j.versions(objects)
	shortest := len(objects[0].Items)
	for _, o := range objects {
		j.m.Spend((len(o.Fields) + len(o.Items)) / 4)
		shortest = min(shortest, len(o.Items))
		for position, field := range o.Fields {
			// The versions of an object nearly always have their fields in one order, which saves the search.
			isInPlace := func(o *Object) bool { return position < len(o.Fields) && o.Fields[position].Name == field.Name }
			if isInPlace(&joined) || slices.ContainsFunc(joined.Fields, func(f Field) bool { return f.Name == field.Name }) {
				continue
			}
			joined.Fields = append(joined.Fields, Field{field.Name, j.member(objects, func(o *Object) Value {
				if isInPlace(o) {
					return o.Fields[position].Value
				}
				return o.Get(field.Name)
			})})
		}
	}
	for position := range shortest {
		joined.Items = append(joined.Items, j.member(objects, func(o *Object) Value { return o.Items[position] }))
	}
	for i, o := range objects {
		joined.Extra = j.m.Either(j.state(i), append([]Value{joined.Extra, o.Extra}, o.Items[shortest:]...)...)
	}
	j.boundFields(&joined)
	return &joined
}

// boundFields moves the newest of too many optional keys out of view.
func (j *joiner) boundFields(o *Object) {
	if o.Kind != Dict || o.Supplied || len(o.Fields) <= maxOptionalFields {
		return
	}
	optional := 0
	o.Fields = slices.DeleteFunc(o.Fields, func(field Field) bool {
		if !MayBeAbsent(field.Value) {
			return false
		}
		if optional++; optional > maxOptionalFields {
			from := j.m.OriginsOf(j.state(0), o.Extra, field.Value)
			o.Extra = j.m.Widened(from, o.Span, "a dictionary has too many optional keys to follow")
		}
		return optional > maxOptionalFields
	})
}

// member joins one field or item of each version of an object.
func (j *joiner) member(objects []*Object, of func(*Object) Value) Value {
	first := of(objects[0])
	if !slices.ContainsFunc(objects[1:], func(o *Object) bool { return of(o) != first }) {
		return first
	}
	values := make([]Value, len(objects))
	for i, o := range objects {
		values[i] = of(o)
	}
	return j.values(values)
}

// IsLoose reports whether a value has been through so many merges that Split may pair one of its
// alternatives with other values as no run does. A merged path keeps only the assumptions that
// all of its paths share, and past maxWeight a value forgets its paths altogether.
func IsLoose(v Value) bool {
	const exactWeight = 3
	choice, ok := v.(*OneOf)
	return ok && (choice.weight > exactWeight || choice.Selector.isLoose || slices.ContainsFunc(choice.Alternatives, IsLoose))
}
