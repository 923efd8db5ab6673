package suppress

import (
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

func newFile(content string) *source.File { return source.NewFile("/f", []byte(content)) }

func spanOf(file *source.File, text string) source.Span {
	start := strings.Index(file.Content, text)
	return source.Span{File: file, Start: start, End: start + len(text)}
}

// In these texts REAL is a directive in a comment, and FAKE is one that only looks so.
func TestOnlyCommentsCount(t *testing.T) {
	for _, tt := range []struct {
		language Language
		text     string
	}{
		{YAML, "a: 1 # REAL\n# REAL\nb: 'x # FAKE'\nc: |\n  # FAKE\n# REAL\nd: x#FAKE\n---\ne: \"#\" # REAL"},
		{YAML, `{"a": "\ud83d\ude00 # FAKE"}`},
		{YAML, "# see FAKE\n# noqa # REAL\n## REAL"},
		{Go, "package p // REAL\nvar a = \"// FAKE\"\nvar b = `\n// FAKE\n`\n/* REAL */\n/*\n * REAL\n */\nvar c = '\"' //REAL"},
		{Python, "a = '# FAKE' # REAL\n\"\"\"\n# FAKE\n\"\"\"\nb = 'it\\'s # FAKE'\nc = '' # REAL\r\nd = 4 // FAKE"},
		{JavaScript, "a = '// FAKE' // REAL\nb = `\n// FAKE\n${ {c: 1}.c /* REAL */ } // FAKE`\n// REAL"},
		{JavaScript, "a = /['/]/.test(b) // REAL\nc = d / 2 // REAL\nreturn /`/ // REAL\ne = f(1) / 2; g = '/ // FAKE'\n/** REAL */"},
	} {
		text := strings.NewReplacer("REAL", keyword+" real-rule why", "FAKE", keyword+" fake-rule why").Replace(tt.text)
		var got []string
		for _, d := range directives(newFile(text).Text(), tt.language) {
			got = append(got, d.Rule+" "+d.Reason)
		}
		if want := slices.Repeat([]string{"real-rule why"}, strings.Count(tt.text, "REAL")); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", tt.text, got, want)
		}
	}
}

func TestParseDirective(t *testing.T) {
	for after, want := range map[string]string{
		" a-b runs once":       "a-b|runs once",
		" a-b,c-d runs once":   "a-b c-d|runs once",
		" a-b, c-d: runs once": "a-b c-d|runs once",
		" a-b, runs once":      "a-b|runs once",
		" a-b -- runs once":    "a-b|runs once",
		" a-b --":              "a-b|",
		"":                     "|",
	} {
		rules, reason, ok := parseDirective(" ", after)
		if got := strings.Join(rules, " ") + "|" + reason; !ok || got != want {
			t.Errorf("%q: got %q, want %q", after, got, want)
		}
	}
	if _, _, ok := parseDirective(" ", "d elsewhere"); ok {
		t.Error("a longer word is no directive")
	}
}

func TestReach(t *testing.T) {
	file := newFile("above()\r\n# crlint:ignore a-b why\r\n# crlint:ignore c-d why\r\nnext()\r\nfar()\r\nown() # crlint:ignore a-b why\r\n")
	var set Set
	set.AddFile(file, Python)
	for code, silenced := range map[string]bool{"above()": false, "next()": true, "far()": false, "own()": true} {
		if left := set.Filter([]diag.Finding{{Rule: "a-b", Span: spanOf(file, code)}}); (len(left) == 0) != silenced {
			t.Errorf("%s: silenced is not %v", code, silenced)
		}
	}
}

func TestReachPastAnotherToolsRemark(t *testing.T) {
	file := newFile("// crlint:ignore a-b why\n// eslint-disable-next-line no-new\n// @ts-expect-error\nnext()\n// crlint:ignore a-b why\n// prose\nfar()\n")
	var set Set
	set.AddFile(file, JavaScript)
	for code, silenced := range map[string]bool{"next()": true, "far()": false} {
		if left := set.Filter([]diag.Finding{{Rule: "a-b", Span: spanOf(file, code)}}); (len(left) == 0) != silenced {
			t.Errorf("%s: silenced is not %v", code, silenced)
		}
	}
}

func TestReachInOneLineOfJSON(t *testing.T) {
	file := newFile(`"# crlint:ignore a-b why\nnext()\nfar()"`)
	var code source.TextBuilder
	for _, line := range []string{"# crlint:ignore a-b why", "next()", "far()"} {
		span := spanOf(file, line)
		code.Copy(span)
		code.Write("\n", source.Span{File: file, Start: span.End, End: span.End + 1})
	}
	var set Set
	set.AddCode(code.Text(), Python)
	left := set.Filter([]diag.Finding{{Rule: "a-b", Span: spanOf(file, "next()")}, {Rule: "a-b", Span: spanOf(file, "far()")}})
	if len(left) != 1 || left[0].Span.Text() != "far()" {
		t.Errorf("left: %+v", left)
	}
}

func TestEachResourceIsSuppressedAlone(t *testing.T) {
	file := newFile("code: x\n\n# crlint:ignore a-b why\nOne: {}\nTwo: {}\nThree: {}\n")
	resources := []*model.Resource{
		{ID: "One", Span: spanOf(file, "One")},
		{ID: "Two", Span: spanOf(file, "Two"), Suppressions: []*model.Suppression{{Rule: "a-b", Reason: "why"}}},
		{ID: "Three", Span: spanOf(file, "Three"), Suppressions: []*model.Suppression{{Rule: "a-b"}}},
	}
	var set Set
	set.AddFile(file, YAML)
	for _, resource := range resources {
		set.AddResource(resource)
	}
	left := set.Filter([]diag.Finding{
		{Rule: "a-b", Span: spanOf(file, "code"), Resources: resources},
		{Rule: "a-b", Span: spanOf(file, "code"), Resources: resources[:2]},
	})
	if len(left) != 1 || !slices.Equal(left[0].Resources, resources[2:]) {
		t.Errorf("left: %+v", left)
	}
}

func TestFaults(t *testing.T) {
	for comment, want := range map[string]string{
		"crlint:ignore":            "names no rule",
		"crlint:ignore a-c why":    "not a rule",
		"crlint:ignore a-b":        "gives no reason",
		"crlint:ignore a-b why":    "matches no finding",
		"crlint:ignore off-it why": "",
		"crlint:ignore bad-one shared with another project\n# crlint:ignore a-b why": "",
	} {
		var set Set
		set.AddFile(newFile("# "+comment), Python)
		faults := set.Faults("bad-one", []string{"a-b", "off-it", "bad-one"}, func(rule string) bool { return rule != "off-it" })
		if want == "" && len(faults) > 0 || want != "" && (len(faults) != 1 || !strings.Contains(faults[0].Message, want)) {
			t.Errorf("%q: got %+v, want %q", comment, faults, want)
		}
	}
}
