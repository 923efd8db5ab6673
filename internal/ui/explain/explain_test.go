package explain_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/ui/explain"
	"github.com/crlint/crlint/internal/ui/report"
)

func explained(t *testing.T, path, stdin, name string) string {
	t.Helper()
	project, err := lint.Load(t.Context(), lint.Options{Dir: "../../..", Paths: []string{path}, Stdin: strings.NewReader(stdin), Config: config.Default()})
	if err != nil {
		t.Fatal(err)
	}
	defer project.Close()
	resources, err := explain.Resources(project.Dir, project.Subjects, name)
	if err != nil || len(resources) == 0 {
		t.Fatalf("%d resources: %v %v", len(resources), err, project.Errors)
	}
	var out strings.Builder
	if err := explain.Text(&out, resources, report.Style{Dir: project.Dir}); err != nil {
		t.Fatal(err)
	}
	for screen := range strings.SplitSeq(strings.TrimSpace(out.String()), "\n\n") {
		lines := strings.Split(screen, "\n")
		for _, line := range lines[1:] {
			if len(lines) > 30 || utf8.RuneCountInString(line) > 120 {
				t.Fatalf("this does not fit a screen:\n%s", screen)
			}
		}
	}
	return out.String()
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func template(code, properties string) string {
	return `Parameters: {Wait: {Type: Number}}
Resources:
  Handler:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Code:
        ZipFile: |
          import boto3, cfnresponse
          def handler(event, context):
              ` + strings.ReplaceAll(code, "\n", "\n              ") + `
  Thing:
    Type: Custom::Thing
    Properties: {ServiceToken: !GetAtt Handler.Arn` + properties + "}\n"
}

func TestLongListsAreCounted(t *testing.T) {
	var code, properties, keys strings.Builder
	code.WriteString("s3 = boto3.client('s3')\n")
	for i := range 40 {
		fmt.Fprintf(&keys, "'Attribute%d': 1, ", i)
		fmt.Fprintf(&properties, ", Property%d: !Ref Wait", i)
	}
	for i := range 12 {
		fmt.Fprintf(&code, "if s3.get_some_setting_of_the_bucket_%d().get('On'):\n    return cfnresponse.send(event, context, 'SUCCESS', {%s}, 'id-%[1]d')\n", i, keys.String())
	}
	code.WriteString("if event['RequestType'] == 'Delete':\n    s3.delete_bucket()")
	holds(t, explained(t, "-", template(code.String(), properties.String()), ""),
		"Delete    calls s3.delete_bucket (destructive), s3.get_some", "Data: Attribute0, ", " more)", "Property0, ", " more\n", "no response ")
}

func TestWhatIsUnknownIsSaid(t *testing.T) {
	text := explained(t, "-", template("import helper\nhelper.run(event, context)", ", ServiceTimeout: !Ref Wait"), "")
	holds(t, text, "Unknown   on every request, the request is given to helper.run", "calls code out of view: helper.run", "ServiceTimeout says: unknown")
	if strings.Contains(text, "no response") {
		t.Errorf("a request that is handed on is shown as unanswered:\n%s", text)
	}
	holds(t, explained(t, "-", "Resources: {A: {Type: 'Custom::A', Properties: {ServiceToken: !ImportValue x}}}", ""),
		"ServiceToken -> unknown", "Create    unknown", "Delete    unknown", "Updated   never")
}

func TestKeysThatSomeAnswersLack(t *testing.T) {
	code := "data = {'Name': 1}\nif boto3.client('s3').list_buckets().get('Buckets'):\n    return cfnresponse.send(event, context, 'SUCCESS', {'Name': 1, 'Arn': 2}, 'x')\n" +
		"cfnresponse.send(event, context, 'SUCCESS', data, 'x')"
	holds(t, explained(t, "-", template(code, ""), "Thing"), `SUCCESS; id: the constant "x"; Data: Name, Arn?`, "no response if s3.list_buckets fails, line 13")
}

func TestInputStaysText(t *testing.T) {
	text := explained(t, "-", template(`cfnresponse.send(event, context, 'SUCCESS', {'\x1b[2J': 1}, 'x')`, `, "a\n::error::b": 1`), "")
	if holds(t, text, `\x1b[2J`, `a\x0a::error::b`); strings.Contains(text, "\x1b") {
		t.Errorf("a control character got through: %q", text)
	}
}

func TestAssemblies(t *testing.T) {
	for app, parts := range map[string][]string{
		"is-complete":       {"isComplete is polled", "isComplete: ", "of polling", "two responses race"},
		"library-only":      {"(made by a library)", "belongs to the CDK or a construct library"},
		"old-sdk-calls":     {"AwsCustomResource: the CDK's function makes the call", "(destructive)", "FAILED; id: the log stream name"},
		"provider-handlers": {"ServiceToken -> Provider framework ", "made from the properties Bucket, Key; Data: Uri", "through its version in Handler", "id: a marker"},
		"stage-and-nested":  {"ServiceToken -> export ", "Construct Prod/Shop/ErrorQuery"},
	} {
		t.Run(app, func(t *testing.T) { holds(t, explained(t, "testdata/assemblies/"+app+"/cdk.out", "", ""), parts...) })
	}
	if text := explained(t, "testdata/assemblies/stage-and-nested/cdk.out", "", "Shop/ErrorQuery"); strings.Count(text, "Construct ") != 1 {
		t.Errorf("a construct path picks more than its resource:\n%s", text)
	}
}

func TestWhatBecomesOfAnAnswerIsSaid(t *testing.T) {
	for code, want := range map[string]string{
		"cfnresponse.send(event, context, 'Done', {})":                                      `CloudFormation refuses an answer that has the Status "Done"`,
		"import uuid\ncfnresponse.send(event, context, 'SUCCESS', {'Nonce': uuid.uuid4()})": "no response because the answer holds a UUID",
	} {
		holds(t, explained(t, "-", template(code, ""), ""), want)
	}
}
