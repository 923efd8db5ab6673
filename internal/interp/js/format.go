package js

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// A Format is the way in which a file is loaded.
type Format uint8

// The formats.
const (
	Built    Format = iota // by a compiler or a bundler, which takes the syntax of both of the others
	CommonJS               // by Node
	ESModule               // by Node
)

// A Target says how a file will be run. The zero value rules nothing out.
type Target struct {
	Format Format
	Node   int // the major version, or 0
}

// A FormatError is the syntax of an ES module in a file that is loaded as CommonJS.
type FormatError struct {
	Span    source.Span
	Feature string // such as "import"
}

func (e *FormatError) Error() string { return e.Feature + " is only valid in an ES module" }

// NotInESModule ends the description of a crash on a name that only CommonJS has.
const NotInESModule = " is not defined in an ES module"

// commonJSName returns a crash if a name is one that the file's format lacks, or else nil.
func (l *lowerer) commonJSName(at ir.At, name string) ir.Expr {
	if l.target.Format != ESModule || l.module.Dynamic || !isCommonJSName(name) || l.scope.Lookup(name) != nil {
		return nil
	}
	return l.crash(at, "ReferenceError", name+NotInESModule)
}

// firstVersions gives the first of Lambda's versions of Node that has some syntax.
var firstVersions = map[string]int{"optional_chain": 14, "??": 14, "??=": 16, "||=": 16, "&&=": 16, "class_static_block": 16}

// refusal returns why Node would refuse to load a file that has parsed, or nil.
func refusal(tree *syntax.Tree, target Target) (err error) {
	if target.Format == Built {
		return nil
	}
	certain := func(n *syntax.Node, message string) error {
		return &syntax.Error{Span: tree.Span(n), Message: message, Certain: true}
	}
	var visit func(n, function *syntax.Node)
	visit = func(n, function *syntax.Node) {
		isAwait := n.Is("await_expression") && startsWithWord(tree.Text(n.First())) // await (x) can be a call
		switch {
		case err != nil:
			return
		case target.Format == CommonJS && (n.Is("import_statement") || n.Is("export_statement")):
			err = &FormatError{tree.Span(n.Children[0]), n.Children[0].Kind}
		case target.Format == CommonJS && n.Is("meta_property") && tree.Text(n) == ImportMeta:
			err = &FormatError{tree.Span(n), ImportMeta}
		case target.Format == CommonJS && isAwait && function == nil:
			err = &FormatError{tree.Span(n), "await outside a function"}
		case isAwait && function != nil && !function.Has("async"):
			err = certain(n, "await is used in a function that is not async")
		case target.Node != 0 && target.Node < firstVersions[n.Kind]:
			err = certain(n, fmt.Sprintf("%.10s needs Node %d", tree.Text(n), firstVersions[n.Kind]))
		case n.Is("program"), n.Is("statement_block"), n.Is("switch_body"):
			if name := redeclared(tree, n); name != nil {
				err = certain(name, tree.Text(name)+" is already declared")
			}
		case isFunction(n):
			function = n
		}
		for _, child := range n.Children {
			visit(child, function)
		}
	}
	visit(tree.Root, nil)
	return err
}

// redeclared finds the second declaration of a name in a block, where one of the two is a let or a const.
func redeclared(tree *syntax.Tree, block *syntax.Node) *syntax.Node {
	statements := block.Named()
	if block.Is("switch_body") {
		statements = nil
		for _, clause := range block.Named() {
			statements = append(statements, clause.All("body")...)
		}
	}
	isLexical := map[string]bool{}
	for _, n := range statements {
		if !n.Is("lexical_declaration") && !n.Is("variable_declaration") {
			continue
		}
		for _, declarator := range n.Named() {
			name := declarator.Get("name")
			wasLexical, isDeclared := isLexical[tree.Text(name)]
			if name.Is("identifier") && isDeclared && (wasLexical || n.Is("lexical_declaration")) {
				return name
			}
			isLexical[tree.Text(name)] = n.Is("lexical_declaration")
		}
	}
	return nil
}

// HasTypeModule reports whether a directory's package.json makes its .js files ES modules, and whether it has one.
func HasTypeModule(store *source.Store, dir string) (isModule, hasManifest bool) {
	manifest, ok := readJSON[struct{ Type string }](store, filepath.Join(dir, "package.json"))
	return manifest.Type == "module", ok
}

// PackageOf returns the package that a specifier such as "@scope/name/file" is in.
func PackageOf(specifier string) string {
	steps := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(steps) > 1 {
		return steps[0] + "/" + steps[1]
	}
	return steps[0]
}
