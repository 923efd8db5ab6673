package template

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/source"
)

const ordinary = `# café ☕
Metadata: {crlint: {ignore: [{rule: a, reason: all of them}]}}
Resources:
  F:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        ZipFile: !Sub |
          print("é", "${AWS::Region}")
  R:
    Type: Custom::X
    DeletionPolicy: RetainExceptOnCreate
    Metadata: {crlint: {ignore: [b]}}
    Properties: {Name: é, ServiceToken: !GetAtt F.Arn}
`

func TestHoweverItWasSaved(t *testing.T) {
	want := showAll(named(ordinary).Inventory)
	for encoding := source.UTF8; encoding <= source.UTF16BEWithoutBOM; encoding++ {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			raw, err := encoding.Encode(strings.ReplaceAll(ordinary, "\n", lineEnd))
			if err != nil {
				t.Fatal(err)
			}
			set := search(t, files{"données/no-extension": string(raw)})
			expect(t, showAll(set.Inventory), want)
			expect(t, fmt.Sprint(resourceR(t, set).Token.Span.Position()), "{14 41}")
		}
	}
	expect(t, showAll(named("a: 1\n---\n"+ordinary+"---\n"+ordinary+"---\n").Inventory), want+want)
}

func TestPoliciesAndSuppressions(t *testing.T) {
	r := resourceR(t, named(ordinary))
	got := fmt.Sprint(r.RetainedOnDelete, r.RetainedOnReplace)
	for _, s := range r.Suppressions {
		got += fmt.Sprintf(" %s(%s)@%d", s.Rule, s.Reason, s.Span.Position().Line)
	}
	expect(t, got, "true false b()@13 a(all of them)@2")
}

func TestWhichFoundFilesAreErrors(t *testing.T) {
	const broken = "Resources:\n  R:\n    Type: Custom::X\n   Properties: {}\n"
	set := search(t, files{
		"broken.yaml":     broken,
		"broken.json":     "{\n\"Resources\": {\"R\": {\"Type\": \"Custom::X\"}\n\"S\": 1}}",
		"README.md":       "# Use\n\nLike this:\n```\n" + broken + "```\n",
		"jinja.yaml":      "{% for x in y %}\n" + broken + "{% endfor %}\n",
		"helm.yaml":       "Resources:\n  R{{ .Name }}:\n    Type: Custom::X\n    Properties: {{ toYaml .P }} x\n",
		"parses.yaml":     "Resources:\n  R:\n    Type: Custom::X\n    Properties:\n      A: {{ a }}\n",
		"serverless.yml":  "service: x\nprovider: {name: aws}\nresources:\n  Resources:\n    R: {Type: Custom::X}\n",
		"block.yaml":      broken + "  Doc:\n    Content: |\n      {{ Commands }}\n",
		"keys.yaml":       "Resources:\n  {{ name }}:\n    Type: Custom::X\n",
		"stack.yaml.j2":   broken,
		"serverless.ts":   "export default {\n  resources: { Resources: { R: { Type: 'Custom::X' } } },\n};\n",
		"stack.ts":        "const t = {\n  Resources: { R: { Type: 'Custom::X' } },\n};\n",
		"irrelevant.yaml": "Resources:\n  N:\n    Type: AWS::CloudFormation::Stack\n   x",
	})
	var got []string
	for _, err := range set.Errors {
		got = append(got, fmt.Sprint(filepath.Base(err.Path), ":", err.Line))
	}
	for _, unread := range set.Unread {
		got = append(got, "unread "+filepath.Base(unread.Path))
	}
	for _, r := range set.Resources {
		got = append(got, "read "+r.Stack.Name)
	}
	expect(t, strings.Join(got, ", "), "block.yaml:4, broken.json:3, broken.yaml:4, unread helm.yaml, unread jinja.yaml, unread keys.yaml, "+
		"unread serverless.ts, unread stack.yaml.j2, read parses.yaml, read serverless.yml")
}

func TestNamedFiles(t *testing.T) {
	for content, want := range map[string]string{"": "not a CloudFormation template", "a: 1": "not a CloudFormation template", "{% x %}": "invalid"} {
		if got := showAll(named(content).Inventory); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q", content, got)
		}
	}
	parent := "Resources: {N: {Type: AWS::Serverless::Application, Properties: {Location: ./child.yaml}}}"
	found := search(t, files{"child.yaml": ordinary + "  Back: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: parent.yaml}}", "parent.yaml": parent})
	resourceR(t, Read(found.store, []Input{{File: found.units[1].File, Named: true}}))
}

func TestParsesOnlyWhatIsNeeded(t *testing.T) {
	set := search(t, files{"a.yaml": ordinary, "b.yaml": "Resources: {F: {Type: AWS::Lambda::Function}}\nOutputs: {}"})
	if len(set.units) != 2 || set.units[1].parsed {
		t.Error("a template that nothing leads to was parsed")
	}
}

func TestExpansionIsBounded(t *testing.T) {
	substitution, loops, conditions := "x", "{'R${X}': {Type: Custom::X}}", ""
	for i := range 40 {
		substitution = "!Sub ['${a}${a}${a}', {a: " + substitution + "}]"
		loops = "{Fn::ForEach::L: [X, [a, b, c], " + loops + "]}"
		conditions += fmt.Sprintf("  C%d: !And [!Condition C%d, !Or [!Condition C%[2]d, !Equals [!Ref P%[1]d, a]]]\n", i, i+1)
	}
	for _, content := range []string{"Resources:" + withToken(substitution), "Resources: " + loops} {
		expect(t, showAll(named(content).Inventory), "loops and intrinsic functions expand past the limit on resolving one template\n")
	}
	resourceR(t, named("Resources:"+withToken("!Sub '"+strings.Repeat("${!a", 100_000)+"}'")))
	resourceR(t, named("Conditions:\n"+conditions+"Resources: {R: {Type: Custom::X, Condition: C0}}"))
	resourceR(t, named("Mappings: {M: {a: {b: !FindInMap [M, a, b]}}}\nResources:"+withToken("!FindInMap [M, a, b]")))
}

// manyResources is a template with n functions in a VPC, each with a custom resource that reads the one before.
func manyResources(n int) string {
	var out strings.Builder
	out.WriteString("Resources:\n  Vpc: {Type: AWS::EC2::VPC}\n  S: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc}}\n")
	for i := range n {
		fmt.Fprintf(&out, "  F%d: {Type: AWS::Lambda::Function, Properties: {FunctionName: f%[1]d, VpcConfig: {SubnetIds: [!Ref S]}, Code: {ZipFile: 'f()'}}}\n", i)
		fmt.Fprintf(&out, "  R%d: {Type: Custom::X, Properties: {ServiceToken: !Sub 'arn:aws:lambda:${AWS::Region}:1:function:${F%[1]d}', A: !GetAtt R%d.A}}\n", i, i-1)
	}
	return out.String()
}

func TestWorkIsLinear(t *testing.T) {
	cost := func(n int) (steps, bytes float64) {
		content := manyResources(n)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		set := named(content)
		runtime.ReadMemStats(&after)
		if len(set.Resources) != n {
			t.Fatalf("%d of %d resources; errors: %v", len(set.Resources), n, set.Errors)
		}
		return float64(baseSteps + len(content) - set.Templates()[0].steps), float64(after.TotalAlloc - before.TotalAlloc)
	}
	steps, bytes := cost(300)
	moreSteps, moreBytes := cost(3000)
	if moreSteps > 12*steps || moreBytes > 12*bytes {
		t.Errorf("ten times the resources take %.1f times the steps and %.1f times the memory", moreSteps/steps, moreBytes/bytes)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		content := manyResources(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				named(content)
			}
		})
	}
}
