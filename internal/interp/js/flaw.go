package js

import (
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// describeFlaw explains a text that did not parse. The grammar may be at fault, so only mistakes that no JavaScript has are certain.
func describeFlaw(tree *syntax.Tree, target Target) error {
	depth := map[string]int{}
	var tokens []*syntax.Node
	tree.Root.Walk(func(n *syntax.Node) bool {
		isToken := len(n.Children) == 0 || n.Is("string") || n.Is("template_string") || n.Is("regex")
		if isToken && !n.IsMissing {
			tokens = append(tokens, n)
			depth[strings.TrimPrefix(n.Kind, "$")]++
		}
		return !isToken
	})
	code := tree.Text(tree.Root)
	for _, pair := range []string{"()", "[]", "{}"} {
		// The text is counted too, as error recovery can drop a token.
		if open, closing := pair[:1], pair[1:]; depth[open] != depth[closing] && strings.Count(code, open) != strings.Count(code, closing) {
			return &syntax.Error{Span: tree.Span(tree.Flaw), Message: open + " and " + closing + " do not pair up", Certain: true}
		}
	}
	if target.Format != Built && !strings.Contains(code, "{{") && !strings.Contains(code, "<%") {
		if second := runTogether(tree, tokens); second != nil {
			return &syntax.Error{Span: tree.Span(second), Message: "a comma, an operator or a line break is missing here", Certain: true}
		}
	}
	return &syntax.Error{Span: tree.Span(tree.Flaw), Message: "this JavaScript or TypeScript could not be parsed"}
}

// runTogether finds a name or a literal that directly follows another, where no semicolon is inserted between them.
func runTogether(tree *syntax.Tree, tokens []*syntax.Node) *syntax.Node {
	isOperand := func(n *syntax.Node) bool {
		text := tree.Text(n)
		isName := startsWithWord(text) && !n.Is("ERROR") && !keywords()[text]
		return n.Is("string") || n.Is("number") || isName && !strings.HasPrefix(text, source.PlaceholderPrefix)
	}
	for i := 1; i < len(tokens)-1; i++ {
		first, second := tokens[i-1], tokens[i]
		gap := tree.Text(&syntax.Node{Start: first.End, End: max(first.End, second.Start)})
		if first.End < tree.Flaw.Start-maxRecovery || !isOperand(first) {
			continue
		}
		startsStatement := second.Is("const") || second.Is("var") || second.Is("return")
		isKey := isOperand(second) && tokens[i+1].Is(":")
		followsOnLine := (isOperand(second) || startsStatement) && !strings.Contains(gap, "\n")
		if isKey || followsOnLine {
			return second
		}
		if first.Start > tree.Flaw.End {
			break
		}
	}
	return nil
}

// maxRecovery is how many bytes before a flaw its cause is looked for.
const maxRecovery = 80

func startsWithWord(text string) bool {
	return text != "" && (unicode.IsLetter(rune(text[0])) || text[0] == '_' || text[0] == '$')
}

// keywords are the words that can stand beside a name.
var keywords = sync.OnceValue(func() stdlib.Set {
	return stdlib.SetOf(`accessor as assert async await break case catch class const continue default defer delete do else export extends finally for from
		function get if import in instanceof let new of return set source static switch throw try typeof using var void while with yield`)
})
