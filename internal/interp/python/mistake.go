package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/python/names"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

// The checks here find what Python is certain to refuse. Each returns why, or "" if it may not.

// isClosed reports whether all the attributes of a class's instances are in view. A model leaves some out.
func isClosed(st *eval.State, class *eval.Class) bool {
	return !slices.ContainsFunc(ancestorsOf(st, class), func(ancestor eval.Value) bool {
		if own, isOwn := ancestor.(*eval.Class); isOwn {
			return !own.Def.Span.IsValid() && st.Field(own.Members, closedField) == nil ||
				st.Object(own.Members).Extra != nil || st.Field(own.Members, metaclassField) != nil
		}
		name := eval.ClassName(ancestor)
		return !plainBases[name] && name != "Exception" && name != "Enum"
	})
}

// lacksOwnAttribute reports whether an instance on which an attribute was not found is certain not to have it.
func lacksOwnAttribute(st *eval.State, self eval.Ref, name string) bool {
	class := classOf(st, self)
	isPrivate := strings.HasPrefix(name, "_")
	isOfException := class.HasBase("Exception") && names.AnyPython.ExceptionHas("SystemExit", name) && name != "message" && name != "code"
	isOfNamedTuple := isNamedTuple(st, self) && (name == "index" || name == "count" || isPrivate)
	isBuiltIn := isSpecialName(name) || isOfException || isOfNamedTuple || isEnum(class) && isPrivate
	return st.Object(self).Extra == nil && !isBuiltIn && isClosed(st, class)
}

var (
	listOnlyMethods = stdlib.SetOf("append extend insert sort reverse")
	setOnlyMethods  = stdlib.SetOf("add discard update")
)

// lacksMethod tells lists, tuples and sets apart, and knows the few methods of generators and coroutines.
func lacksMethod(st *eval.State, v eval.Value, name string) bool {
	switch {
	case isLazy(st, v):
		return !strings.Contains(name, "_") && !slices.Contains([]string{"send", "throw", "close"}, strings.TrimPrefix(name, "a"))
	case hasPath(st, v, hashPath):
		return !hashMembers[name] && name[0] != '_' || name == "__getitem__"
	case isTuple(st, v):
		return name != "index" && name != "count" && name[0] != '_'
	case isSet(st, v):
		return listOnlyMethods[name]
	}
	return objectOf(st, v, eval.List) != nil && setOnlyMethods[name]
}

// closedField marks a class of a model that leaves nothing out.
const closedField = "__closed__"

const frozenField = "%frozen" // marks a dataclass whose fields cannot be assigned to

func whyReadOnly(st *eval.State, owner, key eval.Value) string {
	class := classOf(st, owner)
	name, isKnown := eval.TextOf(key)
	switch {
	case !isKnown:
		return ""
	case class == nil:
		if o := st.Object(owner); eval.IsNothing(owner) || o != nil && o.IsCollection() && o.Class == nil && o.Path == "" {
			return "the attribute " + name + " is set on " + kindOf(st, owner)
		}
		return ""
	}
	ancestors := ancestorsOf(st, class)
	frozen, _ := findMember(st, ancestors, frozenField)
	member, _ := findMember(st, ancestors, name)
	getter, isDescriptor := member.(*eval.Descriptor)
	if isDescriptor && getter.Kind == eval.Getter {
		if function, isClosure := getter.Func.(*eval.Closure); isClosure && function.Func.Span.IsValid() {
			return "the property " + name + " of " + class.Def.Name + " has no setter"
		}
	}
	if slots := exactList(st, st.Field(class.Members, "__slots__")); slots != nil && len(class.Bases()) == 0 && member == nil && !slices.ContainsFunc(slots.Items, func(slot eval.Value) bool {
		text, isText := eval.TextOf(slot)
		return !isText || text == "__dict__" || strings.HasSuffix(name, text)
	}) {
		return name + " is not among the __slots__ of " + class.Def.Name
	}
	if (frozen != nil || isNamedTuple(st, owner)) && slices.Contains(fieldNames(st, class), name) {
		return "the field " + name + " of " + class.Def.Name + " cannot be assigned to"
	}
	return ""
}

const abstractField = "%abstract" // of a class: the names of the methods that it declares abstract

func whyAbstract(st *eval.State, class *eval.Class) string {
	ancestors := ancestorsOf(st, class)
	if metaclass, _ := findMember(st, ancestors, metaclassField); !class.HasBase("ABC") && eval.ClassName(metaclass) != "ABCMeta" {
		return ""
	}
	for i, ancestor := range ancestors {
		own, isOwn := ancestor.(*eval.Class)
		if !isOwn || st.Field(own.Members, abstractField) == nil {
			continue
		}
		for _, method := range st.Object(st.Field(own.Members, abstractField)).Items {
			name, _ := eval.TextOf(method)
			if override, open := findMember(st, ancestors[:i], name); override == nil && open == nil {
				return class.Def.Name + " does not define the abstract method " + name
			}
		}
	}
	return ""
}

// refuseScalar throws if None, a number or the like is used as a collection. It returns nil for any other value.
func refuseScalar(at eval.Site, v eval.Value, use string) eval.Results {
	s, isScalar := v.(*eval.Scalar)
	switch {
	case !isScalar && hasNoItems(at.State, v):
		return crash(at, "TypeError", use+" is read from "+kindOf(at.State, v))
	case !isScalar || s.Kind == eval.StringKind || s.Kind == eval.UndefinedKind:
		return nil
	case s.IsNull():
		// This fails as reading from None does, which names the input that is missing.
		return at.Attr(at.State, s, use, at.Span.Or(at.Running()))
	}
	return crash(at, "TypeError", use+" is read from a number")
}

// Unencodable names something in some values that the json module refuses, or returns "".
func Unencodable(m *eval.Machine, st *eval.State, values ...eval.Value) string {
	if PatchesJSON(m) {
		return ""
	}
	reach := m.Reach(st, values...)
	if reach.Exceptions && st.Faulted() { // only an error path has one
		return "an exception object"
	}
	for _, v := range reach.Objects {
		class := classOf(st, v)
		isPlainInstance := class != nil && objectOf(st, v, eval.Instance) != nil && !isNamedTuple(st, v) && isClosed(st, class)
		holdsFunction := func(field eval.Field) bool { return isUncalled(st, st.Resolve(field.Value)) }
		switch o := st.Object(v); {
		case isPlainInstance, isSet(st, v), isLazy(st, v):
			return kindOf(st, v)
		case isView(m, v):
			return viewKind
		case class != nil:
			return "" // its attributes need not be among what is encoded
		case o.Kind == eval.Dict && slices.ContainsFunc(o.Fields, holdsFunction):
			return functionKind
		}
	}
	return ""
}

// PatchesJSON reports whether the program has replaced a part of the json module's encoder, which may then take anything.
func PatchesJSON(m *eval.Machine) bool {
	return slices.ContainsFunc(jsonEncoderParts, func(path string) bool { return memoryOf(m).patched[path] })
}

var jsonEncoderParts = []string{"json.dumps", "json._default_encoder", "json.JSONEncoder.default", "json.encoder.JSONEncoder.default"}

// NotSerializable throws what json.dumps does for values that are Unencodable.
func NotSerializable(c *eval.Call, values ...eval.Value) eval.Results {
	return c.State.Crash(eval.Crashed, c.Span, Unencodable(c.Machine, c.State, values...)+" cannot be turned into JSON", "TypeError")
}

var percentVerb = lazy.NewRegexp(`%[-+# 0-9.]*(.?)`)

// whyNotFormatted checks the values of the % operator against its text.
func whyNotFormatted(st *eval.State, text string, values []eval.Value) string {
	used := 0
	for _, verb := range percentVerb.FindAllStringSubmatch(text, -1) {
		switch letter := verb[1]; {
		case letter == "%":
			continue
		case letter == "(", letter == "*":
			return ""
		case used < len(values) && strings.ContainsAny(letter, "difx") && (eval.IsText(st.Resolve(values[used])) || kindOf(st, values[used]) == noneKind):
			return "%" + letter + " is given " + kindOf(st, values[used])
		}
		used++
	}
	if used != len(values) {
		return fmt.Sprintf("the text has %d places for %d values", used, len(values))
	}
	return ""
}

func whyNotStored(l *stdlib.Library, st *eval.State, owner, key, value eval.Value) string {
	class := classOf(st, owner)
	switch kind := kindOf(st, value); {
	case isTuple(st, owner), eval.IsText(owner), class != nil && objectOf(st, owner, eval.Instance) != nil && isClosed(st, class):
		return "an item of " + kindOf(st, owner) + " is assigned to"
	case objectOf(st, owner, eval.List) != nil && isCertainText(key):
		return "a list is indexed with a string"
	case owner == l.Environment && kind != "" && kind != stringKind:
		return "an environment variable is set to " + kind
	}
	return ""
}

// unpack gives the items of a value that is assigned to a number of targets, or to more if one has a star.
func unpack(_ *stdlib.Library, c *eval.Call) eval.Results {
	targets, _ := integerOf(c.Arg(1))
	return itemsOf(site(c), c.Arg(0)).Then(func(st *eval.State, items eval.Value) eval.Results {
		if list := objectOf(st, items, eval.List); list != nil && len(list.Items) > targets && !isTrue(c.Arg(2)) && !isSet(st, items) {
			return crash(site(c.On(st)), "ValueError", "there are too many values to unpack")
		}
		needed := targets
		if isTrue(c.Arg(2)) { // the starred target may get none
			needed--
		}
		if list := sequenceOf(site(c.On(st)), items); list != nil && len(list.Items) < needed {
			return crash(site(c.On(st)), "ValueError", "there are too few values to unpack")
		}
		if isView(c.Machine, items) { // the targets are read by position
			return st.Gives(c.Machine.New(st, *st.Object(items)))
		}
		return st.Gives(items)
	})
}

// requireKey is a removal from a dict, which fails as a read does if the key is missing and there is no default.
func requireKey(remove stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		if _, isKnown := eval.TextOf(c.Arg(0)); !isKnown || len(c.Arguments()) != 1 || objectOf(c.State, c.Self, eval.Dict) == nil {
			return remove(l, c)
		}
		return site(c).Element(c.Self, c.Arg(0)).Then(func(st *eval.State, _ eval.Value) eval.Results { return remove(l, c.On(st)) })
	}
}
