package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/source"
)

func parseOne(t *testing.T, content string) *Node {
	t.Helper()
	documents, err := Parse(source.NewFile("/t.template", []byte(content)))
	if err != nil || len(documents) != 1 {
		t.Fatalf("got %d documents and error %v", len(documents), err)
	}
	return documents[0]
}

func show(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, show(item))
	}
	for _, field := range n.Fields {
		parts = append(parts, field.Key.Text+":"+show(field.Value))
	}
	switch n.Kind {
	case Null:
		return "null"
	case String:
		return fmt.Sprintf("%q", n.Text)
	case List:
		return "[" + strings.Join(parts, " ") + "]"
	case Map:
		return "{" + strings.Join(parts, " ") + "}"
	default:
		return n.Text
	}
}

func TestParse(t *testing.T) {
	for name, test := range map[string]struct{ content, want string }{
		"scalars":            {"a: [1, 1.5, true, yes, 'no', ~, 2020-01-01, !!str 3]", `{a:[1 1.5 true yes "no" null "2020-01-01" "3"]}`},
		"tags":               {"- !Ref A\n- !GetAtt [A, B]\n- !Rain::Embed f\n- !Mine {a: 1}", `[{Ref:"A"} {Fn::GetAtt:["A" "B"]} {Rain::Embed:"f"} {Fn::Mine:{a:1}}]`},
		"tag without value":  {"a: !GetAZs\nb: 1", `{a:{Fn::GetAZs:""} b:1}`},
		"duplicate keys":     {"a: 1\nb: 2\na: 3", `{a:3 b:2}`},
		"merge keys":         {"x: &x {a: 1, b: 1}\ny: &y {a: 2, c: 2}\nz: {b: 3, <<: [*x, *y]}", `{x:{a:1 b:1} y:{a:2 c:2} z:{a:1 c:2 b:3}}`},
		"alias of a tag":     {"a: &r !Ref X\nb: *r", `{a:{Ref:"X"} b:{Ref:"X"}}`},
		"engine markup":      {"a: {{ b }}", `{a:{Fn::{{:{}}}`},
		"JSON":               {`{"a": [1, true, null, "\ud83d\ude00\/"], "b": 1, "b": {}}`, `{a:[1 true null "😀/"] b:{}}`},
		"JSON with comments": {"// top\n{\"a\": /* x */ \"//\", # y\n\t\"b\": 1}", `{a:"//" b:1}`},
		"flow YAML":          {"{a: !Ref B, c: [d,],}", `{a:{Ref:"B"} c:["d"]}`},
		"Latin-1":            {"# caf\xe9\na: b", `{a:"b"}`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := show(parseOne(t, test.content)); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestSpans(t *testing.T) {
	for _, test := range []struct{ content, want string }{
		{"v: plain # comment", "plain"},
		{"v: two\n  lines\nw: 1", "two\n  lines"},
		{`{é😀: 1, v: "a\"b"}`, `"a\"b"`},
		{"v: 'it''s' ", "'it''s'"},
		{"v: &a !Sub x${y}\n", "&a !Sub x${y}"},
		{"v: |- # c\n  a\n\n  b\n\nw: 1", "|- # c\n  a\n\n  b"},
		{"v: [a, {b: c} , # ]\n ]\nw: 1", "[a, {b: c} , # ]\n ]"},
		{"v: &m\n  a: 1\n  b: [2]\nw: 1", "a: 1\n  b: [2]"},
		{"a: \"x\u2028y\"\r\nv:\r\n- 1\r\n- 2\r\n", "- 1\r\n- 2"},
		{"a: 1\rv: b\r", "b"},
		{`{"é": 1, "v": {"a": [ ] } }`, `{"a": [ ] }`},
	} {
		if got := parseOne(t, test.content).Get("v").Span.Text(); got != test.want {
			t.Errorf("in %q: got %q, want %q", test.content, got, test.want)
		}
	}
}

func TestDecodePlacesEveryWord(t *testing.T) {
	for _, content := range []string{
		"v: alpha beta\n\n  gamma",
		"v: !Sub |\n  alpha\n     beta  \n\n  é gamma\n",
		"v: |+2 # alp\r\n    alpha\r\n  beta\r\n  gamma\r\n\r\n",
		"v: >\n  alpha\n  beta\n\n    gamma\n",
		"v: 'alpha ''\n   beta\n\n\n  \\ gamma'",
		"v: \"alpha\\n\\t\\x41\\u00e9\\U0001F600 \\\n\n   beta \n \\ \\\"'gamma\\\\\"",
		`{"v": "alpha\n\ud83d\ude00\u00e9beta\"\\ \ud800 gamma"}`,
	} {
		node := parseOne(t, content).Get("v")
		if _, argument := node.Function(); argument != nil {
			node = argument
		}
		text := node.Decode()
		if text.Content != node.Text {
			t.Errorf("in %q: decoded %q, want %q", content, text.Content, node.Text)
		}
		for _, word := range []string{"alpha", "beta", "gamma"} {
			i := strings.Index(text.Content, word)
			if got := text.Span(i, i+len(word)); got.Text() != word {
				t.Errorf("in %q: %s is placed at %q", content, word, got.Text())
			}
		}
	}
}

func TestErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	nest := func(inner string) string { return strings.Repeat("[", 600) + inner + strings.Repeat("]", 600) }
	for name, test := range map[string]struct {
		content, message string
		line             int
		limit            bool
	}{
		"YAML":              {"a: 1\nb: [1\nc: 2\n", "invalid YAML", 3, false},
		"tab":               {"a:\n\tb: 1\n", "indented with a tab", 2, false},
		"no-break space":    {"a:\u00a01\nb: 1\n", "line 1 has a no-break space", 2, false},
		"control":           {"a: 1\nb: \x01\n", "control characters", 2, false},
		"JSON":              {"{\n\"a\": 1\n\"b\": 2}", "invalid JSON", 3, false},
		"truncated JSON":    {"{\n\"a\": [", "unexpected EOF", 2, false},
		"alias cycle":       {"a: &a\n  b: *a", "cycle", 2, true},
		"alias bomb":        {bomb, "aliases expand past the limit", 16, true},
		"deep YAML":         {"a: " + strings.Repeat("[", 1_000_000), "deeper than the limit of 1000", 1, true},
		"deep JSON":         {strings.Repeat(`{"a":`, 100_000), "deeper than the limit of 1000", 1, true},
		"deep by alias":     {"a: &a " + nest("") + "\nb: " + nest("*a"), "deeper than the limit of 1000", 2, true},
		"many tags":         {strings.Repeat("- !Ref A\n", maxValues/2+1), "more than the limit", 1, true},
		"many bare keys":    {strings.Repeat("?\n  k\n", maxValues+1), "more than the limit", 1, true},
		"many tabbed items": {strings.Repeat("-\ta\n", maxValues+1), "more than the limit", 1, true},
		"many empty maps":   {"a: [" + strings.Repeat("{{{}}},", maxValues/4+1) + "]", "more than the limit", 1, true},
		"many values":       {"a: [" + strings.Repeat("a,", 5_000_000) + "]", "more than the limit", 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Parse(source.NewFile("/t.template", []byte(test.content)))
			if err == nil || !strings.Contains(err.Message, test.message) || err.Line != test.line || err.Limit != test.limit {
				t.Errorf("got %#v", err)
			}
		})
	}
}
