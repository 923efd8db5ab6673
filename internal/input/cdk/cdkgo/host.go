package cdkgo

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source/paths"
)

// intrinsic returns one of the functions that a traced module calls, or nil.
func (f *frontEnd) intrinsic(name ir.Intrinsic) func(*eval.Call) eval.Results {
	switch name {
	case golang.Written:
		return func(c *eval.Call) eval.Results {
			return c.Return(c.Arg(0).(*eval.Scalar).With(f.m.Origin(eval.Source{Kind: cdk.Written, Span: c.Span})))
		}
	case golang.Embed:
		return func(c *eval.Call) eval.Results {
			path, _ := eval.TextOf(c.Arg(0))
			return c.Return(f.Content(path, c.Span))
		}
	case golang.EmbedFS:
		return func(c *eval.Call) eval.Results {
			dir, _ := eval.TextOf(c.Arg(0))
			from := f.m.Origin(eval.Source{Kind: eval.FileContent, Name: dir, Span: c.Span})
			return c.Return(f.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy, Payload: embeddedFiles{dir}}))
		}
	default:
		return nil
	}
}

// embeddedFiles is the payload of an embed.FS.
type embeddedFiles struct{ dir string }

func (e embeddedFiles) Contents() eval.Value { return eval.String(e.dir) }

// hostCall performs a call of jsii, of the standard library or of anything else outside the CDK.
func (f *frontEnd) hostCall(c call) eval.Results {
	if c.pkg == jsiiPackage {
		return f.jsiiHelper(c)
	}
	// The AWS SDKs' helpers for pointers serve as well as jsii'f.
	if strings.HasPrefix(c.pkg, "github.com/aws/aws-sdk-go") && path.Base(c.pkg) == "aws" && len(c.Args) == 1 {
		return c.Return(c.State.Deref(c.Args[0]))
	}
	if result := f.environment(c); result != nil {
		return c.Return(result)
	}
	// Settings that are decoded from a file are no digest of it.
	if strings.HasPrefix(c.name, "Unmarshal") || c.name == "NewDecoder" {
		if c.Snapshot(0).Origins().Has(eval.FileContent) {
			c.Args = slices.Concat([]eval.Value{f.Unread()}, c.Args[1:])
		}
	}
	if c.Callee.Member == "" && c.Callee.Path != "" {
		return f.Standard.Call(c.Call.Call) // a built-in
	}
	return f.CallOutside(c.Call.Call)
}

func (f *frontEnd) jsiiHelper(c call) eval.Results {
	switch c.name {
	case "String", "Number", "Bool", "Ptr", "Time":
		return c.Return(c.Arg(0))
	case "Strings", "Numbers", "Bools", "Times", "PtrSlice":
		return c.Return(f.m.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More}))
	case "Sprintf":
		c.Callee = f.m.MemberOf(c.State, f.m.LibraryValue("fmt"), "Sprintf")
		return f.Standard.Call(c.Call.Call)
	}
	return c.Return(f.Unread())
}

// environment answers what the app asks about its own files and place. It returns nil for any other call.
func (f *frontEnd) environment(c call) eval.Value {
	path, isKnown := c.Snapshot(0).Text()
	succeeds := func(v eval.Value) eval.Value { return f.m.NewList(c.State, v, eval.Null) }
	switch c.pkg + "." + c.name {
	case "os.Getwd":
		return succeeds(eval.String(filepath.ToSlash(f.WorkingDirs[0])))
	case "path/filepath.Abs", "path/filepath.EvalSymlinks":
		if isKnown {
			return succeeds(eval.String(filepath.ToSlash(f.Resolve(path))))
		}
	case "runtime.Caller":
		sites := append(f.m.CallSites(), c.Span)
		if skip, ok := eval.NumberOf(c.Arg(0)); ok && skip >= 0 && skip < float64(len(sites)) {
			return f.m.NewList(c.State, f.Unread(), eval.String(filepath.ToSlash(sites[len(sites)-1-int(skip)].Path())), f.Unread(), eval.True)
		}
	case "os.ReadFile", "io/ioutil.ReadFile":
		if isKnown {
			return succeeds(f.Content(f.Resolve(path), c.Span))
		}
	case "embed.ReadFile":
		if files, ok := eval.PayloadOf[embeddedFiles](c.Self); ok && isKnown {
			return succeeds(f.Content(paths.Abs(files.dir, path), c.Span))
		}
	case "time.Seconds", "time.Minutes", "time.Hours":
		if nanoseconds, ok := eval.NumberOf(c.State.Deref(c.Self)); ok {
			unit := map[string]time.Duration{"Seconds": time.Second, "Minutes": time.Minute, "Hours": time.Hour}[c.name]
			return eval.Number(nanoseconds / float64(unit))
		}
	case "os/exec.Command":
		f.NoteCommand(c.Snapshots())
	case "os/exec.CommandContext":
		f.NoteCommand(c.Snapshots()[min(1, len(c.Args)):])
	}
	return nil
}
