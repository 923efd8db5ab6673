package differential

// A dialect spells the generator's constructs in one language, as templates for fill.
type dialect struct {
	program string // statements
	end     string // of a simple statement

	unknownNumber string   // digit
	length        string   // variable
	lookUp        string   // key
	format        string   // string, number
	stringMethods []string // string
	stringTests   []string // string, literal
	and, or, not  string

	push           string // number
	swaps          []string
	throw          string
	ifThen         string   // condition, block
	ifElse         string   // condition, block, block
	loops          []string // counter, turns, block
	switches       []string // number, block, block, block
	try            string   // block, handler, final block
	breaksLeaveTry bool
}

var pythonDialect = dialect{
	program: `import outside
def result():
    a, b, c, s, t, xs, m, calls = 1, 2, 3, "x", "", [0], {"k": 4}, 0
    p, q = outside.flag(True), outside.flag(False)
    def count(n):
        nonlocal calls
        calls += 1
        return n + 1
    $0
    return [a, b, c, s, t, xs, m, calls]
`,
	unknownNumber: "outside.number($0)",
	length:        "len($0)",
	lookUp:        "m.get($0, 0)",
	format:        `f'{$0}{$1}'`,
	stringMethods: []string{"$0.upper()", "$0.lower()", "$0[:2]", `$0.replace("x", "y")`, `$0.split("-")[0]`},
	stringTests:   []string{"$0 == $1", "$1 in $0", "$0.startswith($1)"},
	and:           "($0 and $1)", or: "($0 or $1)", not: "(not $0)",

	push:   "xs.append($0)",
	swaps:  []string{"a, b = b, a", "s, t = t, s", "c = xs[-1]"},
	throw:  `raise ValueError("no")`,
	ifThen: "if $0:\n    $1",
	ifElse: "if $0:\n    $1\nelse:\n    $2",
	loops: []string{
		"for $0 in range($1):\n    $2",
		"for $0 in [$1, 4]:\n    $2\nelse:\n    c += 1",
		"$0 = 0\nwhile $0 < $1:\n    $0 += 1\n    $2",
	},
	switches: []string{
		"match $0:\n    case 1:\n        $1\n    case 2 | 3:\n        $2\n    case _:\n        $3",
		"match [$0, a]:\n    case [0, _]:\n        $1\n    case [n, 1] if n > 1:\n        $2\n    case _:\n        $3",
	},
	try:            "try:\n    $0\nexcept ValueError:\n    $1\nfinally:\n    $2",
	breaksLeaveTry: true,
}

var javaScriptDialect = dialect{
	program: `const outside = require("outside");
function result() {
  let a = 1, b = 2, c = 3, s = "x", t = "", xs = [0], m = { k: 4 }, calls = 0;
  const p = outside.flag(true), q = outside.flag(false);
  const count = (n) => { calls++; return n + 1; };
  $0
  return [a, b, c, s, t, xs, m, calls];
}
`,
	end:           ";",
	unknownNumber: "outside.number($0)",
	length:        "$0.length",
	lookUp:        "(m[$0] ?? 0)",
	format:        "`${$0}${$1}`",
	stringMethods: []string{"$0.toUpperCase()", "$0.toLowerCase()", "$0.slice(0, 2)", `$0.replace("x", "y")`, `$0.split("-")[0]`},
	stringTests:   []string{"$0 === $1", "$0.includes($1)", "$0.startsWith($1)"},
	and:           "($0 && $1)", or: "($0 || $1)", not: "!($0)",

	push:   "xs.push($0)",
	swaps:  []string{"[a, b] = [b, a]", "[s, t] = [t, s]", "c = xs[xs.length - 1]", "a = b++"},
	throw:  `throw new Error("no")`,
	ifThen: "if ($0) $1",
	ifElse: "if ($0) {\n  $1\n} else {\n  $2\n}",
	loops: []string{
		"for (let $0 = 0; $0 < $1; $0++) {\n  $2\n}",
		"for (const $0 of [$1, 4]) {\n  $2\n}",
		"let $0 = 0;\nwhile ($0++ < $1) {\n  $2\n}",
		"let $0 = 0;\ndo {\n  $2\n} while (++$0 < $1);",
	},
	switches: []string{
		"switch ($0) {\ncase 1:\n  $1\n  break;\ncase 2:\ncase 3:\n  $2\n  break;\ndefault:\n  $3\n}",
		"switch ($0) {\ncase 1:\n  $1\ndefault:\n  $2\n  break;\ncase 2:\n  $3\n}",
	},
	try:            "try {\n  $0\n} catch {\n  $1\n} finally {\n  $2\n}",
	breaksLeaveTry: true,
}

var goDialect = dialect{
	program: `import ("fmt"; "strings"; "example.com/outside")
var _, _ = fmt.Sprint, strings.ToUpper
func Result() any {
  a, b, c, s, t, xs, m, calls := 1, 2, 3, "x", "", []int{0}, map[string]int{"k": 4}, 0
  p, q := outside.Flag(true), outside.Flag(false)
  count := func(n int) int { calls++; return n + 1 }
  _, _, _ = p, q, count
  $0
  return []any{a, b, c, s, t, xs, m, calls}
}
`,
	unknownNumber: "outside.Number($0)",
	length:        "len($0)",
	lookUp:        "m[$0]",
	format:        `fmt.Sprintf("%s%d", $0, $1)`,
	stringMethods: []string{"strings.ToUpper($0)", "strings.ToLower($0)", `strings.TrimPrefix($0, "x")`, `strings.ReplaceAll($0, "x", "y")`, `strings.Split($0, "-")[0]`},
	stringTests:   []string{"$0 == $1", "strings.Contains($0, $1)", "strings.HasPrefix($0, $1)"},
	and:           "($0 && $1)", or: "($0 || $1)", not: "!($0)",

	push:   "xs = append(xs, $0)",
	swaps:  []string{"a, b = b, a", "s, t = t, s", "c = xs[len(xs)-1]", "b++"},
	throw:  `panic("no")`,
	ifThen: "if $0 {\n  $1\n}",
	ifElse: "if $0 {\n  $1\n} else {\n  $2\n}",
	loops: []string{
		"for $0 := 0; $0 < $1; $0++ {\n  $2\n}",
		"for $0 := range $1 {\n  _ = $0\n  $2\n}",
		"for _, $0 := range []int{$1, 4} {\n  _ = $0\n  $2\n}",
	},
	switches: []string{
		"switch $0 {\ncase 1:\n  $1\ncase 2, 3:\n  $2\ndefault:\n  $3\n}",
		"switch n := $0; {\ncase n < 2:\n  $1\n  fallthrough\ncase n == 3:\n  $2\ndefault:\n  $3\n}",
	},
	try: "func() {\n  defer func() {\n    $2\n  }()\n  defer func() {\n    if recover() != nil {\n      $1\n    }\n  }()\n  $0\n}()",
}
