package differential

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A generator writes a program that always ends. It works on a fixed set of variables: the
// numbers a, b and c, the strings s and t, the list xs and the dict m. Numbers and strings grow by
// a bounded step, so they stay small.
type generator struct {
	*dialect
	random    *rand.Rand
	hasInputs bool // it uses values that the evaluator cannot know
	counters  int
}

// A place is where a statement stands.
type place struct {
	depth    int
	counter  string // of the innermost loop, or ""
	canBreak bool
	inTry    bool
}

const maxNesting = 3

func generate(d *dialect, seed uint64) string {
	g := &generator{dialect: d, random: rand.New(rand.NewPCG(seed, 0)), hasInputs: seed%3 == 0}
	return fill(d.program, g.statements(place{}, 4+g.random.IntN(4)))
}

// fill puts parts in place of $0, $1 and so on. A part of several lines keeps its indentation.
func fill(template string, parts ...string) string {
	var filled strings.Builder
	for line := range strings.Lines(template) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		var pairs []string
		for i, part := range parts {
			pairs = append(pairs, "$"+strconv.Itoa(i), strings.ReplaceAll(part, "\n", "\n"+indent))
		}
		filled.WriteString(strings.NewReplacer(pairs...).Replace(line))
	}
	return filled.String()
}

func (g *generator) pick(options ...string) string { return options[g.random.IntN(len(options))] }

func (g *generator) digit() string { return strconv.Itoa(g.random.IntN(6)) }

func (g *generator) word() string { return g.pick(`"x"`, `"y"`, `"Zed"`, `""`, `"x-y"`) }

func (g *generator) key() string { return g.pick(`"k"`, `"l"`, `"n"`) }

func (g *generator) operand(at place) string {
	switch n := g.random.IntN(8); {
	case n == 0 && at.counter != "":
		return at.counter
	case n == 1 && g.hasInputs:
		return fill(g.unknownNumber, g.digit())
	case n == 2:
		return fill(g.length, g.pick("s", "t", "xs"))
	case n == 3:
		return fill(g.lookUp, g.key())
	case n == 4:
		return g.digit()
	}
	return g.pick("a", "b", "c")
}

func (g *generator) number(at place) string {
	switch g.random.IntN(6) {
	case 0:
		return fmt.Sprintf("%s %s %s", g.operand(at), g.pick("+", "-"), g.digit())
	case 1:
		return fmt.Sprintf("(%s * %s + 1) %% 11", g.operand(at), g.operand(at))
	case 2:
		return fmt.Sprintf("%s + %s %% 3", g.operand(at), g.operand(at))
	case 3:
		return fmt.Sprintf("count(%s)", g.operand(at))
	}
	return g.operand(at)
}

func (g *generator) text(at place) string {
	variable := g.pick("s", "t")
	switch g.random.IntN(4) {
	case 0:
		return fill(g.format, variable, g.operand(at))
	case 1:
		return fill(g.pick(g.stringMethods...), variable)
	}
	return variable + " + " + g.word()
}

func (g *generator) condition(at place) string {
	switch n := g.random.IntN(9); {
	case n == 0:
		return fill(g.and, g.condition(at), g.condition(at))
	case n == 1:
		return fill(g.or, g.condition(at), g.condition(at))
	case n == 2:
		return fill(g.not, g.condition(at))
	case n == 3:
		return fill(g.pick(g.stringTests...), g.pick("s", "t"), g.word())
	case n <= 5 && g.hasInputs:
		return g.pick("p", "q")
	}
	return fmt.Sprintf("%s %s %s", g.operand(at), g.pick("<", "<=", ">", "==", "!="), g.operand(at))
}

func (g *generator) statements(at place, count int) string {
	var lines []string
	for range count {
		if at.depth < maxNesting && g.random.IntN(2+at.depth) == 0 {
			lines = append(lines, g.compound(at))
		} else {
			lines = append(lines, g.simple(at))
		}
	}
	return strings.Join(lines, "\n")
}

func (g *generator) block(at place) string {
	at.depth++
	return g.statements(at, 1+g.random.IntN(3))
}

func (g *generator) simple(at place) string {
	switch n := g.random.IntN(10); {
	case n <= 1 && at.canBreak:
		return fill(g.ifThen, g.condition(at), g.pick("break", "continue")+g.end)
	case n <= 2 && at.inTry:
		return fill(g.ifThen, g.condition(at), g.throw+g.end)
	case n == 3:
		return fill(g.push, g.number(at)) + g.end
	case n == 4:
		return fmt.Sprintf("m[%s] = %s%s", g.key(), g.number(at), g.end)
	case n == 5:
		return g.pick("s", "t") + " = " + g.text(at) + g.end
	case n == 6:
		return g.pick(g.swaps...) + g.end
	case n == 7:
		return g.pick("a", "b", "c") + g.pick(" += ", " -= ") + g.digit() + g.end
	}
	return g.pick("a", "b", "c") + " = " + g.number(at) + g.end
}

func (g *generator) compound(at place) string {
	switch g.random.IntN(7) {
	case 0, 1:
		g.counters++
		at.counter, at.canBreak = "i"+strconv.Itoa(g.counters), true
		return fill(g.pick(g.loops...), at.counter, strconv.Itoa(g.random.IntN(4)), g.block(at))
	case 2:
		return fill(g.pick(g.switches...), g.operand(at), g.block(at), g.block(at), g.block(at))
	case 3:
		at.canBreak = at.canBreak && g.breaksLeaveTry
		guarded := at
		guarded.inTry = true
		return fill(g.try, g.block(guarded), g.block(at), g.block(at))
	}
	return fill(g.ifElse, g.condition(at), g.block(at), g.block(at))
}
