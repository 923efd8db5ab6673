package recipe

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A shell follows a script. Conditions are not decided: every branch is taken, in order.
type shell struct {
	build      *Build
	dir        string
	pushed     []string
	vars       map[string]expand.Variable
	functions  map[string]*syntax.Stmt
	root       string // of the container that the script runs in; "" on the host
	mounts     []mount
	stdout     *strings.Builder // nil unless a command substitution reads it
	redirected string           // the file that standard output goes to, if any
}

// A mount shows a file or directory of the host at another path.
type mount struct{ guest, host string }

func newShell(build *Build, dir string) *shell {
	return &shell{build: build, dir: dir, vars: map[string]expand.Variable{}, functions: map[string]*syntax.Stmt{}}
}

// fork returns a subshell.
func (sh *shell) fork() *shell {
	sh.build.charge(len(sh.vars) + len(sh.functions) + len(sh.pushed))
	child := *sh
	child.vars, child.functions, child.pushed = maps.Clone(sh.vars), maps.Clone(sh.functions), slices.Clone(sh.pushed)
	return &child
}

// abs resolves a path as the script sees it.
func (sh *shell) abs(path string) string {
	path = filepath.FromSlash(path)
	switch {
	case strings.HasPrefix(path, unknown):
		return filepath.Join(string(filepath.Separator), path)
	case !filepath.IsAbs(path) && !strings.HasPrefix(path, string(filepath.Separator)):
		return filepath.Join(sh.dir, path)
	case strings.HasPrefix(path, sh.root):
		return filepath.Clean(path)
	}
	return filepath.Join(sh.root, path)
}

// onHost returns the places that a resolved path may stand for, latest mount first.
func (sh *shell) onHost(path string) []string {
	var places []string
	sh.build.charge(len(sh.mounts))
	for _, m := range slices.Backward(sh.mounts) {
		if rest, err := filepath.Rel(m.guest, path); err == nil && filepath.IsLocal(rest) {
			places = append(places, filepath.Join(m.host, rest))
		}
	}
	return append(places, path)
}

// find returns the host's file for a path in the script, or "".
func (sh *shell) find(path string) string {
	for _, place := range sh.onHost(sh.abs(path)) {
		if sh.build.store.IsFile(place) {
			return place
		}
	}
	return ""
}

func (sh *shell) set(name, value string) {
	if len(value) > maxValueSize {
		value = unknown
	}
	sh.vars[name] = expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (sh *shell) setList(name string, items []string) {
	sh.vars[name] = expand.Variable{Set: true, Kind: expand.Indexed, List: items}
}

func (sh *shell) setArguments(args []string) {
	sh.setList("@", args)
	sh.setList("*", args)
	for i := range 9 {
		delete(sh.vars, strconv.Itoa(i+1))
		if i < len(args) {
			sh.set(strconv.Itoa(i+1), args[i])
		}
	}
}

// scriptFile follows the script that argv names, in this shell.
func (sh *shell) scriptFile(argv []string) {
	path := sh.find(argv[0])
	if path == "" {
		return
	}
	sh.build.invoked[path] = true
	self := filepath.ToSlash(sh.abs(argv[0]))
	sh.set("0", self)
	sh.setList("BASH_SOURCE", []string{self})
	if len(argv) > 1 {
		sh.setArguments(argv[1:])
	}
	sh.script(sh.build.read(path, maxRecipeSize))
}

// script follows shell source as far as it parses.
func (sh *shell) script(text string) {
	if len(text) > maxRecipeSize || strings.Count(text, "(") > maxSteps/4 {
		return // the parser recurses on nesting without a bound
	}
	sh.build.nested(func() {
		for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
			if err == nil {
				sh.statements(stmt)
			}
		}
	})
}

// capture returns what a subshell prints.
func (sh *shell) capture(do func(*shell)) string {
	child := sh.fork()
	child.stdout = &strings.Builder{}
	sh.build.nested(func() { do(child) })
	return strings.TrimRight(child.stdout.String(), "\n")
}

func (sh *shell) print(line string) {
	if sh.stdout != nil && sh.stdout.Len() < maxValueSize {
		sh.stdout.WriteString(line + "\n")
	}
}

func (sh *shell) statements(stmts ...*syntax.Stmt) {
	for _, stmt := range stmts {
		if !sh.build.spend() {
			return
		}
		outer := sh.redirected
		for _, redirect := range stmt.Redirs {
			if redirect.Op == syntax.RdrOut && (redirect.N == nil || redirect.N.Value == "1") {
				sh.redirected = sh.abs(sh.literal(redirect.Word))
			}
		}
		sh.command(stmt.Cmd)
		sh.redirected = outer
	}
}

func (sh *shell) command(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			sh.assign(cmd.Assigns)
		} else if argv := sh.fields(cmd.Args...); len(cmd.Assigns) == 0 {
			sh.run(argv)
		} else {
			child := sh.fork()
			child.assign(cmd.Assigns)
			child.run(argv)
		}
	case *syntax.DeclClause:
		sh.assign(cmd.Args)
	case *syntax.BinaryCmd:
		sh.binary(cmd)
	case *syntax.Block:
		sh.statements(cmd.Stmts...)
	case *syntax.Subshell:
		sh.fork().statements(cmd.Stmts...)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			sh.statements(cmd.Cond...)
			sh.statements(cmd.Then...)
		}
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			sh.fork().statements(item.Stmts...)
		}
	case *syntax.ForClause:
		if loop, ok := cmd.Loop.(*syntax.WordIter); ok {
			for _, item := range sh.fields(loop.Items...) {
				sh.set(loop.Name.Value, item)
				sh.statements(cmd.Do...)
			}
		}
	case *syntax.WhileClause:
		sh.statements(cmd.Do...)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			sh.statements(cmd.Stmt)
		}
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			sh.functions[cmd.Name.Value] = cmd.Body
		}
	}
}

func (sh *shell) binary(cmd *syntax.BinaryCmd) {
	switch cmd.Op {
	case syntax.AndStmt:
		sh.statements(cmd.X, cmd.Y)
	case syntax.OrStmt:
		// The right side handles a failure, and a build that failed is not deployed.
		sh.statements(cmd.X)
		sh.capture(func(child *shell) { child.statements(cmd.Y) })
	default:
		sh.capture(func(child *shell) { child.statements(cmd.X, cmd.Y) })
		sh.print(unknown)
	}
}

func (sh *shell) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		switch {
		case assign.Name == nil || assign.Naked:
		case assign.Array != nil:
			var items []string
			for _, element := range assign.Array.Elems {
				if element.Value != nil {
					items = append(items, sh.fields(element.Value)...)
				}
			}
			sh.setList(assign.Name.Value, items)
		case assign.Append:
			sh.set(assign.Name.Value, sh.vars[assign.Name.Value].Str+sh.literal(assign.Value))
		default:
			sh.set(assign.Name.Value, sh.literal(assign.Value))
		}
	}
}
