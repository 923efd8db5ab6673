package recipe

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var errBudget = errors.New("the recipe takes too many steps")

// fields expands words into arguments.
func (sh *shell) fields(words ...*syntax.Word) []string {
	var all []string
	size := 0
	for _, word := range words {
		if mayExplode(word) {
			all = append(all, unknown)
			continue
		}
		for field, err := range expand.FieldsSeq(sh.config(word), word) {
			if size += len(field) + 1; err != nil || size > maxValueSize {
				all = append(all, unknown)
				break
			}
			all = append(all, field)
		}
	}
	return all
}

// literal expands a word without splitting it.
func (sh *shell) literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if mayExplode(word) {
		return unknown
	}
	text, err := expand.Literal(sh.config(word), word)
	if err != nil {
		return unknown
	}
	return text
}

// mayExplode reports whether a word has a substitution such as ${a//x/$a}, which squares a length.
func mayExplode(word *syntax.Word) (found bool) {
	const longest = 32
	syntax.Walk(word, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Repl != nil && param.Repl.With != nil {
			with := param.Repl.With
			found = found || len(with.Parts) > 0 && with.Lit() == "" || len(with.Lit()) > longest
		}
		return !found
	})
	return found
}

func (sh *shell) config(word *syntax.Word) *expand.Config {
	env := environment{shell: sh, defaulted: map[string]bool{}}
	syntax.Walk(word, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil && param.Exp != nil {
			switch param.Exp.Op {
			case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
				env.defaulted[param.Param.Value] = true
			default:
			}
		}
		return true
	})
	return &expand.Config{
		Env: env,
		CmdSubst: func(w io.Writer, subst *syntax.CmdSubst) error {
			_, err := io.WriteString(w, sh.capture(func(child *shell) { child.statements(subst.Stmts...) }))
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
		ReadDir2:  sh.readDir,
	}
}

func (sh *shell) readDir(path string) ([]fs.DirEntry, error) {
	if !sh.build.spend() {
		return nil, errBudget
	}
	for _, place := range sh.onHost(sh.abs(path)) {
		if sh.build.store.IsDir(place) {
			return sh.build.store.ReadDir(place)
		}
	}
	return nil, fs.ErrNotExist
}

// An environment shows a shell's variables to one word. A variable that the script never set is
// unknown, unless the word gives it a default.
type environment struct {
	shell     *shell
	defaulted map[string]bool
}

func (e environment) Get(name string) expand.Variable {
	text := unknown
	switch variable, ok := e.shell.vars[name]; {
	case name == "PWD":
		text = filepath.ToSlash(e.shell.dir)
	case !e.shell.build.spend():
	case ok:
		return variable
	case name == "IFS" || e.defaulted[name]:
		return expand.Variable{}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: text}
}

func (e environment) Set(name string, variable expand.Variable) error {
	e.shell.vars[name] = variable
	return nil
}

func (environment) Each(func(string, expand.Variable) bool) {}
