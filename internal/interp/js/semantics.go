package js

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js/names"
)

// semantics is what JavaScript does where languages differ.
type semantics struct{}

func (semantics) Raises(mistake eval.Mistake) []string {
	switch mistake {
	case eval.CallOfNothing, eval.MemberOfNothing:
		return []string{"TypeError"}
	case eval.UndeclaredName:
		return []string{"ReferenceError"}
	case eval.MissingModule:
		return []string{"Error"}
	default:
		return nil
	}
}

func (semantics) Show(s *eval.Scalar) string  { return s.String() }
func (semantics) Nothing() *eval.Scalar       { return eval.Undefined }
func (semantics) HasZeroValues() bool         { return false }
func (semantics) OrdersTextWithNumbers() bool { return true }

func (semantics) EqualAcrossKinds(a, b *eval.Scalar, loose bool) bool {
	if !loose || a.IsNull() || b.IsNull() {
		return loose && a.IsNull() && b.IsNull()
	}
	x, xIsNumber := a.AsNumber()
	y, yIsNumber := b.AsNumber()
	return xIsNumber && yIsNumber && x == y
}

// Operate converts a known text in arithmetic, as in "60" * 1000.
func (semantics) Operate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	if classOf(at.State, x) == bigIntClass && (op != ir.Add || classOf(at.State, y) == bigIntClass) {
		return at.Gives(at.Unknown(eval.Unknown{From: at.OriginsOf(at.State, x, y), Traits: eval.NotNull, Payload: typed{class: bigIntClass}}))
	}
	a, aIsKnown := numberIn(x)
	b, bIsKnown := numberIn(y)
	if !aIsKnown || !bIsKnown || !eval.IsText(x) && !eval.IsText(y) {
		return nil
	}
	switch from := at.OriginsOf(at.State, x, y); {
	case op == ir.Subtract:
		return at.Gives(eval.Number(a - b).With(from))
	case op == ir.Multiply:
		return at.Gives(eval.Number(a * b).With(from))
	case op == ir.Divide && b != 0:
		return at.Gives(eval.Number(a / b).With(from))
	}
	return nil
}

func (semantics) EmptyIsFalse() bool     { return false }
func (semantics) ComparesContents() bool { return false }
func (semantics) FieldsAreKeys() bool    { return true }
func (semantics) LoopsOverFields() bool  { return true }

// Item reads x["name"] just as x.name.
func (semantics) Item(at eval.Site, x, key eval.Value) eval.Results {
	name, isKnown := at.KeyName(key)
	if position, isPosition := positionOf(name); isPosition {
		if text, isText := eval.TextOf(x); isText && position < len(unitsOf(text)) {
			return at.Gives(unitsOf(text)[position : position+1].scalar().With(at.OriginsOf(at.State, x)))
		}
		if eval.IsText(key) {
			key = eval.Number(float64(position)).With(at.OriginsOf(at.State, key))
		}
		return at.Element(x, key)
	}
	if _, isNumber := eval.NumberOf(key); isKnown && !isNumber {
		return at.Member(x, name)
	}
	return at.Element(x, key)
}

// DictLoopValue is unknown: for-of accepts an object only if a library has made it iterable.
func (semantics) DictLoopValue(at eval.Site, member eval.Member) eval.Value {
	return at.Data(at.OriginsOf(at.State, member.Key, member.Value))
}

func (semantics) Member(at eval.Site, owner eval.Ref, name string) eval.Results {
	o := at.State.Object(owner)
	switch {
	case o.Path == proxyPath:
		return readThroughProxy(at, owner, name)
	case name == constructorName && o.Get(name) == nil && constructorOf(at, o) != nil:
		return at.Gives(constructorOf(at, o))
	case at.Called && !at.IgnoreApproximations && isAbsent(at, owner, name):
		return at.Gives(eval.Undefined)
	case !at.Called && standardMethodOf(at, o, name) != nil:
		return at.Gives(standardMethodOf(at, o, name))
	}
	return at.Property(owner, name)
}

// isAbsent reports whether an object that is wholly in view is certain not to have a member.
func isAbsent(at eval.Site, owner eval.Ref, name string) bool {
	o := at.State.Object(owner)
	if o.Get(name) != nil || names.AnyNode.HasMember("Object.prototype", name) != eval.No {
		return false
	}
	switch _, isOfOwnClass := o.Class.(*eval.Class); {
	case o.Path != "":
		return false
	case o.Kind == eval.Promise:
		return !isExtended(o) && name != "then" && name != "catch" && name != "finally"
	case isOfOwnClass:
		inherited, open := at.Inherited(at.State, o.Class, name)
		if isOnlyStatic(at.State, o.Class, name) {
			inherited = nil
		}
		return inherited == nil && open == nil && o.Extra == nil && !hasOpenMembers(at.State, o.Class.(*eval.Class))
	}
	return o.Kind == eval.Dict && o.Class == nil && o.Extra == nil
}

// isOnlyStatic reports whether each class that has a member, among one and its bases, keeps it from its instances.
func isOnlyStatic(st *eval.State, v eval.Value, name string) bool {
	class, isOwn := v.(*eval.Class)
	return isOwn && (st.Field(class.Members, name) == nil || slices.Contains(class.Def.Statics, name)) &&
		!slices.ContainsFunc(class.Bases(), func(base eval.Value) bool { return !isOnlyStatic(st, base, name) })
}

// hasOpenMembers reports whether code out of view, or a key that is not known, may have added to a class.
func hasOpenMembers(st *eval.State, class *eval.Class) bool {
	return st.Object(class.Members).Extra != nil || slices.ContainsFunc(class.Bases(), func(base eval.Value) bool {
		own, isOwn := base.(*eval.Class)
		return !isOwn || hasOpenMembers(st, own)
	})
}

// constructorOf returns the class of an object, or nil if that is for a prototype or a library to say.
func constructorOf(at eval.Site, o *eval.Object) eval.Value {
	switch _, isPrototype := o.Class.(eval.Ref); {
	case o.Class != nil && !isPrototype:
		return o.Class
	case o.Class != nil || o.Path != "":
	case o.Kind == eval.Dict:
		return at.Library.Builtin(at.State, "Object")
	case o.Kind == eval.List:
		return at.Library.Builtin(at.State, "Array")
	}
	return nil
}

func (semantics) ClassMember(at eval.Site, class *eval.Class, name string) eval.Results {
	if name == "prototype" {
		return at.Gives(class.Members)
	}
	if static, _ := at.Inherited(at.State, class, staticPrefix+name); static != nil {
		return at.StaticMember(class, staticPrefix+name)
	}
	if defined := at.State.Field(class.Members, classNameField); name == "name" && defined != nil {
		return at.Read(defined, class)
	}
	// Members holds static fields beside the accessors of instances, and only the former hide the name.
	if name == "name" && !eval.IsText(at.State.Field(class.Members, name)) && class.Def.Name != "" {
		return at.Gives(eval.String(class.Def.Name))
	}
	isOfEveryFunction := slices.Contains([]string{"name", "length", "call", "apply", "bind", "toString", "hasOwnProperty", "constructor"}, name)
	if v, open := at.Inherited(at.State, class, name); v == nil && open == nil && !isOfEveryFunction && at.State.Object(class.Members).Extra == nil {
		return at.Gives(eval.Undefined)
	}
	return at.StaticMember(class, name)
}

func (semantics) Instantiate(class *eval.Class, c *eval.Call) eval.Results {
	if results := RequireNew(c, class.Def.Name); results != nil {
		return results
	}
	return c.Construct(class, c, constructorName, nil)
}

func (semantics) Bind(function, self eval.Value) eval.Value {
	return &eval.Bound{Func: function, Self: self}
}

func (semantics) BindsOnRead() bool { return false }

func (s semantics) BuiltinClasses(st *eval.State, v eval.Value) []string {
	if _, isException := v.(*eval.Exception); isException {
		return s.ErrorRoots()
	}
	switch o := st.Object(v); {
	case o == nil:
		return nil
	case o.Get(weakField) != nil:
		return []string{"Weak" + strings.TrimSuffix(o.Path, "()"), "Object"}
	case o.Path == setPath, o.Path == mapPath:
		return []string{strings.TrimSuffix(o.Path, "()"), "Object"}
	case o.Kind == eval.List:
		return []string{"Array", "Object"}
	case o.Kind == eval.Promise:
		return []string{"Promise", "Object"}
	}
	return []string{"Object"}
}

func (semantics) ErrorRoots() []string { return []string{"Error"} }

func (semantics) IsPlainBase(name string) bool {
	return strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")
}

func (semantics) HasPromises() bool                          { return true }
func (semantics) HasPointers() bool                          { return false }
func (semantics) CheckArguments(*ir.Func, *eval.Call) string { return "" }

// CallObject is reached by a proxy, and by a library's function that was wrapped in an object, as bundlers do.
func (semantics) CallObject(object eval.Ref, c *eval.Call) eval.Results {
	if c.State.Object(object).Path == proxyPath {
		return callThroughProxy(object, c)
	}
	if o := c.State.Object(object); o.IsCollection() && o.Class == nil && o.Path == "" && o.Supplied && c.Syntax != nil && !c.IgnoreApproximations {
		return c.State.Crash(eval.Crashed, c.Span, "what is called here is not a function", "TypeError")
	}
	return c.Apply(c.Unread(eval.Origins{}), c)
}
