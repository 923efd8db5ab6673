package grammar

// simpleStatements reads a line of statements that have no block.
func (c *checker) simpleStatements() {
	for c.simple(); c.accept(";") && c.token.kind != newline; {
		c.simple()
	}
	c.endLine()
}

func (c *checker) simple() {
	switch {
	case c.is("break", "continue") && !c.loop:
		c.fail("this " + c.token.text + " is outside a loop")
	case c.is("return") && !c.function:
		c.fail("this return is outside a function")
	case c.accept("pass", "break", "continue"):
	case c.accept("return", "del", "assert", "global"):
		c.optionalExpressions()
	case c.accept("raise"):
		c.raise()
	case c.accept("import"):
		c.importedNames()
	case c.accept("from"):
		c.importFrom()
	case c.is("nonlocal") && c.isFollowedByOperand():
		c.next()
		c.expressions()
	case c.is("print", "exec") && (c.isFollowedByOperand() || c.version.Major != 3 && c.peekIs(">>", "{", "[", "`", "not", "lambda")):
		c.onlyPython2("this statement")
		c.next()
		c.accept(">>")
		c.expressions()
	case c.is("type") && c.isFollowedByOperand():
		c.since(12, "the type statement")
		c.next()
		c.name()
		c.typeParameters()
		c.expect("=")
		c.expression()
	default:
		c.assignment()
	}
}

// isFollowedByOperand tells a word that starts a statement from a name that starts an expression.
func (c *checker) isFollowedByOperand() bool {
	return c.lookAhead(func(ahead *checker) bool {
		ahead.next()
		return ahead.isName() || ahead.token.kind == number || ahead.token.kind == text
	})
}

func (c *checker) raise() {
	if !c.startsExpression() {
		return
	}
	if c.expression(); c.is(",") {
		c.onlyPython2("a comma after what is raised")
	}
	for c.accept(",", "from") {
		c.expression()
	}
}

func (c *checker) dottedName() {
	for c.name(); c.accept("."); {
		c.name()
	}
}

func (c *checker) importedName() {
	if c.dottedName(); c.accept("as") {
		c.name()
	}
}

func (c *checker) importedNames() {
	for c.importedName(); c.accept(","); {
		c.importedName()
	}
}

func (c *checker) importFrom() {
	for c.is(".", "...") {
		c.next()
	}
	if !c.is("import") {
		c.dottedName()
	}
	switch c.expect("import"); {
	case c.accept("*"):
	case c.accept("("):
		c.list(")", c.importedName)
	default:
		c.importedNames()
	}
}

func (c *checker) assignment() {
	start := c.token.start
	isTarget := c.yieldOrExpressions()
	if c.accept(":") {
		c.expression()
	}
	for c.is("=", "+=", "-=", "*=", "/=", "//=", "%=", "**=", ">>=", "<<=", "&=", "|=", "^=", "@=") {
		if !isTarget {
			c.failAt(start, "nothing can be assigned to this")
		}
		c.next()
		start = c.token.start
		isTarget = c.yieldOrExpressions()
	}
}
