// Package library says what code outside a handler does: each language's built-ins, the AWS
// SDKs, HTTP clients and the response libraries. Behaviour is data, in one table per library.
// Whatever no table covers is foreign: its result is unknown, and so is a path that gives it
// the request.
package library

import (
	"maps"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// A Config describes the function that the program runs in.
type Config struct {
	Language ir.Language
	Inline   bool   // the code is a ZipFile, so CloudFormation supplies the response module
	Layered  bool   // a layer may supply other modules under well-known names
	Node     int    // the major version of a Node runtime; 0 if unknown
	Python3  bool   // the runtime is known to be Python 3
	LambdaGo string // the version of aws-lambda-go
	// Placeholder returns the value of a name that the template fills in, or nil.
	Placeholder func(name string) eval.Value
	// Fails, if set, decides the outcome of each outside call. Otherwise both are followed.
	Fails func(call string) bool
}

// A Library implements eval.Library for one Machine.
type Library struct {
	Config
	// Log receives what the program does. The owner may replace it between requests.
	Log *Log

	m           *eval.Machine
	language    *language
	environment eval.Value
	serving     bool // a request has arrived
	// pathChanged is set once the program has changed where imports are looked up.
	pathChanged bool
}

// A behaviour performs a call.
type behaviour func(*Library, *eval.Call) eval.Results

// A table maps library paths, or method names, to behaviour.
type table map[string]behaviour

// with adds one behaviour under each of the space-separated names, after a prefix.
func (t table) with(prefix, names string, b behaviour) table {
	for name := range strings.FieldsSeq(names) {
		t[prefix+name] = b
	}
	return t
}

func joinTables(tables ...table) table {
	all := table{}
	for _, t := range tables {
		maps.Copy(all, t)
	}
	return all
}

// A set holds names.
type set map[string]bool

func setOf(names string) set {
	s := set{}
	for name := range strings.FieldsSeq(names) {
		s[name] = true
	}
	return s
}

// A language is the library data of one language.
type language struct {
	builtins    set
	functions   table
	stringFuncs table // methods, by the shape of their receiver
	listFuncs   table
	dictFuncs   table
	// isPure reports whether a path is in a module that only computes.
	isPure func(path string) bool
	// family finds behaviour by the shape of a path, or returns nil.
	family func(path string) behaviour
	// member returns a constant or property, or nil.
	member func(l *Library, st *eval.State, owner eval.Value, name string) eval.Value
}

var languages = map[ir.Language]func() *language{
	ir.Python:     sync.OnceValue(newPython),
	ir.JavaScript: sync.OnceValue(newJavaScript),
	ir.Go:         sync.OnceValue(newGo),
}

// New returns a library. Attach it to the machine that uses it.
func New(config Config) *Library {
	return &Library{Config: config, Log: &Log{}, language: languages[config.Language]()}
}

// Attach completes the library.
func (l *Library) Attach(m *eval.Machine) {
	l.m, l.environment = m, m.Unread(eval.Origins{})
}

// ChangesImportPath reports whether the program has added to the places that imports search.
func (l *Library) ChangesImportPath() bool { return l.pathChanged }

// Builtin implements eval.Library.
func (l *Library) Builtin(_ *eval.State, name string) eval.Value {
	switch {
	case name == "__name__":
		return eval.String("handler")
	case l.language.builtins[name], l.language.functions[name] != nil:
		return l.m.Derive(nil, name, eval.Unknown{Path: name, Traits: eval.Truthy})
	case l.Placeholder != nil:
		return l.Placeholder(name)
	}
	return nil
}

// Member implements eval.Library.
func (l *Library) Member(st *eval.State, owner eval.Value, name string) eval.Value {
	return l.language.member(l, st, owner, name)
}

// Call implements eval.Library.
func (l *Library) Call(c *eval.Call) eval.Results {
	// A library that is given a lazy collection is taken to consume it.
	for _, v := range [...]eval.Value{c.Self, c.Arg(0), c.Arg(1)} {
		if lazy, ok := v.(*eval.Unknown); ok && lazy.Throws != nil {
			return c.State.Throws(lazy.Throws)
		}
	}
	path := c.Callee.Path
	if path == "" {
		return l.callMethod(c)
	}
	if b := l.language.functions[path]; b != nil {
		return b(l, c)
	}
	if b := l.language.family(path); b != nil {
		return b(l, c)
	}
	if l.language.isPure(path) {
		return pure(l, c)
	}
	if strings.ContainsAny(path, "([") {
		return l.callMethod(c)
	}
	return l.callByName(c)
}

// callMethod calls a method of plain data, or of something that foreign code returned.
func (l *Library) callMethod(c *eval.Call) eval.Results {
	name := c.Callee.Member
	isForeign := c.Callee.Path != "" || c.Callee.From.Has(eval.Unread)
	var tables []table
	switch o := c.State.Object(c.Self); {
	case loggingMethods()[name] && !isForeign:
		return pure(l, &eval.Call{Machine: l.m, State: c.State, Self: c.Self, Site: c.Site})
	// Foreign objects share method names with collections, and do more with them.
	case o == nil && isForeign && (effectOfName(name) == Removes || l.m.OriginsOf(c.State, c.Arguments()...).Has(eval.ResponseURL)):
	case o == nil:
		tables = []table{l.language.stringFuncs, l.language.dictFuncs, l.language.listFuncs}
	case o.Kind == eval.List:
		tables = []table{l.language.listFuncs}
	default:
		tables = []table{l.language.dictFuncs}
	}
	for _, methods := range tables {
		if b := methods[name]; b != nil {
			return b(l, c)
		}
	}
	reach := l.m.Reach(c.State, c.Arguments()...)
	switch from := c.Callee.From; {
	case isForeign || name == "" || reach.From.Has(eval.ResponseURL) || reach.Functions != nil:
		return l.callByName(c)
	case from.Has(eval.Lookup|eval.Creation) && effectOfName(name) == Removes && name != "close":
		return l.awsCall(c, "aws", name, c.Arguments())
	}
	return pure(l, c)
}

// pathOf returns the library path of a value, or "".
func pathOf(v eval.Value) string {
	if u, ok := v.(*eval.Unknown); ok {
		return u.Path
	}
	return ""
}

// rootOf returns the top-level module of a dotted path.
func rootOf(path string) string {
	root, _, _ := strings.Cut(path, ".")
	return root
}

func lastOf(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
