package grammar

import "slices"

func (c *checker) statement() {
	defer c.nest()()
	switch {
	case c.is("@"):
		for c.accept("@") {
			c.expression()
			c.endLine()
		}
		if !c.is("def", "class", "async") {
			c.unexpected()
		}
	case c.is("async") && c.peekIs("def", "for", "with"):
		c.next()
		c.compound(true)
	case c.is("def", "class", "if", "for", "while", "try", "with"):
		c.compound(false)
	case c.is("match") && c.startsMatch():
		c.match()
	default:
		c.simpleStatements()
	}
}

func (c *checker) fork() *checker {
	other := *c
	other.brackets, other.levels, other.inert = slices.Clone(c.brackets), slices.Clone(c.levels), nil
	return &other
}

// lookAhead runs a test on a copy of the checker.
func (c *checker) lookAhead(test func(ahead *checker) bool) (holds bool) {
	ahead := c.fork()
	ahead.attempt(func() { holds = test(ahead) })
	return holds
}

func (c *checker) peekIs(words ...string) bool {
	return c.lookAhead(func(ahead *checker) bool {
		ahead.next()
		return ahead.is(words...)
	})
}

func (c *checker) endLine() {
	if c.token.kind != newline {
		c.unexpected()
	}
	c.next()
}

func (c *checker) compound(async bool) {
	keyword, outer := c.token.text, c.within
	switch c.next(); keyword {
	case "def":
		c.name()
		c.typeParameters()
		c.expect("(")
		if c.parameters(")"); c.accept("->") {
			c.expression()
		}
		c.within = within{function: true, async: async}
		c.block(keyword)
	case "class":
		c.name()
		if c.typeParameters(); c.accept("(") {
			c.arguments()
		}
		c.within = within{}
		c.block(keyword)
	case "if":
		for more := true; more; more = c.accept("elif") {
			c.expression()
			c.block(keyword)
		}
		c.clause("else")
	case "for", "while":
		if keyword == "for" {
			c.targets()
			c.expect("in")
		}
		c.expressions()
		c.loop = true
		c.block(keyword)
		c.within = outer
		c.clause("else")
	case "try":
		c.try()
	default:
		c.withItems()
		c.block(keyword)
	}
	c.within = outer
}

func (c *checker) clause(keyword string) bool {
	found := c.accept(keyword)
	if found {
		c.block(keyword)
	}
	return found
}

func (c *checker) block(keyword string) {
	if c.token.kind == newline {
		c.failAt(c.lineStart, "a colon is missing at the end of this "+keyword)
	}
	if c.expect(":"); c.token.kind != newline {
		c.simpleStatements()
		return
	}
	c.indented(c.statement)
}

func (c *checker) indented(item func()) {
	if c.endLine(); c.token.kind != indent {
		c.fail("an indented block is missing")
	}
	for c.next(); c.token.kind != dedent; {
		item()
	}
	c.next()
}

func (c *checker) try() {
	start := c.lineStart
	c.block("try")
	hasExcept := c.is("except")
	for c.accept("except") {
		if c.accept("*") {
			c.since(11, "except*")
		}
		if c.is(":") || c.token.kind == newline {
			if c.block("except"); c.is("except") {
				c.fail("an except without a class must come last")
			}
			continue
		}
		if c.expression(); c.is(",") {
			if c.version.Major == 3 && c.isBefore(14) {
				c.fail("a comma after the class of an except is Python 2; write `as`, or put several classes in brackets")
			}
			c.next()
			c.optionalExpressions()
		} else if c.accept("as") {
			c.target()
		}
		c.block("except")
	}
	if hasExcept {
		c.clause("else")
	}
	if !c.clause("finally") && !hasExcept {
		c.failAt(start, "this try has neither except nor finally")
	}
}

// withItems accepts items in brackets in every version, as Python 3.9 does.
func (c *checker) withItems() {
	isBracketed := c.is("(") && c.lookAhead(func(ahead *checker) bool {
		ahead.next()
		ahead.list(")", ahead.withItem)
		return ahead.is(":")
	})
	if isBracketed {
		c.next()
		c.list(")", c.withItem)
		return
	}
	for c.withItem(); c.accept(","); {
		c.withItem()
	}
}

func (c *checker) withItem() {
	if c.expression(); c.accept("as") {
		c.target()
	}
}

// startsMatch tells the statement from a use of the name: only its line ends with a colon.
func (c *checker) startsMatch() bool {
	return c.lookAhead(func(ahead *checker) bool {
		for ahead.token.kind != newline {
			ahead.next()
		}
		return ahead.previous.text == ":"
	})
}

func (c *checker) match() {
	c.since(10, "match")
	c.next()
	c.expressions()
	c.expect(":")
	c.indented(func() {
		// The pattern is not checked.
		for c.expect("case"); c.token.kind != newline && (len(c.brackets) > 0 || !c.is(":", "if")); {
			c.next()
		}
		if c.accept("if") {
			c.expression()
		}
		c.block("case")
	})
}

func (c *checker) typeParameters() {
	if !c.is("[") {
		return
	}
	c.since(12, "a type parameter")
	start := c.token.start
	c.next()
	c.list("]", func() {
		c.accept("*", "**")
		if c.name(); c.accept(":") {
			c.expression()
		}
		if c.accept("=") {
			c.since(13, "a type parameter's default")
			c.item()
		}
	})
	c.inert = append(c.inert, Range{start, c.previous.end})
}

// parameters reads those of a def, which a bracket closes, or those of a lambda, which a colon does.
func (c *checker) parameters(closer string) {
	hasDefault, hasStar := false, false
	c.list(closer, func() {
		start := c.token.start
		switch {
		case c.accept("/"):
			c.since(8, "a positional-only parameter")
			return
		case c.accept("*", "**"):
			if hasStar = true; c.is(",") {
				return
			}
			c.name()
		case c.is("("):
			c.onlyPython2("a tuple as a parameter")
			c.target()
		default:
			c.name()
		}
		if closer == ")" && c.accept(":") {
			c.item()
		}
		if c.accept("=") {
			hasDefault = true
			c.expression()
		} else if hasDefault && !hasStar {
			c.failAt(start, "a parameter without a default follows one that has a default")
		}
	})
}
