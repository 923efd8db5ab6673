package recipe

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func escapeDollars(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// cutOutside cuts text at the first separator that is outside all brackets.
func cutOutside(text string, separator byte) (before, after string, found bool) {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == separator && depth == 0:
			return text[:i], text[i+1:], true
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return text, "", false
}

// matchPattern returns the part of word that the % of a pattern stands for.
func matchPattern(pattern, word string) (stem string, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	stem, starts := strings.CutPrefix(word, prefix)
	stem, ends := strings.CutSuffix(stem, suffix)
	return stem, wild && starts && ends
}

// scoped calls do and then undoes its assignments.
func (m *makefile) scoped(do func()) {
	m.shell.build.charge(len(m.vars) / 8)
	outer := m.vars
	m.vars = maps.Clone(outer)
	do()
	m.vars = outer
}

// expand replaces the variables and function calls in text.
func (m *makefile) expand(text string) string {
	var out strings.Builder
	for out.Len() <= maxValueSize {
		before, rest, _ := strings.Cut(text, "$")
		out.WriteString(before)
		if rest == "" {
			return out.String()
		}
		reference := rest[:1]
		switch text = rest[1:]; reference {
		case "$":
			out.WriteByte('$')
			continue
		case "(":
			reference, text, _ = cutOutside(text, ')')
		case "{":
			reference, text, _ = cutOutside(text, '}')
		}
		value := unknown
		m.shell.build.nested(func() { value = m.reference(reference) })
		out.WriteString(value)
	}
	return unknown
}

func (m *makefile) reference(text string) string {
	if name, rest := cutWord(text); rest != "" && !strings.ContainsAny(name, "$:") {
		return m.function(name, rest)
	}
	name, substitution, _ := cutOutside(text, ':')
	value := m.expand(m.vars[m.expand(name)])
	from, to, ok := strings.Cut(m.expand(substitution), "=")
	if !ok {
		return value
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return eachWord(value, func(word string) string { return substitute(from, to, word) })
}

func substitute(from, to, word string) string {
	if stem, ok := matchPattern(from, word); ok {
		return strings.Replace(to, "%", stem, 1)
	}
	return word
}

func eachWord(text string, change func(string) string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if out.Len() > maxValueSize {
			return unknown
		}
		if changed := change(word); changed != "" {
			out.WriteString(" " + changed)
		}
	}
	return strings.TrimPrefix(out.String(), " ")
}

// output returns what a command prints, on one line.
func (m *makefile) output(command string) string {
	return strings.ReplaceAll(m.shell.capture(func(sh *shell) { sh.script(command) }), "\n", " ")
}

// function evaluates the functions of make that compute names and paths.
func (m *makefile) function(name, text string) string {
	var raw []string
	for rest, more := text, true; more; {
		var arg string
		arg, rest, more = cutOutside(rest, ',')
		raw = append(raw, arg)
	}
	arg := func(i int) string {
		if i >= len(raw) {
			return ""
		}
		return m.expand(raw[i])
	}
	switch name {
	case "shell":
		return m.output(m.expand(text))
	case "eval":
		m.parse(strings.Split(m.expand(text), "\n"))
		return ""
	case "if":
		if strings.TrimSpace(arg(0)) != "" {
			return arg(1)
		}
		return arg(2)
	case "foreach":
		variable := strings.TrimSpace(arg(0))
		defer delete(m.vars, variable)
		return eachWord(arg(1), func(word string) string {
			m.vars[variable] = word
			return arg(2)
		})
	case "call":
		result := ""
		m.scoped(func() {
			given := map[string]string{}
			for i := range raw {
				given[strconv.Itoa(i)] = escapeDollars(strings.TrimSpace(arg(i)))
			}
			maps.Copy(m.vars, given)
			result = m.expand(m.vars[given["0"]])
		})
		return result
	}
	return m.textFunction(name, arg(0), arg(1), arg(2))
}

func (m *makefile) textFunction(name, first, second, third string) string {
	switch words := strings.Fields(first); name {
	case "subst":
		if first == "" || strings.Count(third, first)*len(second) > maxValueSize {
			return unknown
		}
		return strings.ReplaceAll(third, first, second)
	case "patsubst":
		return eachWord(third, func(word string) string { return substitute(first, strings.TrimSpace(second), word) })
	case "addprefix":
		return eachWord(second, func(word string) string { return first + word })
	case "addsuffix":
		return eachWord(second, func(word string) string { return word + first })
	case "filter", "filter-out":
		return strings.Join(slices.DeleteFunc(strings.Fields(second), func(word string) bool {
			return (name == "filter-out") == slices.ContainsFunc(words, func(pattern string) bool {
				_, matches := matchPattern(pattern, word)
				return matches || pattern == word
			})
		}), " ")
	case "strip", "sort":
		return strings.Join(words, " ")
	case "firstword":
		return strings.Join(words[:min(1, len(words))], "")
	case "lastword":
		return strings.Join(words[max(0, len(words)-1):], "")
	case "wildcard":
		return eachWord(m.output("echo "+first), m.existing)
	case "dir":
		return eachWord(first, func(word string) string { return path.Dir(word) + "/" })
	case "notdir":
		return eachWord(first, func(word string) string { return word[strings.LastIndex(word, "/")+1:] })
	case "basename":
		return eachWord(first, func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "abspath", "realpath":
		return eachWord(first, func(word string) string { return filepath.ToSlash(m.shell.abs(word)) })
	case "info", "warning", "error":
		return ""
	}
	return unknown
}

// existing returns a path if something is there, else "".
func (m *makefile) existing(word string) string {
	if _, err := m.shell.readDir(word); err != nil && m.shell.find(word) == "" {
		return ""
	}
	return word
}

// conditionals are the ifeq and ifdef blocks around a line, outermost first.
type conditionals []conditional

type conditional struct {
	active  bool // the current branch is read
	settled bool // an earlier branch certainly was the one
}

func (c *conditionals) active() bool {
	return !slices.ContainsFunc(*c, func(block conditional) bool { return !block.active })
}

// update takes a line if it is a conditional directive. When a test cannot be decided, the
// branches on both sides of it are read.
func (c *conditionals) update(m *makefile, directive, rest string) bool {
	switch last := len(*c) - 1; {
	case directive == "endif" && last >= 0:
		*c = (*c)[:last]
	case directive == "else" && last >= 0:
		settled := (*c)[last].settled
		next := m.test(cutWord(rest))
		(*c)[last] = conditional{active: next.active && !settled, settled: next.settled || settled}
	case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, directive):
		*c = append(*c, m.test(directive, rest))
	default:
		return false
	}
	return true
}

func (m *makefile) test(directive, operand string) conditional {
	holds := true
	switch directive {
	case "ifdef", "ifndef":
		holds = (m.vars[m.expand(operand)] != "") == (directive == "ifdef")
	case "ifeq", "ifneq":
		left, right, ok := cutOutside(strings.TrimSuffix(strings.TrimPrefix(operand, "("), ")"), ',')
		left, right = strings.TrimSpace(m.expand(left)), strings.TrimSpace(m.expand(right))
		if !ok || isUnknown(left+right) {
			return conditional{active: true}
		}
		holds = (left == right) == (directive == "ifeq")
	}
	return conditional{active: holds, settled: holds}
}
