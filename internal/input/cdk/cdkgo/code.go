package cdkgo

import (
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/input/locate"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// bundlingOutput is the directory that bundling is told to write to.
const bundlingOutput = "/asset-output"

// code says where the source of a function is.
func (b *builder) code(c *construct, function *model.Function) model.Code {
	props := c.props
	given := props.field("Code")
	switch c.class {
	case coreProviderClass, coreProviderBaseClass:
		return b.asset(props.field("CodeDirectory"), function, false, nil)
	case cfnFunctionClass:
		if inline := given.field("ZipFile"); !inline.isUnset() {
			return b.inline(inline)
		}
		return unseen(given, "handler code is in S3")
	case goFunctionClass, pythonFunctionClass, nodeFunctionClass:
		if given.isUnset() || given.handle().call == "" {
			return b.entry(c.class, props.field("Entry"))
		}
	}
	h := given.handle()
	// Each subclass of Code repeats its static functions.
	_, maker, _ := strings.Cut(h.call, "Code_")
	switch {
	case maker == "FromInline" || h.call == "awslambda.NewInlineCode":
		return b.inline(h.arg(0))
	case maker == "FromAsset" || h.call == "awslambda.NewAssetCode":
		bundling := h.arg(1).field("Bundling")
		return b.asset(h.arg(0), function, !bundling.isUnset(), b.bundlingCommands(bundling))
	case maker == "FromCustomCommand":
		return b.asset(h.arg(0), function, true, commandLines(h.arg(1)))
	case maker == "FromDockerBuild" || maker == "FromAssetImage" || maker == "FromImageAsset" || h.call == "awslambda.NewAssetImageCode":
		return b.image(h.arg(0), h.arg(1).field("File"))
	case strings.HasPrefix(maker, "FromEcr") || h.call == "awslambda.NewEcrImageCode":
		return unseen(given, "handler code is in a container image")
	case h.call != "":
		code := unseen(given, "handler code is in S3")
		code.Asset, _ = h.arg(1).text()
		return code
	}
	return unseen(given, "its code is not known before the app runs")
}

func unseen(at datum, reason string) model.Code {
	return model.Code{Span: at.span, Unseen: &model.Unseen{Reason: reason}}
}

// declared returns the absolute path of an asset, and code that says only how it was declared.
func (b *builder) declared(path datum) (string, model.Code) {
	text, ok := path.text()
	if !ok {
		return "", unseen(path, "the path of its code is not known before the app runs")
	}
	if relative, err := filepath.Rel(b.workingDirs()[0], filepath.FromSlash(text)); err == nil {
		return b.resolve(text), model.Code{Asset: filepath.ToSlash(relative), Span: path.span}
	}
	return b.resolve(text), model.Code{Asset: text, Span: path.span}
}

func (b *builder) asset(path datum, function *model.Function, built bool, commands []string) model.Code {
	dir, code := b.declared(path)
	if code.Unseen != nil {
		return code
	}
	if runtime := function.Runtime.Text; strings.HasPrefix(runtime, "provided") || strings.HasPrefix(runtime, "go") {
		if len(commands) == 0 {
			commands = b.commands
		}
		if main, ok := locate.GoMain(b.store, b.workingDirs()[0], dir, commands); ok {
			code.Dir, code.Built = main, true
			return code
		}
	}
	if _, err := b.store.Stat(dir); err != nil {
		code.Unseen = &model.Unseen{Reason: "the asset " + code.Asset + " does not exist; it may be a build output"}
		return code
	}
	code.Dir, code.Built = dir, built
	return code
}

// entry returns the code of a function that the CDK builds from source.
func (b *builder) entry(class string, path datum) model.Code {
	entry, code := b.declared(path)
	switch {
	case path.isUnset():
		return unseen(path, "it has no Entry")
	case code.Unseen != nil:
	case b.store.IsDir(entry) && class != nodeFunctionClass:
		code.Dir, code.Built = entry, true
	case !b.store.IsFile(entry):
		code.Unseen = &model.Unseen{Reason: "its entry " + code.Asset + " does not exist"}
	case class == nodeFunctionClass:
		code.Dir, code.Entry, code.Built = filepath.Dir(entry), entry, true
	default:
		code.Dir, code.Built = filepath.Dir(entry), true
	}
	return code
}

// image returns the code of a function that Docker builds.
func (b *builder) image(context, dockerfile datum) model.Code {
	dir, code := b.declared(context)
	if code.Unseen != nil {
		return code
	}
	if name, ok := dockerfile.text(); ok {
		dir = paths.Abs(dir, name)
	}
	if main, ok := locate.GoMain(b.store, b.workingDirs()[0], dir, nil); ok {
		code.Dir, code.Built = main, true
	} else {
		code.Unseen = &model.Unseen{Reason: "handler code is built by Docker"}
	}
	return code
}

// bundlingCommands returns what bundling runs, in its container or else on the host.
func (b *builder) bundlingCommands(bundling datum) []string {
	if bundling.object() == nil {
		return nil
	}
	entrypoint, _ := bundling.field("Entrypoint").items()
	if command, _ := bundling.field("Command").items(); len(command) > 0 {
		return []string{shellLine(append(entrypoint, command...))}
	}
	before := len(b.commands)
	for _, local := range bundling.field("Local").set() {
		b.m.Attr(local.state.Fork(), local.value, "TryBundle", local.span).Then(func(st *eval.State, method eval.Value) eval.Results {
			return b.m.Invoke(st, local.span, method, eval.String(bundlingOutput), b.unread())
		})
	}
	commands := b.commands[before:]
	b.commands = b.commands[:before:before]
	return commands
}

func commandLines(argv datum) []string {
	if items, _ := argv.items(); len(items) > 0 {
		return []string{shellLine(items)}
	}
	return nil
}
