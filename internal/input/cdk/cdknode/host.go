package cdknode

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const fileScheme = "file://"

func (*dialect) Global(app *untyped.App, name string) eval.Value {
	switch name {
	case "__dirname":
		return eval.String(path.Dir(app.RunningFile()))
	case "__filename":
		return eval.String(app.RunningFile())
	}
	return nil
}

func (*dialect) Member(app *untyped.App, _ *eval.State, owner eval.Value, name string) eval.Value {
	url, _ := eval.TextOf(owner)
	switch module := stdlib.PathOf(owner); {
	case module == js.ImportMeta && name == "url":
		return eval.String(fileScheme + app.RunningFile())
	case module == js.ImportMeta && name == "dirname":
		return eval.String(path.Dir(app.RunningFile()))
	case module == js.ImportMeta && name == "filename":
		return eval.String(app.RunningFile())
	case module == "path" && (name == "posix" || name == "win32"):
		return owner
	case module == "path" && name == "sep":
		return eval.String("/")
	case module == "require" && name == "main" && app.Root.IsScript:
		return app.Synthesis.Unread() // it is compared with the module
	case strings.HasPrefix(url, fileScheme) && name == "pathname":
		return eval.String(withoutScheme(url))
	}
	return nil
}

func withoutScheme(url string) string { return strings.TrimPrefix(url, fileScheme) }

func (d *dialect) Call(app *untyped.App, c cdk.Call) eval.Results {
	first := c.Arg(0)
	if url, _ := eval.TextOf(first); strings.HasPrefix(url, fileScheme) && strings.HasPrefix(c.Callee.Path, "fs") {
		first = eval.String(withoutScheme(url))
	}
	switch strings.Replace(c.Callee.Path, "fs-extra.", "fs.", 1) {
	case "path.join":
		return app.Join(c.State, c.Arguments(), false)
	case "path.resolve":
		return app.Join(c.State, c.Arguments(), true).Then(func(st *eval.State, joined eval.Value) eval.Results {
			c.Call = c.On(st)
			return app.MapPath(c, joined, app.Absolute)
		})
	case "path.dirname":
		return app.MapPath(c, first, path.Dir)
	case "path.normalize":
		return app.MapPath(c, first, path.Clean)
	case "path.extname":
		return app.MapPath(c, first, path.Ext)
	case "path.basename":
		extension, _ := eval.TextOf(c.Arg(1))
		return app.MapPath(c, first, func(name string) string { return strings.TrimSuffix(path.Base(name), extension) })
	case "process.cwd":
		return c.Return(eval.String(filepath.ToSlash(app.Root.Dir)))
	case "require.resolve":
		return app.OnPath(c, first, func(specifier string) eval.Value {
			if file := d.resolver.Resolve(c.Span.Path(), specifier); file != "" {
				return eval.String(filepath.ToSlash(file))
			}
			return app.Synthesis.Unread()
		})
	case "url.fileURLToPath":
		return app.MapPath(c, first, withoutScheme)
	case "URL", "url.URL":
		if base, _ := eval.TextOf(c.Arg(1)); strings.HasPrefix(base, fileScheme) {
			return app.MapPath(c, first, func(name string) string { return fileScheme + path.Join(path.Dir(withoutScheme(base)), name) })
		}
	case "fs.readFileSync", "fs.readFile", "fs/promises.readFile":
		return app.ReadFile(c, first)
	case "fs.existsSync":
		return app.Exists(c, first)
	case "JSON.parse", "js-yaml.load", "yaml.parse":
		return app.DecodeSettings(c, first)
	case "fs.readdirSync", "fs/promises.readdir":
		if len(c.Args) == 1 { // options make it give objects, or descend
			return app.List(c, first, untyped.NameOnly)
		}
	case "Object.assign":
		return reexport(c)
	case "child_process.execSync":
		app.NoteShellCommand(c.Snapshot(0))
	}
	return nil
}

// reexport performs `export * from "aws-cdk-lib"`, which is lowered to Object.assign. It returns nil for any other use of that.
func reexport(c cdk.Call) eval.Results {
	exports, isObject := c.Arg(0).(eval.Ref)
	if !isObject || len(c.Args) != 2 || !jsii.IsCDK(stdlib.PathOf(c.Arg(1))) || c.State.Object(exports).Extra != nil {
		return nil
	}
	c.State.Update(exports, func(o *eval.Object) { o.Extra = c.Arg(1) })
	return c.Return(exports)
}
