package cdkpython

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A pathlib.Path is modelled as its string, which has a Path's members besides its own.

// semantics adds the / of paths to Python's.
type semantics struct{ eval.Semantics }

func (s semantics) Operate(at eval.Site, op ir.Op, x, y eval.Value) eval.Results {
	if app, ok := at.Library.(*untyped.App); ok && op == ir.Divide && (eval.IsText(x) || eval.IsText(y)) {
		return app.Join(at.State, []eval.Value{x, y}, true)
	}
	return s.Semantics.Operate(at, op, x, y)
}

func (*dialect) Global(app *untyped.App, name string) eval.Value {
	switch {
	case name == "__file__":
		return eval.String(app.RunningFile())
	case name == "__name__" && app.Root.IsScript && app.Running().File == app.Root.File:
		return eval.String("__main__")
	}
	return nil
}

func (*dialect) Member(app *untyped.App, st *eval.State, owner eval.Value, name string) eval.Value {
	if module := stdlib.PathOf(owner); (module == "os" || module == "os.path") && name == "sep" {
		return eval.String("/")
	} else if (module == "os" || module == "os.path") && name == "pardir" {
		return eval.String("..")
	}
	text, isKnown := eval.TextOf(owner)
	if !isKnown {
		return nil
	}
	switch name {
	case "parent":
		return eval.String(path.Dir(text))
	case "name":
		return eval.String(path.Base(text))
	case "stem":
		return eval.String(untyped.Stem(text))
	case "suffix":
		return eval.String(path.Ext(text))
	case "parents":
		var parents []eval.Value
		for dir := text; dir != path.Dir(dir); {
			dir = path.Dir(dir)
			parents = append(parents, eval.String(dir))
		}
		return app.NewList(st, parents...)
	}
	return nil
}

// openFile is the payload of what open returns.
type openFile struct{ content eval.Value }

func (f openFile) Contents() eval.Value { return f.content }

func open(app *untyped.App, c cdk.Call, name eval.Value) eval.Results {
	return app.ReadFile(c, name).Then(func(st *eval.State, content eval.Value) eval.Results {
		return st.Gives(app.Unknown(eval.Unknown{From: app.OriginsOf(st, content), Traits: eval.Truthy, Payload: openFile{content}}))
	})
}

func (*dialect) Call(app *untyped.App, c cdk.Call) eval.Results {
	if file, ok := eval.PayloadOf[openFile](c.Self); ok && c.Callee.Member == "read" {
		return c.Return(file.content)
	} else if ok && c.Callee.Member == "readlines" {
		return lines(app, c, file.content)
	}
	if c.Callee.Path == "" && eval.IsText(c.Self) {
		return pathMethod(app, c)
	}
	switch first := c.Arg(0); c.Callee.Path {
	case "os.path.join", "pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath", "pathlib.PurePosixPath":
		if len(c.Args) == 0 {
			return c.Return(eval.String("."))
		}
		return app.Join(c.State, c.Arguments(), true)
	case "os.path.dirname":
		return app.MapPath(c, first, path.Dir)
	case "os.path.basename":
		return app.MapPath(c, first, path.Base)
	case "os.path.normpath":
		return app.MapPath(c, first, path.Clean)
	case "os.path.abspath", "os.path.realpath", "os.path.relpath":
		return app.MapPath(c, first, app.Absolute)
	case "os.fspath":
		return c.Return(app.Standard.OrNothing(first))
	case "os.getcwd", "pathlib.Path.cwd":
		return c.Return(eval.String(filepath.ToSlash(app.Root.Dir)))
	case "os.path.exists", "os.path.isfile", "os.path.isdir":
		return app.Exists(c, first)
	case "open", "io.open", "codecs.open":
		return open(app, c, c.Arg(0, "file"))
	case "textwrap.dedent":
		return reindent(app, c, dedent)
	case "inspect.cleandoc":
		return reindent(app, c, cleandoc)
	case "json.load", "json.loads", "yaml.load", "yaml.safe_load", "yaml.full_load", "tomllib.load", "tomllib.loads":
		if file, isOpen := eval.PayloadOf[openFile](first); isOpen {
			first = file.content
		}
		return app.DecodeSettings(c, first)
	case "os.listdir":
		return app.List(c, first, untyped.NameOnly)
	case "os.path.split":
		return splitPath(app, c, func(name string) (string, string) { return path.Dir(name), path.Base(name) })
	case "os.path.splitext":
		return splitPath(app, c, func(name string) (string, string) { return strings.TrimSuffix(name, path.Ext(name)), path.Ext(name) })
	case "jsii.implements", "jsii.member":
		return stdlib.DecoratorFactory(app.Standard, c.Call)
	}
	return nil
}

// splitPath gives the two parts of a path that is known, or nil.
func splitPath(app *untyped.App, c cdk.Call, split func(string) (string, string)) eval.Results {
	name, isKnown := eval.TextOf(c.Arg(0))
	if !isKnown {
		return nil
	}
	head, tail := split(name)
	return c.Return(app.NewList(c.State, eval.String(head), eval.String(tail)))
}

// pathMethod performs a method of a Path. It returns nil for a method of a string.
func pathMethod(app *untyped.App, c cdk.Call) eval.Results {
	argument, isKnown := eval.TextOf(c.Arg(0))
	switch name := c.Callee.Member; {
	case name == "joinpath":
		return app.Join(c.State, append([]eval.Value{c.Self}, c.Arguments()...), true)
	case name == "resolve", name == "absolute":
		return app.MapPath(c, c.Self, app.Absolute)
	case name == "as_posix", name == "__str__", name == "expanduser":
		return c.Return(c.Self)
	case name == "with_name" && isKnown:
		return app.MapPath(c, c.Self, func(file string) string { return path.Join(path.Dir(file), argument) })
	case name == "with_suffix" && isKnown:
		return app.MapPath(c, c.Self, func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) + argument })
	case name == "read_text", name == "read_bytes":
		return app.ReadFile(c, c.Self)
	case name == "iterdir":
		return app.List(c, c.Self, func(dir, name string) string { return path.Join(dir, name) })
	case name == "open":
		return open(app, c, c.Self)
	case name == "exists", name == "is_file", name == "is_dir":
		return app.Exists(c, c.Self)
	}
	return nil
}
