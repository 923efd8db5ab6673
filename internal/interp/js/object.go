package js

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func objectFunctions() stdlib.Table {
	return stdlib.Table{
		"Object.assign": assignObjects,
		"Object.values": listOwn(stdlib.ValueOf),
		"Object.entries": listOwn(func(l *stdlib.Library, st *eval.State, member eval.Member) eval.Value {
			member.Key = keyAsText(l, st, member)
			return stdlib.EntryOf(l, st, member)
		}),
		"Object.create": func(l *stdlib.Library, c *eval.Call) eval.Results {
			object := l.New(c.State, eval.Object{Class: stdlib.FirstOf(c.Arg(0))})
			return defineProperties(l, c, object, c.Arg(1))
		},
		"Object.defineProperty": stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
			return defineProperty(l, c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), c.Arg(2))
		}),
		"Object.defineProperties": stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
			return defineProperties(l, c, l.OrNothing(c.Arg(0)), c.Arg(1))
		}),
		"Object.getOwnPropertyDescriptor":  stdlib.SplitFirstArg(describeProperty),
		"Object.getOwnPropertyDescriptors": stdlib.SplitFirstArg(describeProperties),
		"Object":                           stdlib.SplitFirstArg(toObject),
		"Object.setPrototypeOf":            setPrototype,
		"Object.fromEntries": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Cases(c.State, c.Arg(0), func(st *eval.State, entries eval.Value) eval.Results {
				return itemsOf(l, c.On(st), entries).Then(func(st *eval.State, entries eval.Value) eval.Results {
					return st.Gives(l.FromEntries(st, entries))
				})
			})
		},
		"Object.prototype.toString.call": stdlib.SplitFirstArg(classTag),
		"Object.is": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Equal(c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), c.Span)
		},
	}.
		With("", "Object.keys Object.getOwnPropertyNames Reflect.ownKeys", listOwn(nil)).
		With("Object.", "freeze seal preventExtensions", lock).
		With("", "Object.getPrototypeOf Reflect.getPrototypeOf", prototypeOf).
		With("", "Object.hasOwn Object.prototype.hasOwnProperty.call Object.hasOwnProperty.call", stdlib.AsMethod(stdlib.Contains))
}

func lock(l *stdlib.Library, c *eval.Call) eval.Results {
	if ref, isObject := c.Arg(0).(eval.Ref); isObject {
		c.State.Update(ref, func(o *eval.Object) {
			if o.Lock = max(o.Lock, eval.Sealed); c.Callee.Member == "freeze" {
				o.Lock = eval.Frozen
			}
		})
	}
	return stdlib.Identity(l, c)
}

// classTag gives a text such as "[object Array]".
func classTag(l *stdlib.Library, c *eval.Call) eval.Results {
	class := classOf(c.State, c.Arg(0))
	if kind, _ := kindOf(l, c.State, c.Arg(0)); kind == objectKind {
		class = "Object"
	}
	if class == "" || class == bufferClass || class == hashClass {
		return stdlib.Pure(l, c)
	}
	l.NoteUse(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	return c.Return(eval.String("[object " + string(class) + "]"))
}

// toObject is Object(x), which is x itself if that is an object already.
func toObject(l *stdlib.Library, c *eval.Call) eval.Results {
	if _, isClass := c.Arg(0).(*eval.Class); isClass || c.State.Object(c.Arg(0)) != nil || eval.IsFunction(c.Arg(0)) {
		return stdlib.Identity(l, c)
	}
	return stdlib.Pure(l, c)
}

func prototypeOf(l *stdlib.Library, c *eval.Call) eval.Results {
	switch o := c.State.Object(c.Arg(0)); {
	case stdlib.PathOf(c.Arg(0)) != "": // bundlers wrap a module in an object that inherits from this
		return stdlib.Identity(l, c)
	case o == nil || o.Class == nil:
		return stdlib.Pure(l, c)
	default:
		if class, ok := o.Class.(*eval.Class); ok {
			return c.Return(class.Members)
		}
		return c.Return(o.Class)
	}
}

// setPrototype leaves the instance of a class alone: an error is given the prototype that it has already.
func setPrototype(l *stdlib.Library, c *eval.Call) eval.Results {
	prototype := stdlib.FirstOf(c.Arg(1))
	if base, isLibrary := strings.CutSuffix(stdlib.PathOf(prototype), ".prototype"); isLibrary {
		prototype = l.LibraryValue(base)
	}
	if ref, ok := c.Arg(0).(eval.Ref); ok && c.State.Object(ref).Kind == eval.Dict {
		c.State.Update(ref, func(o *eval.Object) { o.Class = prototype })
	}
	return stdlib.Identity(l, c)
}

// objectMethods are those of objects, and of unknown values that may be Maps.
func objectMethods() stdlib.Table {
	return stdlib.Table{
		"get": stdlib.GetOrDefault,
		"set": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.SetMember(c.State, c.Self, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1))).Giving(c.Self)
		},
		"keys":     stdlib.ListEach(stdlib.KeyOf),
		"values":   stdlib.ListEach(stdlib.ValueOf),
		"entries":  stdlib.ListEach(stdlib.EntryOf),
		"forEach":  forEachItem,
		"toString": stdlib.PureText,
		"delete":   stdlib.RemoveKey,
	}.With("", "has hasOwnProperty", stdlib.Contains)
}

// listOwn lists something of each of an object's own members, or with nil their keys, which runs no getter.
func listOwn(of func(*stdlib.Library, *eval.State, eval.Member) eval.Value) stdlib.Behaviour {
	return stdlib.AsMethod(func(l *stdlib.Library, c *eval.Call) eval.Results {
		if eval.IsNothing(c.Self) && !l.IgnoreApproximations {
			return l.At(c.State, c.Span).Element(c.Self, eval.Number(0))
		}
		if of == nil {
			return splitOnPresence(l, c.State, c.Self).Then(func(st *eval.State, _ eval.Value) eval.Results {
				call := c.On(st)
				call.Self = inKeyOrder(l, st, enumerable(l, st, c.Self))
				return stdlib.ListEach(keyAsText)(l, call)
			})
		}
		return ownValues(l, c, c.Self).Then(func(st *eval.State, object eval.Value) eval.Results {
			call := c.On(st)
			call.Self = inKeyOrder(l, st, object)
			return stdlib.ListEach(of)(l, call)
		})
	})
}

// splitOnPresence decides which of its first few optional members an object has, so that reading a listed key finds it.
func splitOnPresence(l *stdlib.Library, st *eval.State, object eval.Value) eval.Results {
	const maxPaths = 8
	results := st.Gives(nil)
	if o := st.Object(object); o != nil && o.Supplied {
		for _, field := range o.Fields {
			if len(results) < maxPaths && eval.MayBeAbsent(field.Value) {
				results = results.Then(func(st *eval.State, _ eval.Value) eval.Results { return l.Split(st, field.Value) })
			}
		}
	}
	return results
}

func keyAsText(l *stdlib.Library, st *eval.State, member eval.Member) eval.Value {
	if _, isPosition := eval.NumberOf(member.Key); isPosition {
		return l.Concat(st, member.Key)
	}
	return member.Key
}

// inKeyOrder returns an object whose whole-number keys come first, as JavaScript lists them.
func inKeyOrder(l *stdlib.Library, st *eval.State, v eval.Value) eval.Value {
	rank := func(field eval.Field) int {
		if position, ok := positionOf(field.Name); ok {
			return position
		}
		return math.MaxInt
	}
	byRank := func(a, b eval.Field) int { return cmp.Compare(rank(a), rank(b)) }
	o := st.Object(v)
	if o == nil || slices.IsSortedFunc(o.Fields, byRank) {
		return v
	}
	sorted := *o
	sorted.Fields = slices.SortedStableFunc(slices.Values(o.Fields), byRank)
	return l.New(st, sorted)
}

// positionOf reads a key such as "2".
func positionOf(key string) (int, bool) {
	if key == "" || key[0] > '9' {
		return 0, false
	}
	position, err := strconv.Atoi(key)
	return position, err == nil && position >= 0 && strconv.Itoa(position) == key
}

func isAccessor(field eval.Field) bool {
	switch field.Value.(type) {
	case *eval.Descriptor, *eval.Accessor:
		return true
	}
	return false
}

// enumerable returns an object, or one without what is kept in it but is no listed member.
func enumerable(l *stdlib.Library, st *eval.State, v eval.Value) eval.Value {
	o := st.Object(v)
	if o == nil {
		return v
	}
	isHidden := func(field eval.Field) bool {
		return o.Kind == eval.Instance && strings.HasPrefix(field.Name, "#") || isError(o) && slices.Contains([]string{stackField, "message", "cause"}, field.Name)
	}
	switch {
	case o.Path == proxyPath:
		return o.Extra
	case o.Path == setPath, o.Path == mapPath, o.Kind == eval.Promise:
		return l.NewDict(st)
	case slices.ContainsFunc(o.Fields, isHidden):
		listed := *o
		listed.Fields = slices.DeleteFunc(slices.Clone(o.Fields), isHidden)
		return l.New(st, listed)
	}
	return v
}

// ownValues gives the enumerable members of an object, with what its getters return.
func ownValues(l *stdlib.Library, c *eval.Call, v eval.Value) eval.Results {
	v = enumerable(l, c.State, v)
	o := c.State.Object(v)
	if o == nil || !slices.ContainsFunc(o.Fields, isAccessor) {
		return c.Return(v)
	}
	copied, results := l.New(c.State, *o), c.Return(nil)
	for _, field := range o.Fields {
		if isAccessor(field) {
			results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
				return l.Merge(l.Attr(st, v, field.Name, c.Span).Then(func(st *eval.State, value eval.Value) eval.Results {
					st.SetField(copied, field.Name, value)
					return st.Gives(nil)
				}))
			})
		}
	}
	return results.Giving(copied)
}

func assignObjects(l *stdlib.Library, c *eval.Call) eval.Results {
	// A function or a class keeps its members elsewhere, and a setter has to run, so there they are set one by one.
	if _, isClass := c.Arg(0).(*eval.Class); !isClass && !eval.IsFunction(c.Arg(0)) && !hasSetter(c.State, c.Arg(0)) || c.More != nil {
		c.Args = slices.Clone(c.Args)
		for i := 1; i < len(c.Args); i++ {
			c.Args[i] = enumerable(l, c.State, c.Args[i])
		}
		return stdlib.AsMethod(stdlib.Extend)(l, c)
	}
	results := c.Return(nil)
	for _, from := range c.Args[1:] {
		for _, member := range l.Members(c.State, from) {
			results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
				return l.SetMember(st, c.Args[0], member.Key, member.Value)
			})
		}
	}
	return results.Giving(c.Args[0])
}

func hasSetter(st *eval.State, v eval.Value) bool {
	if o := st.Object(v); o != nil {
		if class, isOwn := o.Class.(*eval.Class); isOwn {
			return slices.ContainsFunc(class.Def.Members, func(member ir.Entry) bool { return member.Setter })
		}
	}
	return false
}

// getByPath is lodash's get, for a path of names with dots between them.
func getByPath(l *stdlib.Library, c *eval.Call) eval.Results {
	path, isKnown := eval.TextOf(c.Arg(1))
	if !isKnown || strings.Contains(path, "[") || strings.Contains(path, ".") && c.State.Field(c.Arg(0), path) != nil {
		return stdlib.Pure(l, c)
	}
	results := c.Return(c.Args[0])
	for name := range strings.SplitSeq(path, ".") {
		results = l.Merge(results.Then(l.Split).Then(func(st *eval.State, owner eval.Value) eval.Results {
			if eval.IsNothing(owner) {
				return st.Gives(eval.Undefined)
			}
			return l.Index(st, owner, eval.String(name), c.Span)
		}))
	}
	return l.Merge(results.Then(l.Split).Then(func(st *eval.State, v eval.Value) eval.Results {
		if s, ok := v.(*eval.Scalar); ok && s.Kind == eval.NullKind {
			return st.Gives(v)
		}
		return st.Gives(l.OrNothing(stdlib.FirstOf(v, c.Arg(2))))
	}))
}
