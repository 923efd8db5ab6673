package template

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/crlint/crlint/internal/model"
)

// TestMain fixes the seed of the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type object = map[string]any

func texts() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{"f(x)", " ", "\n", "\n  ", "\t", "é😀", `"`, "'", `\`, "#", ": ", "${P}", "${R.Key}", "${!x}", "true", "1"})
	return rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(all []string) string { return "x" + strings.Join(all, "") })
}

func expression(t *rapid.T, depth int) any {
	inner := func() any { return expression(t, depth-1) }
	switch rapid.IntRange(0, min(4+5*depth, 9)).Draw(t, "form") {
	case 0:
		return rapid.Int().Draw(t, "number")
	case 1:
		return rapid.Bool().Draw(t, "bool")
	case 2:
		return object{"Ref": rapid.SampledFrom([]string{"P", "F", "AWS::Region", "AWS::NoValue"}).Draw(t, "name")}
	case 3:
		return object{"Fn::GetAtt": []any{rapid.SampledFrom([]string{"F", "R"}).Draw(t, "resource"), "Arn"}}
	case 4:
		return texts().Draw(t, "text")
	case 5:
		return object{"Fn::Sub": []any{texts().Draw(t, "text") + "${v}", object{"v": inner()}}}
	case 6:
		return object{"Fn::Join": []any{texts().Draw(t, "separator"), []any{inner(), inner()}}}
	case 7:
		return object{"Fn::If": []any{"C", inner(), inner()}}
	case 8:
		return []any{inner(), inner()}
	default:
		return object{"A": inner(), "B": inner()}
	}
}

func randomTemplate(t *rapid.T) object {
	code := object{"Fn::Join": []any{"\n", []any{object{"Fn::Sub": "f(x)" + texts().Draw(t, "code")}, expression(t, 2)}}}
	token := rapid.SampledFrom([]any{object{"Fn::GetAtt": []any{"F", "Arn"}}, object{"Fn::Sub": "${F.Arn}"}, expression(t, 2)}).Draw(t, "token")
	return object{
		"Parameters": object{"P": object{"Type": "String"}},
		"Conditions": object{"C": object{"Fn::Equals": []any{object{"Ref": "P"}, "a"}}},
		"Resources": object{
			"F": object{"Type": "AWS::Lambda::Function", "Properties": object{"Code": object{"ZipFile": code}}},
			"R": object{"Type": "Custom::X", "Properties": object{"ServiceToken": token, "V": expression(t, 3)}},
		},
	}
}

// restyle gives each node a random style, and turns some functions into tags.
func restyle(t *rapid.T, node *yaml.Node) {
	for _, child := range node.Content {
		restyle(t, child)
	}
	switch {
	case node.Tag == "!!str" && strings.ContainsAny(node.Value, " \n("):
		node.Style = rapid.SampledFrom([]yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle}).Draw(t, "style")
	case node.Kind != yaml.ScalarNode:
		node.Style = rapid.SampledFrom([]yaml.Style{0, 0, 0, yaml.FlowStyle}).Draw(t, "style")
	}
	if node.Kind == yaml.MappingNode && len(node.Content) == 2 && rapid.Bool().Draw(t, "short") {
		if name := node.Content[0].Value; name == "Ref" || strings.HasPrefix(name, "Fn::") {
			*node = *node.Content[1]
			node.Tag = "!" + strings.TrimPrefix(name, "Fn::")
		}
	}
}

func forms(t *rapid.T) (asJSON, asYAML string) {
	rawJSON, err := json.MarshalIndent(randomTemplate(t), "", rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent"))
	var node yaml.Node
	if err == nil {
		err = yaml.Unmarshal(rawJSON, &node)
	}
	if err != nil {
		t.Fatal(err)
	}
	restyle(t, &node)
	rawYAML, err := yaml.Dump(&node, yaml.WithLineWidth(rapid.IntRange(10, 100).Draw(t, "width")))
	if err != nil {
		t.Fatal(err)
	}
	if yaml.Unmarshal(rawYAML, new(yaml.Node)) != nil {
		t.Skip("the library wrote YAML that it cannot read")
	}
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
	return strings.ReplaceAll(string(rawJSON), "\n", lineEnd), strings.ReplaceAll(string(rawYAML), "\n", lineEnd)
}

func TestYAMLAndJSONAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		asJSON, asYAML := forms(t)
		if fromJSON, fromYAML := showAll(named(asJSON).Inventory), showAll(named(asYAML).Inventory); fromJSON != fromYAML || !strings.HasPrefix(fromJSON, "R ") {
			t.Fatalf("JSON gives\n%s\nYAML gives\n%s\nfor\n%s", fromJSON, fromYAML, asYAML)
		}
	})
}

func TestPositionsAndEditsAreSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		asJSON, asYAML := forms(t)
		for _, content := range []string{asJSON, asYAML} {
			set := named(content)
			if fault := faultIn(set.Inventory); fault != "" {
				t.Fatalf("%s in\n%s", fault, content)
			}
			if f := set.Resources[0].Providers[0].Handler; f != nil && f.Code.Inline != nil {
				for i := range len(f.Code.Inline.Content) {
					if strings.HasPrefix(f.Code.Inline.Content[i:], "f(x)") && f.Code.Inline.Span(i, i+4).Text() != "f(x)" {
						t.Fatalf("the call at %d is placed at %q in\n%s", i, f.Code.Inline.Span(i, i+4).Text(), content)
					}
				}
			}
		}
	})
}

// faultIn checks what must hold for any input.
func faultIn(inventory model.Inventory) string {
	if all := showAll(inventory); strings.Contains(all, "internal error") {
		return all
	}
	for i, r := range inventory.Resources {
		for _, span := range spansOf(r) {
			if !liesInFile(span) {
				return fmt.Sprintf("a span of %s is %d to %d", r.ID, span.Start, span.End)
			}
		}
		if r.SetTimeout == nil {
			continue
		}
		fixed := apply(r.Span.File.Content, r.SetTimeout(61)[0])
		after := named(fixed).Inventory
		if len(after.Resources) != len(inventory.Resources) || after.Resources[i].Timeout.Text != "61" {
			return "the edit does not take:\n" + fixed
		}
		if after.Resources[i].Timeout = r.Timeout; showAll(after) != showAll(inventory) {
			return "the edit changes something else:\n" + fixed
		}
	}
	return ""
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		ordinary, targets + withToken("!If [C, !Ref Own, !Sub 'arn:aws:lambda:a:1:function:${G}']"), manyResources(2),
		declarations + withToken("!FindInMap [Sizes, !Ref Stage, !Select [0, !Split [a, b]]]"),
		synthesized + withToken("!GetAtt Framework.Arn") + "      InstallLatestAwsSdk: true\n      Create: !Sub '{\"service\":\"${User}\"}'",
		"a: &a {ServiceToken: t}\nResources:\n  Fn::ForEach::L: [X, [a], {'R${X}': {Type: Custom::X}}]\n  R:\n    Type: Custom::X\n    Properties:\n      <<: *a\n",
		`{"Resources": {/* c */ "F": {"Type": "AWS::Serverless::Function", "Properties": {"InlineCode": {"Fn::Join": ["\n", ["f(\"\u00e9\")"]]}}},
		"R": {"Type": "Custom::X", "Properties": {"ServiceToken": {"Fn::GetAtt": ["F", "Arn"]}}}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		Sniff([]byte(content))
		if fault := faultIn(named(content).Inventory); fault != "" {
			t.Fatal(fault)
		}
	})
}
