package untyped

import (
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// An App is the evaluation of one root: the machine's library, which hands what is the CDK's to the synthesis.
type App struct {
	*cdk.Synthesis
	*eval.Machine
	Root    *Root
	dialect Dialect
}

// RunningFile returns the path of the file whose code is being run, with forward slashes.
func (a *App) RunningFile() string { return filepath.ToSlash(a.Running().Path()) }

// Builtin implements eval.Library.
func (a *App) Builtin(st *eval.State, name string) eval.Value {
	if v := a.dialect.Global(a, name); v != nil {
		return v
	}
	return a.Standard.Builtin(st, name)
}

// symbol returns the one value that stands for a module or class of the CDK.
func (a *App) symbol(name string) *eval.Unknown {
	return a.Derive(nil, name, eval.Unknown{Path: name, Traits: eval.Truthy})
}

// Member implements eval.Library.
func (a *App) Member(st *eval.State, owner eval.Value, name string) eval.Value {
	switch path := stdlib.PathOf(owner); {
	case jsii.IsCDK(path) && !strings.ContainsAny(path, "(["):
		return a.staticMember(st, owner, path, name)
	case a.Owns(owner):
		return a.instanceMember(st, owner, name)
	case name == "node" && a.mayBeConstruct(owner):
		return a.read(st, owner, cdk.Call{Member: name}, a.Method)
	}
	if v := a.dialect.Member(a, st, owner, name); v != nil {
		return v
	}
	if v := a.Standard.Member(st, owner, name); v != eval.NoSuchMember {
		return v
	}
	return nil
}

// mayBeConstruct reports whether a value is one that a root was given, or that code out of view returned.
func (a *App) mayBeConstruct(v eval.Value) bool {
	u, ok := v.(*eval.Unknown)
	return ok && u.From.Has(eval.Unread) && !u.Traits.Has(eval.IsString)
}

// read performs what the CDK does when a property is read.
func (a *App) read(st *eval.State, owner eval.Value, property cdk.Call, perform func(cdk.Call) eval.Results) eval.Value {
	c := a.NewCall(&eval.Call{Machine: a.Machine, State: st, Span: a.Running(), Self: owner})
	c.Class, c.Member, c.GivesConstruct = property.Class, property.Member, property.GivesConstruct
	return perform(c)[0].Value
}

// staticMember reads a member of a module or class of the CDK.
func (a *App) staticMember(st *eval.State, owner eval.Value, path, written string) eval.Value {
	_, own := jsii.Split(path)
	if !startsUpper(own) {
		return a.moduleMember(path, written)
	}
	name := a.dialect.Unspell(written)
	member, isKnown := jsii.FindMember(path, name)
	switch t := jsii.Lookup(path); {
	case t != nil && t.Enum:
		return eval.String(written)
	case isKnown && !member.Method, !isKnown && written == strings.ToUpper(written):
		return a.read(st, owner, cdk.Call{Class: path, Member: name}, func(c cdk.Call) eval.Results { return c.Return(a.Static(c)) })
	case startsUpper(written):
		return a.symbol(path + "." + written) // a nested struct
	}
	return nil
}

func (a *App) moduleMember(module, name string) eval.Value {
	switch {
	case name == "default", module == jsii.Core && name == "core":
		return a.symbol(module)
	case module == jsii.Core && name == "Construct": // v1
		return a.symbol(jsii.Construct)
	case module == jsii.Core && !startsUpper(name):
		return a.symbol(SubmodulePath(name))
	}
	return a.symbol(module + "." + name)
}

// SubmodulePath returns the jsii name of a module of the CDK that is written "aws-lambda" or "aws_lambda".
func SubmodulePath(name string) string {
	dashed := strings.ReplaceAll(name, "_", "-")
	switch {
	case name == "core":
		return jsii.Core
	case strings.HasSuffix(dashed, "-alpha"):
		return jsii.AlphaPrefix + dashed
	case dashed == "aws-lambda-python", dashed == "aws-lambda-go": // v1
		return jsii.AlphaPrefix + dashed + "-alpha"
	}
	return jsii.Core + "." + strings.ReplaceAll(name, "-", "_")
}

// methodName tells methods from properties in a class that the table lacks.
var methodName = lazy.NewRegexp(`^(add|apply|arnFor|attach|bind|configure|create|find|get|grant|has|is|metric|on|remove|render|secretValueFrom|to|try|with|unsafe)([A-Z]|$)`)

// instanceMember reads a member of a value of the CDK, or one that the app's subclass inherits.
func (a *App) instanceMember(st *eval.State, owner eval.Value, written string) eval.Value {
	class, name := a.InterfaceOf(owner), a.dialect.Unspell(written)
	member, isKnown := jsii.FindMember(class, name)
	_, isSubclass := owner.(eval.Ref)
	switch {
	case member.Method, !isKnown && methodName.MatchString(name):
		return a.Unknown(eval.Unknown{Owner: owner, Member: written})
	case isSubclass && !isKnown && jsii.IsKnown(class) && !jsii.IsL1(class):
		return a.Semantics.Nothing() // one of its own fields, which is not set
	}
	return a.read(st, owner, cdk.Call{Member: name, GivesConstruct: member.Construct}, a.Method)
}

// IsInstance implements eval.ObjectLibrary.
func (a *App) IsInstance(st *eval.State, v, class eval.Value) (is, known bool) {
	if _, isOwnClass := class.(*eval.Class); isOwnClass {
		return false, a.ClassOf(v) != "" && st.Object(v) == nil
	}
	return a.Synthesis.IsInstance(st, v, stdlib.PathOf(class))
}

// SetMember implements eval.ObjectLibrary.
func (a *App) SetMember(st *eval.State, owner eval.Value, written string, v eval.Value) {
	name := a.dialect.Unspell(written)
	if name == "" || !a.Owns(owner) && !a.mayBeConstruct(owner) || st.Object(owner) != nil && !jsii.IsL1(a.ClassOf(owner)) {
		return
	}
	c := a.NewCall(&eval.Call{Machine: a.Machine, State: st, Span: a.Running(), Self: owner, Args: []eval.Value{v}})
	c.Member = "set" + strings.ToUpper(name[:1]) + name[1:]
	a.Method(c)
}

// written gives a string that could be a handler's code the place where it was written.
func (a *App) written(literal *ir.String) eval.Value {
	const shortestLine = 10
	if len(literal.Value) < shortestLine || !strings.ContainsAny(literal.Value, " \n(") {
		return nil
	}
	return eval.String(literal.Value).With(a.Origin(eval.Source{Kind: cdk.Written, Span: literal.Span}))
}

// writtenText returns a literal as it stands in the source, quotes and escapes included.
func writtenText(literal source.Span) *source.Text {
	var text source.TextBuilder
	text.Copy(literal)
	return text.Text()
}

func startsUpper(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
