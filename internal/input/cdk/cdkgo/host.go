package cdkgo

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// writtenHere names the Source of a nil or a string constant; its span is where that was written.
const writtenHere = "written"

// maxReadFile bounds a file whose content is followed; inline code is far smaller.
const maxReadFile = 1 << 20

// intrinsic returns one of the functions that a traced module calls, or nil.
func (s *synthesis) intrinsic(name ir.Intrinsic) func(*eval.Call) eval.Results {
	switch name {
	case golang.Written:
		return func(c *eval.Call) eval.Results {
			return c.Return(c.Arg(0).(*eval.Scalar).With(s.m.Origin(eval.Source{Kind: fromSynthesis, Name: writtenHere, Span: c.Span})))
		}
	case golang.Embed:
		return func(c *eval.Call) eval.Results {
			path, _ := eval.TextOf(c.Arg(0))
			return c.Return(s.content(path, c.Span))
		}
	case golang.EmbedFS:
		return func(c *eval.Call) eval.Results {
			dir, _ := eval.TextOf(c.Arg(0))
			from := s.m.Origin(eval.Source{Kind: eval.FileContent, Name: dir, Span: c.Span})
			return c.Return(s.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy, Payload: embeddedFiles{dir}}))
		}
	default:
		return nil
	}
}

// embeddedFiles is the payload of an embed.FS.
type embeddedFiles struct{ dir string }

func (e embeddedFiles) Contents() eval.Value { return eval.String(e.dir) }

// content returns the text of a file, which is unknown if it cannot be read now.
func (s *synthesis) content(path string, span source.Span) eval.Value {
	from := s.m.Origin(eval.Source{Kind: eval.FileContent, Name: path, Span: span})
	if file, err := s.store.Read(path, maxReadFile); err == nil {
		return eval.String(file.Content).With(from)
	}
	return s.m.Unread(from)
}

// hostCall performs a call of jsii, of the standard library or of anything else outside the CDK.
func (s *synthesis) hostCall(c call) eval.Results {
	if c.pkg == jsiiPackage {
		return s.jsii(c)
	}
	// The AWS SDKs' helpers for pointers serve as well as jsii's.
	if strings.HasPrefix(c.pkg, "github.com/aws/aws-sdk-go") && path.Base(c.pkg) == "aws" && len(c.Args) == 1 {
		return c.Return(c.State.Deref(c.Args[0]))
	}
	if result := s.environment(c); result != nil {
		return c.Return(result)
	}
	// Settings that are decoded from a file are no digest of it.
	if strings.HasPrefix(c.member, "Unmarshal") || c.member == "NewDecoder" {
		if c.arg(0).origins().Has(eval.FileContent) {
			c.Args = slices.Concat([]eval.Value{s.unread()}, c.Args[1:])
		}
	}
	if c.Callee.Member == "" && c.Callee.Path != "" {
		return s.host.Call(c.Call) // a built-in
	}
	callbacks := s.watch(c)
	results := s.host.Call(c.Call)
	for _, callback := range callbacks {
		if !hasRun(s.m.Visited, funcOf(callback)) {
			results = results.Then(func(st *eval.State, result eval.Value) eval.Results {
				return s.callBack(st, callback, c.Span).Giving(result)
			})
		}
	}
	return results
}

// watch returns the functions among the arguments, and forgets that they have run before.
func (s *synthesis) watch(c call) (callbacks []eval.Value) {
	for _, arg := range c.Args {
		callback := c.State.Resolve(arg)
		if function := funcOf(callback); function != nil && len(function.Body) > 0 {
			delete(s.m.Visited, function.Body[0])
			callbacks = append(callbacks, callback)
		}
	}
	return callbacks
}

// callBack runs a function that code out of view was given, in case it declares something.
// The app goes on even if that function would end it.
func (s *synthesis) callBack(st *eval.State, callback eval.Value, span source.Span) eval.Results {
	if ends := normal(s.callBlind(st.Fork(), callback, span)); len(ends) > 0 {
		return ends
	}
	return st.Gives(nil)
}

func normal(results eval.Results) eval.Results {
	return slices.DeleteFunc(slices.Clone(results), func(r eval.Result) bool { return r.Exit != eval.Normal })
}

func (s *synthesis) jsii(c call) eval.Results {
	switch c.member {
	case "String", "Number", "Bool", "Ptr", "Time":
		return c.Return(c.Arg(0))
	case "Strings", "Numbers", "Bools", "Times", "PtrSlice":
		return c.Return(s.m.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More}))
	case "Sprintf":
		c.Callee = s.m.MemberOf(c.State, s.m.Symbol("fmt"), "Sprintf")
		return s.host.Call(c.Call)
	}
	return c.Return(s.unread())
}

// environment answers what the app asks about its own files and place. It returns nil for any other call.
func (s *synthesis) environment(c call) eval.Value {
	path, isKnown := c.arg(0).text()
	succeeds := func(v eval.Value) eval.Value { return s.m.NewList(c.State, v, eval.Null) }
	switch c.pkg + "." + c.member {
	case "os.Getwd":
		return succeeds(eval.String(filepath.ToSlash(s.workingDirs()[0])))
	case "path/filepath.Abs", "path/filepath.EvalSymlinks":
		if isKnown {
			return succeeds(eval.String(filepath.ToSlash(s.resolve(path))))
		}
	case "runtime.Caller":
		sites := append(s.m.CallSites(), c.Span)
		if skip, ok := eval.NumberOf(c.Arg(0)); ok && skip >= 0 && skip < float64(len(sites)) {
			return s.m.NewList(c.State, s.unread(), eval.String(filepath.ToSlash(sites[len(sites)-1-int(skip)].Path())), s.unread(), eval.True)
		}
	case "os.ReadFile", "io/ioutil.ReadFile":
		if isKnown {
			return succeeds(s.content(s.resolve(path), c.Span))
		}
	case "embed.ReadFile":
		if files, ok := eval.PayloadOf[embeddedFiles](c.Self); ok && isKnown {
			return succeeds(s.content(paths.Abs(files.dir, path), c.Span))
		}
	case "time.Seconds", "time.Minutes", "time.Hours":
		return goDurationMethod(c)
	case "os/exec.Command":
		s.commands = append(s.commands, shellLine(c.args()))
	case "os/exec.CommandContext":
		s.commands = append(s.commands, shellLine(c.args()[min(1, len(c.Args)):]))
	}
	return nil
}

func shellLine(argv []datum) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		quoted := "'" + strings.ReplaceAll(arg.pattern(), "'", `'\''`) + "'"
		words[i] = strings.ReplaceAll(quoted, eval.Gap, `'"$UNKNOWN"'`)
	}
	return strings.Join(words, " ")
}

// workingDirs returns where the app may be run, most likely first: where cdk.json is, else go.mod.
func (s *synthesis) workingDirs() []string {
	for dir := range paths.Upwards(s.root.pkg.Dir) {
		if s.store.IsFile(filepath.Join(dir, "cdk.json")) {
			return []string{dir}
		}
		if s.store.IsDir(filepath.Join(dir, ".git")) {
			break
		}
	}
	return []string{s.module.Root, s.root.pkg.Dir}
}

// resolve returns the file that a path in the app refers to, which need not exist.
func (s *synthesis) resolve(path string) string {
	dirs := s.workingDirs()
	for _, dir := range dirs {
		if _, err := s.store.Stat(paths.Abs(dir, path)); err == nil {
			return paths.Abs(dir, path)
		}
	}
	return paths.Abs(dirs[0], path)
}

// refKindOf classifies a source that is not the CDK's.
func refKindOf(kind eval.OriginKind) model.RefKind {
	switch kind {
	case eval.Clock:
		return model.Timestamp
	case eval.Random:
		return model.Random
	case eval.FileContent:
		return model.Digest
	default:
		return model.Unread
	}
}
