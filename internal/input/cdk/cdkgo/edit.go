package cdkgo

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// An insertion adds an element to a literal.
type insertion struct {
	file    goFile
	literal *ast.CompositeLit
	element string   // with %d for the seconds
	imports []string // those that the element needs and the file lacks
}

// insertionInto returns nil for a literal that cannot be added to.
func (a *app) insertionInto(record *ir.Record) *insertion {
	if record == nil {
		return nil
	}
	literal, file, ok := nodeAt[*ast.CompositeLit](a, record.Span)
	isUnkeyed := func(e ast.Expr) bool { _, isPair := e.(*ast.KeyValueExpr); return !isPair }
	if !ok || slices.ContainsFunc(literal.Elts, isUnkeyed) || len(file.pkg.TypeErrors) > 0 || ast.IsGenerated(file.File.File) {
		return nil
	}
	return &insertion{file: file, literal: literal}
}

// planTimeout returns how to give a construct a timeout in the CDK that the app uses, or nil.
func (a *app) planTimeout(declared cdk.Declaration) func(seconds int) []source.Edit {
	e := a.insertionInto(declared.Props)
	if e != nil && e.hasField("ServiceTimeout") {
		number, ok := e.numberFunction()
		e.element = "ServiceTimeout: " + number + "(%d)"
		if declared.Class == jsii.CustomResource || declared.Class == jsii.AwsCustomResource {
			core, hasCore := e.qualifier(corePackage)
			e.element, ok = "ServiceTimeout: "+core+"Duration_Seconds("+number+"(%d))", ok && hasCore
		}
		if !ok {
			return nil
		}
		return e.edits
	}
	if declared.HasTimeoutField || declared.Class != jsii.CustomResource && declared.Class != jsii.CfnResource {
		return nil
	}
	if e != nil && !declared.HasProperties {
		e.element = `Properties: &map[string]interface{}{"ServiceTimeout": %d}`
	} else if e = a.insertionInto(declared.Properties); e != nil && e.holdsAnything() {
		e.element = `"ServiceTimeout": %d`
	} else {
		return nil
	}
	return e.edits
}

func (e *insertion) literalType() types.Type {
	if t := e.file.pkg.Info.TypeOf(e.literal); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

func (e *insertion) hasField(name string) bool {
	field, _, _ := types.LookupFieldOrMethod(e.literalType(), true, nil, name)
	return field != nil
}

func (e *insertion) holdsAnything() bool {
	m, ok := e.literalType().Underlying().(*types.Map)
	return ok && types.AssignableTo(types.Typ[types.Int], m.Elem())
}

// numberFunction returns a function that gives a *float64.
func (e *insertion) numberFunction() (string, bool) {
	qualifier, ok := e.qualifier(jsiiPackage)
	return qualifier + "Number", ok
}

// qualifier returns what to write before a package's members at the literal, and imports the
// package if need be. It reports false if the name means something else there.
func (e *insertion) qualifier(importPath string) (string, bool) {
	scope := e.file.pkg.Types.Scope().Innermost(e.literal.Pos())
	lookUp := func(name string) types.Object {
		if scope == nil {
			return types.Universe.Lookup("nil")
		}
		_, object := scope.LookupParent(name, e.literal.Pos())
		return object
	}
	for _, spec := range e.file.Imports {
		if imported := e.file.pkg.Info.PkgNameOf(spec); golang.ImportPath(spec) == importPath && imported != nil && imported.Name() != "_" {
			if imported.Name() == "." {
				return "", true
			}
			return imported.Name() + ".", lookUp(imported.Name()) == imported
		}
	}
	name := golang.LikelyName(importPath)
	e.imports = append(e.imports, importPath)
	return name + ".", lookUp(name) == nil
}

func (e *insertion) edits(seconds int) []source.Edit {
	var edits []source.Edit
	for _, importPath := range slices.Sorted(slices.Values(e.imports)) {
		edits = append(edits, e.addImport(importPath))
	}
	if len(edits) == 2 && edits[0].Span == edits[1].Span {
		edits = []source.Edit{{Span: edits[0].Span, Text: edits[0].Text + edits[1].Text}}
	}
	return append(edits, e.addElement(fmt.Sprintf(e.element, seconds)))
}

func (e *insertion) addElement(element string) source.Edit {
	elements := e.literal.Elts
	indent, closesOnOwnLine := e.indentAt(e.literal.Rbrace)
	switch {
	case closesOnOwnLine && len(elements) > 0:
		// After a blank line, so that gofmt need not align the other elements with it.
		return e.insert(e.literal.Rbrace-token.Pos(len(indent)), "\n"+indent+"\t"+element+",\n")
	case closesOnOwnLine:
		return e.insert(e.literal.Rbrace-token.Pos(len(indent)), indent+"\t"+element+",\n")
	case len(elements) > 0:
		return e.insert(elements[len(elements)-1].End(), ", "+element)
	}
	return e.insert(e.literal.Rbrace, element)
}

// addImport adds an import beside that of the CDK, in sorted order.
func (e *insertion) addImport(importPath string) source.Edit {
	quoted := strconv.Quote(importPath)
	var after, first ast.Spec
	for _, decl := range e.file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Lparen.IsValid() {
			for _, spec := range decl.Specs {
				path := golang.ImportPath(spec.(*ast.ImportSpec))
				if _, isAlone := e.indentAt(spec.Pos()); !isAlone || !strings.HasPrefix(path, "github.com/aws/") || e.line(spec.End()).End > e.file.Offset(decl.Rparen) {
					continue
				}
				if path < importPath {
					after = spec
				} else if first == nil {
					first = spec
				}
			}
		}
	}
	switch {
	case after != nil:
		return e.insert(e.file.FileStart+token.Pos(e.line(after.End()).End), "\n\t"+quoted)
	case first != nil:
		return e.insert(first.Pos(), quoted+"\n\t")
	}
	return e.insert(e.file.Name.End(), "\n\nimport "+quoted)
}

func (e *insertion) line(pos token.Pos) source.Span {
	return e.file.Source.Line(e.file.Source.Position(e.file.Offset(pos)).Line)
}

// indentAt returns what comes before a position on its line, and whether that is all white space.
func (e *insertion) indentAt(pos token.Pos) (string, bool) {
	before := e.file.Source.Content[e.line(pos).Start:e.file.Offset(pos)]
	return before, strings.TrimSpace(before) == ""
}

func (e *insertion) insert(pos token.Pos, text string) source.Edit {
	if strings.Contains(e.file.Source.Content, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	at := e.file.Offset(pos)
	return source.Edit{Span: source.Span{File: e.file.Source, Start: at, End: at}, Text: text}
}
