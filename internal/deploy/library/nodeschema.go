package library

import (
	"maps"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A schema validator gives back what it is given, except for the parts that its schema converts.
// Whether a value is valid is not worked out.

// A schema is the payload of a schema of zod, joi or yup.
type schema struct {
	converts   bool // the result can differ from the input
	hasDefault bool
	fields     map[string]schema
}

func (schema) Contents() eval.Value { return nil }

func (s schema) mayChange() bool {
	return s.converts || s.hasDefault || slices.ContainsFunc(slices.Collect(maps.Values(s.fields)), schema.mayChange)
}

func isSchemaLibrary(module string) bool {
	return slices.Contains([]string{"zod", "joi", "@hapi/joi", "yup", "@aws-lambda-powertools/parser"}, packageOf(module))
}

// packageOf returns the package that a module such as "zod/v4" or "zod()" is part of.
func packageOf(module string) string {
	return js.PackageOf(stdlib.WithoutBrackets(module))
}

// useSchema validates with a schema, or builds one.
func useSchema(l *Library, c *eval.Call) eval.Results {
	own, _ := eval.PayloadOf[schema](c.Self)
	if given, ok := eval.PayloadOf[schema](c.Arg(1)); ok && (c.Callee.Member == "attempt" || c.Callee.Member == "validate") {
		own = given
	}
	st, isJoi := c.State, strings.Contains(c.Callee.Path, "joi")
	outcome := func(verdict, result string) eval.Value {
		return l.partialInput(st, eval.Field{Name: verdict, Value: l.Data(eval.Origins{})}, eval.Field{Name: result, Value: l.validated(c, own, c.Arg(0))})
	}
	switch c.Callee.Member {
	case "safeParse", "safeParseAsync", "spa":
		return c.Return(outcome("success", "data"))
	case "isValid", "isValidSync":
		return c.Return(l.Data(eval.Origins{}))
	case "validate":
		if isJoi {
			return c.Return(outcome("error", "value"))
		}
		fallthrough
	case "parse", "parseAsync", "validateAsync", "validateSync", "attempt", "assert", "cast":
		var refused eval.Results
		if l.followsForeignFailure(st, Responded) {
			refused = l.failure(st.Fork(), eval.ForeignFailed, &Call{Name: stdlib.NameOf(c), Channel: Foreign, Span: c.Span})
		}
		return append(c.Return(l.validated(c, own, c.Arg(0))), refused...)
	}
	path := packageOf(stdlib.RootOf(c.Callee.Path)) + "()"
	return c.Return(l.Unknown(eval.Unknown{Path: path, Traits: eval.Truthy, Payload: l.extended(c, own)}))
}

// The methods that build a schema, by what they do to a value.
var (
	convertingMethods = []string{
		"transform", "preprocess", "pipe", "catch", "custom", "lazy", "codec", "stringbool", "trim", "toLowerCase", "toUpperCase", "lowercase", "uppercase",
	}
	convertingOutsideZod = []string{"number", "boolean", "bool", "date", "array", "alternatives", "rename"}
	collectionMethods    = []string{"array", "record", "tuple", "items", "of"} // they apply another schema to each member
)

// extended returns a schema with what a call adds to it.
func (l *Library) extended(c *eval.Call, s schema) schema {
	name, isZod := c.Callee.Member, !strings.Contains(c.Callee.Path, "joi") && !strings.HasPrefix(c.Callee.Path, "yup")
	convertsText := !isZod && slices.Contains(convertingOutsideZod, name)
	s.converts = s.converts || convertsText || strings.Contains(c.Callee.Path, "coerce") || slices.Contains(convertingMethods, name)
	s.hasDefault = s.hasDefault || name == "default" || name == "prefault"
	s.fields = maps.Clone(s.fields)
	for _, arg := range c.Args {
		parts := []eval.Value{arg}
		if o := c.State.Object(arg); o != nil {
			parts = o.Items
			for _, field := range o.Fields {
				inner, isSchema := eval.PayloadOf[schema](field.Value)
				inner.converts = inner.converts || !isSchema && l.Reach(c.State, field.Value).Objects != nil
				s.addField(field.Name, inner)
			}
		}
		for _, part := range parts {
			inner, _ := eval.PayloadOf[schema](part)
			s.converts = s.converts || inner.converts || inner.mayChange() && slices.Contains(collectionMethods, name)
			for key, field := range inner.fields {
				s.addField(key, field)
			}
		}
	}
	return s
}

// addField keeps, of two schemas for one field, one that changes it.
func (s *schema) addField(name string, field schema) {
	if s.fields == nil {
		s.fields = map[string]schema{}
	}
	if !s.fields[name].mayChange() {
		s.fields[name] = field
	}
}

// validated returns what a schema makes of a valid value.
func (l *Library) validated(c *eval.Call, s schema, v eval.Value) eval.Value {
	st := c.State
	o := st.Object(v)
	switch _, isKnown := st.Resolve(v).(*eval.Scalar); {
	case !s.mayChange(), eval.IsNothing(v) && !s.hasDefault, isKnown && !eval.IsNothing(v) && !s.converts:
		return l.OrNothing(v)
	case s.converts || o == nil || o.Kind != eval.Dict:
		l.NoteUse(st, v, eval.ReadAsText, c.Span)
		return l.Data(l.OriginsOf(st, v))
	}
	result := l.New(st, *o)
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if field := s.fields[name]; o.Get(name) != nil || field.hasDefault {
			st.SetField(result, name, l.validated(c, field, o.Get(name)))
		}
	}
	return result
}

// checkWithAjv makes a validator, or gives the verdict of one.
func checkWithAjv(l *Library, c *eval.Call) eval.Results {
	if c.New || c.Callee.Member == "compile" || c.Callee.Member == "getSchema" || strings.HasPrefix(c.Callee.Member, "add") {
		return c.Return(l.LibraryValue("ajv()"))
	}
	// Depending on its options, it converts the values in place.
	for _, ref := range l.Reach(c.State, c.Args...).Objects {
		for _, field := range c.State.Object(ref).Fields {
			l.NoteUse(c.State, field.Value, eval.ReadAsText, c.Span)
		}
	}
	return c.Return(l.Data(eval.Origins{}))
}
