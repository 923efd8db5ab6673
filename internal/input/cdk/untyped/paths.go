package untyped

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
)

// The functions on paths that apps use to find their handlers. Paths have forward slashes, and
// each result is unknown unless the arguments are known.

// OnPath gives the result of a function of one path, for each value that the path can have.
func (a *App) OnPath(c cdk.Call, of eval.Value, f func(string) eval.Value) eval.Results {
	return a.Cases(c.State, of, func(st *eval.State, v eval.Value) eval.Results {
		if text, ok := eval.TextOf(v); ok {
			return st.Gives(f(text))
		}
		return st.Gives(a.Machine.Unread(a.OriginsOf(st, v)))
	})
}

// MapPath is OnPath for a function that gives a string.
func (a *App) MapPath(c cdk.Call, of eval.Value, f func(string) string) eval.Results {
	return a.OnPath(c, of, func(text string) eval.Value { return eval.String(f(text)) })
}

// Absolute returns a path as the app's process sees it.
func (a *App) Absolute(name string) string { return filepath.ToSlash(a.Resolve(name)) }

// Join joins paths. With restarts, an absolute path discards those before it.
func (a *App) Join(st *eval.State, parts []eval.Value, restarts bool) eval.Results {
	joined := st.Gives(eval.String(""))
	for _, part := range parts {
		joined = joined.Then(func(st *eval.State, before eval.Value) eval.Results {
			return a.Split(st, part).Then(func(st *eval.State, part eval.Value) eval.Results {
				start, startIsKnown := eval.TextOf(before)
				end, endIsKnown := eval.TextOf(part)
				switch {
				case startIsKnown && start == "", endIsKnown && restarts && filepath.IsAbs(filepath.FromSlash(end)):
					return st.Gives(part)
				case startIsKnown && endIsKnown:
					return st.Gives(eval.String(path.Join(start, end)))
				}
				return st.Gives(a.Concat(st, before, eval.String("/"), part))
			})
		})
	}
	return a.Merge(joined)
}

// ReadFile gives the text of a file.
func (a *App) ReadFile(c cdk.Call, name eval.Value) eval.Results {
	return a.OnPath(c, name, func(text string) eval.Value { return a.Content(a.Resolve(text), c.Span) })
}

// Exists tests for a file. One that is absent now may be there after a build.
func (a *App) Exists(c cdk.Call, name eval.Value) eval.Results {
	return a.OnPath(c, name, func(text string) eval.Value {
		if a.Store.Exists(a.Resolve(text)) {
			return eval.True
		}
		return a.Synthesis.Unread()
	})
}

// List gives the entries of a directory, each as entry makes it from the directory and the name.
func (a *App) List(c cdk.Call, dir eval.Value, entry func(dir, name string) string) eval.Results {
	return a.Cases(c.State, dir, func(st *eval.State, dir eval.Value) eval.Results {
		text, isKnown := eval.TextOf(dir)
		if !isKnown {
			return st.Gives(a.Synthesis.Unread())
		}
		entries, _ := a.Store.ReadDir(a.Resolve(text))
		if len(entries) == 0 { // a build may fill it
			return st.Gives(a.Synthesis.Unread())
		}
		names := make([]eval.Value, len(entries))
		for i, each := range entries {
			names[i] = eval.String(entry(text, each.Name()))
		}
		return st.Gives(a.NewList(st, names...))
	})
}

// NameOnly is the entry for a List that gives names, not paths.
func NameOnly(_, name string) string { return name }

// Stem returns the last element of a path without its extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
