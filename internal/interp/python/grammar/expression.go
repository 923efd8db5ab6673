package grammar

// A rule that returns a bool reports whether what it has read may be assigned to.

func (c *checker) startsExpression() bool {
	return c.isName() || c.token.kind == number || c.token.kind == text ||
		c.is("(", "[", "{", "-", "+", "~", "*", "...", "`", "not", "lambda", "await")
}

func (c *checker) optionalExpressions() {
	if c.startsExpression() {
		c.expressions()
	}
}

func (c *checker) yieldOrExpressions() bool {
	if !c.accept("yield") {
		return c.expressions()
	}
	c.accept("from")
	c.optionalExpressions()
	return false
}

func (c *checker) expressions() bool {
	isTarget := c.item()
	for c.accept(",") && c.startsExpression() {
		isTarget = c.item() && isTarget
	}
	return isTarget
}

// item reads an expression that may be starred.
func (c *checker) item() bool {
	c.accept("*")
	return c.expression()
}

func (c *checker) target() {
	c.accept("*")
	c.operand()
}

func (c *checker) targets() {
	for c.target(); c.accept(",") && !c.is("in"); {
		c.target()
	}
}

func (c *checker) expression() bool {
	defer c.nest()()
	if c.accept("lambda") {
		outer := c.within
		c.parameters(":")
		c.within = within{function: true}
		c.expression()
		c.within = outer
		return false
	}
	isTarget := c.operations()
	switch {
	case c.accept("if"):
		c.operations()
		c.expect("else")
	case c.accept(":="):
		c.since(8, "the operator :=")
	default:
		return isTarget
	}
	c.expression()
	return false
}

// operations reads operands with operators between them. Precedence makes no text valid or invalid that matters here.
func (c *checker) operations() bool {
	isTarget := c.operand()
	for {
		switch {
		case c.is("<>"):
			c.onlyPython2("the operator <>")
			c.next()
		case c.accept("not"):
			c.expect("in")
		case !c.accept("or", "and", "in", "is", "==", "!=", "<", ">", "<=", ">=", "+", "-", "*", "/", "//", "%", "**", "@", "|", "&", "^", "<<", ">>"):
			return isTarget
		}
		c.operand()
		isTarget = false
	}
}

func (c *checker) operand() bool {
	isPlain := true
	for c.accept("not", "-", "+", "~") {
		isPlain = false
	}
	if c.is("await") && (c.async || !c.isName()) {
		// A generator expression may await anywhere.
		if !c.async && len(c.brackets) == 0 {
			c.fail("this await is outside an async function")
		}
		c.next()
	}
	isTarget := c.atom()
	for {
		switch {
		case c.accept("."):
			c.name()
			isTarget = true
		case c.accept("("):
			c.arguments()
			isTarget = false
		case c.accept("["):
			c.list("]", c.subscript)
			isTarget = true
		default:
			return isTarget && isPlain
		}
	}
}

func (c *checker) atom() bool {
	switch {
	case c.token.kind == text:
		for c.token.kind == text {
			c.next()
		}
	case c.token.kind == number, c.is("..."):
		c.next()
	case c.accept("("):
		if c.is("yield") {
			c.yieldOrExpressions()
		}
		c.list(")", c.element)
		return true
	case c.accept("["):
		c.list("]", c.element)
		return true
	case c.accept("{"):
		c.dictOrSet()
	case c.is("`"):
		c.onlyPython2("a backquote")
		c.next()
		c.expression()
		c.expect("`")
	default:
		c.name()
		return true
	}
	return false
}

func (c *checker) element() {
	c.item()
	c.comprehension()
}

func (c *checker) comprehension() {
	for c.is("for", "async") {
		c.accept("async")
		c.expect("for")
		c.targets()
		c.expect("in")
		c.operations()
		for c.version.Major != 3 && c.accept(",") && c.startsExpression() {
			c.operations()
		}
		for c.accept("if") {
			c.operations()
		}
	}
}

func (c *checker) dictOrSet() {
	hasPair, hasSingle := false, false
	c.list("}", func() {
		start := c.token.start
		if c.accept("**") {
			c.expression()
		} else if c.item(); c.accept(":") {
			hasPair = true
			c.expression()
		} else {
			hasSingle = true
		}
		if hasPair && hasSingle {
			c.failAt(start, "a colon is missing between a key and its value")
		}
		if c.is(":") {
			c.failAt(c.previous.start, "a comma is missing before this key")
		}
		c.comprehension()
	})
}

func (c *checker) subscript() {
	for more := true; more; more = c.accept(":") {
		if !c.is(":", ",", "]") {
			c.item()
		}
	}
}

func (c *checker) arguments() {
	named := map[string]bool{}
	c.list(")", func() {
		first := c.token
		isSpread := c.accept("*", "**")
		c.expression()
		switch isKeyword := c.is("=") && c.previous == first && first.kind == name; {
		case isKeyword && named[first.text]:
			c.failAt(first.start, "the argument "+first.text+" is given twice")
		case isKeyword:
			named[first.text] = true
			c.next()
			c.expression()
		case len(named) > 0 && !isSpread && c.is(",", ")"):
			c.failAt(first.start, "a positional argument follows a named one")
		default:
			c.comprehension()
		}
	})
}
