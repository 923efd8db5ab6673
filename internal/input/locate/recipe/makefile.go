package recipe

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// MakefileNames are the files that make reads, in the order that it tries them.
var MakefileNames = []string{"GNUmakefile", "makefile", "Makefile"}

// A makefile is what make knows after reading.
type makefile struct {
	shell    *shell
	vars     map[string]string // unexpanded
	pinned   map[string]bool   // set on the command line
	rules    []*rule
	oneShell bool
	built    map[string]bool
}

// A rule has one target, which may be a pattern.
type rule struct {
	target        string
	stem          string // of a static pattern rule
	prerequisites []string
	assignments   []string // target-specific, as written
	recipe        []string
}

// make follows a call of make.
func (sh *shell) make(args []string) {
	if dir := option(args, "-C", "--directory"); dir != "" {
		sh.dir = sh.abs(dir)
	}
	path := ""
	if named := option(args, "-f", "--file"); named != "" {
		path = sh.find(named)
	} else {
		for _, name := range MakefileNames {
			path = cmp.Or(path, sh.find(name))
		}
	}
	var goals []string
	pinned := map[string]string{}
	for _, arg := range operands(args, "-C", "--directory", "-f", "--file") {
		if name, value, ok := strings.Cut(arg, "="); ok {
			pinned[name] = value
			sh.set(name, value)
		} else {
			goals = append(goals, arg)
		}
	}
	if path == "" {
		return
	}
	sh.build.invoked[path] = true
	file := loadMakefile(sh, path, pinned)
	if len(goals) == 0 {
		goals = []string{file.defaultGoal()}
	}
	for _, goal := range goals {
		file.build(goal)
	}
}

func loadMakefile(sh *shell, path string, pinned map[string]string) *makefile {
	m := &makefile{shell: sh, vars: map[string]string{}, pinned: map[string]bool{}, built: map[string]bool{}}
	for name, variable := range sh.vars {
		m.vars[name] = escapeDollars(variable.Str)
	}
	for name := range pinned {
		m.pinned[name] = true
	}
	m.vars["MAKE"] = "make"
	m.vars["CURDIR"] = escapeDollars(filepath.ToSlash(sh.dir))
	m.vars["PWD"] = m.vars["CURDIR"]
	m.read(path)
	return m
}

func (m *makefile) read(path string) {
	m.vars["MAKEFILE_LIST"] += " " + escapeDollars(filepath.ToSlash(path))
	text := strings.ReplaceAll(m.shell.build.read(path, maxRecipeSize), "\\\n", " ")
	m.shell.build.nested(func() { m.parse(strings.Split(text, "\n")) })
}

func (m *makefile) parse(lines []string) {
	var (
		open       []*rule // the rules that the next recipe line belongs to
		conditions conditionals
	)
	for i := 0; i < len(lines); i++ {
		if command, ok := strings.CutPrefix(lines[i], "\t"); ok && len(open) > 0 {
			for _, r := range open {
				if conditions.active() && m.shell.build.spend() {
					r.recipe = append(r.recipe, command)
				}
			}
			continue
		}
		line, _, _ := strings.Cut(lines[i], "#")
		word, rest := cutWord(line)
		switch {
		case word == "" || conditions.update(m, word, rest):
		case word == "define":
			start := i + 1
			for i < len(lines) && strings.TrimSpace(lines[i]) != "endef" {
				i++
			}
			if name, _ := cutWord(rest); conditions.active() {
				m.vars[name] = strings.Join(lines[start:i], "\n")
			}
		case !conditions.active():
		case word == "include" || word == "-include" || word == "sinclude":
			for name := range strings.FieldsSeq(m.expand(rest)) {
				if path := m.shell.find(name); path != "" {
					m.read(path)
				}
			}
		case m.assign(line):
			open = nil
		default:
			open = m.addRules(line)
		}
	}
}

// cutWord splits off the first word.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// assign carries out a line if it is an assignment, and reports whether it is.
func (m *makefile) assign(line string) bool {
	left, value, ok := cutOutside(line, '=')
	name := strings.TrimRight(left, ":?+!")
	if _, _, isRule := cutOutside(name, ':'); !ok || isRule {
		return false
	}
	words := strings.Fields(m.expand(name)) // the name follows export and override
	if len(words) == 0 || m.pinned[words[len(words)-1]] {
		return true
	}
	operator := left[len(name):]
	name, value = words[len(words)-1], strings.TrimSpace(value)
	switch old, defined := m.vars[name]; operator {
	case "":
		m.vars[name] = value
	case "?":
		if !defined {
			m.vars[name] = value
		}
	case "+":
		m.vars[name] = strings.TrimSpace(old + " " + value)
	case "!":
		m.vars[name] = escapeDollars(m.output(m.expand(value)))
	default:
		m.vars[name] = escapeDollars(m.expand(value))
	}
	return true
}

// addRules adds a rule for each target of a line, and returns them.
func (m *makefile) addRules(line string) []*rule {
	targets, rest, ok := cutOutside(line, ':')
	if !ok {
		m.expand(line) // for its $(eval)
		return nil
	}
	rest, command, inline := cutOutside(strings.TrimPrefix(rest, ":"), ';')
	_, _, assigns := cutOutside(rest, '=')
	pattern, patterned, static := cutOutside(rest, ':')
	var added []*rule
	for target := range strings.FieldsSeq(m.expand(targets)) {
		if !m.shell.build.spend() {
			break
		}
		r := &rule{target: target}
		switch {
		case assigns:
			r.assignments = []string{rest}
		case static:
			r.stem, _ = matchPattern(strings.TrimSpace(m.expand(pattern)), target)
			r.prerequisites = strings.Fields(strings.ReplaceAll(m.expand(patterned), "%", r.stem))
		default:
			r.prerequisites = strings.Fields(m.expand(rest))
		}
		if inline {
			r.recipe = []string{command}
		}
		m.oneShell = m.oneShell || target == ".ONESHELL"
		if !strings.HasPrefix(target, ".") || strings.Contains(target, "/") {
			added = append(added, r)
		}
	}
	m.rules = append(m.rules, added...)
	return added
}

func (m *makefile) defaultGoal() string {
	goal := m.expand("$(.DEFAULT_GOAL)")
	for _, r := range m.rules {
		if !strings.Contains(r.target, "%") {
			return cmp.Or(goal, r.target)
		}
	}
	return goal
}

// ruleFor merges what the file says about a target. A pattern rule supplies a missing recipe.
func (m *makefile) ruleFor(target string) rule {
	merged := rule{target: target}
	m.shell.build.charge(len(m.rules) / 8)
	for _, r := range m.rules {
		if r.target == target {
			merged.stem = cmp.Or(r.stem, merged.stem)
			merged.prerequisites = append(merged.prerequisites, r.prerequisites...)
			merged.assignments = append(merged.assignments, r.assignments...)
			merged.recipe = append(merged.recipe, r.recipe...)
		}
	}
	for _, r := range m.rules {
		if stem, ok := matchPattern(r.target, target); ok && len(merged.recipe) == 0 && len(r.recipe) > 0 {
			implied := strings.Fields(strings.ReplaceAll(strings.Join(r.prerequisites, " "), "%", stem))
			merged.stem, merged.recipe, merged.prerequisites = stem, r.recipe, slices.Concat(implied, merged.prerequisites)
		}
	}
	return merged
}

// build follows a target's prerequisites and then its recipe, once.
func (m *makefile) build(target string) {
	if m.built[target] {
		return
	}
	m.built[target] = true
	m.shell.build.nested(func() {
		r := m.ruleFor(target)
		m.scoped(func() {
			for _, assignment := range r.assignments {
				m.assign(assignment)
			}
			for _, prerequisite := range r.prerequisites {
				m.build(prerequisite)
			}
			m.runRecipe(r)
		})
	})
}

func (m *makefile) runRecipe(r rule) {
	first, _ := cutWord(strings.Join(r.prerequisites, " "))
	for name, value := range map[string]string{"@": r.target, "*": r.stem, "<": first, "^": strings.Join(r.prerequisites, " ")} {
		m.vars[name] = value
		m.vars[name+"D"] = filepath.ToSlash(filepath.Dir(value))
		m.vars[name+"F"] = filepath.Base(value)
	}
	sh := m.shell.fork()
	for _, line := range r.recipe {
		for command := range strings.Lines(m.expand(line)) {
			if !m.oneShell {
				sh = m.shell.fork()
			}
			sh.script(strings.TrimLeft(command, "@-+ \t"))
		}
	}
}
