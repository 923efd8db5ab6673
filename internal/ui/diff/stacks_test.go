package diff_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// projects returns the files of two directories, old and new. A file that the edits empty is left out.
func projects(t *testing.T, files map[string]string, changes map[string]edits) map[string]string {
	t.Helper()
	both := map[string]string{}
	for name, content := range files {
		both["old/"+name], both["new/"+name] = content, changes[name].apply(t, content)
	}
	maps.DeleteFunc(both, func(_, content string) bool { return content == "" })
	return both
}

func TestNestedStacks(t *testing.T) {
	const parent = `Resources:
  Queue: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: 1}}
  Blue:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: site.yaml, Parameters: {Other: blue}}
  Green:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: site.yaml, Parameters: {Other: !Ref Queue}}
  Outer:
    Type: Custom::Settings
    Properties: {ServiceToken: !GetAtt Blue.Outputs.Token, Bucket: b, Key: k, Body: x}
`
	child := churning.and("Body: one", "Body: !Sub ${Other}-${Env}", "", "Outputs:\n  Token: {Value: !GetAtt Writer.Arn}\n").apply(t, site)
	files := map[string]string{"parent.yaml": parent, "site.yaml": child}
	for _, c := range []struct {
		name        string
		changes     map[string]edits
		finds, says string
		count       int
	}{
		{"nothing", map[string]edits{"parent.yaml": {"DelaySeconds: 1", "DelaySeconds: 2"}}, "", nothing, 0},
		{"parameter", map[string]edits{"parent.yaml": {"Other: blue", "Other: navy"}}, "error physical-id-churn Settings", "Settings (in parent.yaml/Blue) is updated", 1},
		{"replaced in the parent", map[string]edits{"parent.yaml": {"DelaySeconds: 1", "QueueName: q"}}, "error physical-id-churn Settings", "replaces Queue", 1},
		{"default of the child", map[string]edits{"site.yaml": {"Default: dev", "Default: test"}}, "error physical-id-churn Settings", "Body changes", 2},
		{"token through an output", map[string]edits{"site.yaml": setting("FunctionName: w")},
			"error service-token-changed Outer; error service-token-changed Settings", "replaces Writer", 3},
		{"stack renamed with its bucket", map[string]edits{"parent.yaml": {"Green", "Teal"}}, "", "Settings (in parent.yaml/Green) is removed", 2},
	} {
		for _, sides := range [][2]string{{"old", "new"}, {"old/parent.yaml", "new/parent.yaml"}} {
			t.Run(c.name+" "+sides[0], func(t *testing.T) {
				result := compare(t, projects(t, files, c.changes), sides[0], sides[1])
				if expect(t, result, c.finds, c.says); len(result.Changes) != c.count {
					t.Errorf("want %d changes:\n%s", c.count, text(t, result))
				}
			})
		}
	}
	t.Run("stack renamed, same target", func(t *testing.T) {
		files := map[string]string{"parent.yaml": parent, "site.yaml": strings.Replace(child, "Bucket: !Ref Store", "Bucket: !Ref Other", 1)}
		expect(t, compare(t, projects(t, files, map[string]edits{"parent.yaml": {"Green", "Teal"}}), "old", "new"), "error rename-deletes Settings,Settings", "takes over")
	})
	t.Run("stacks that nest each other", func(t *testing.T) {
		nest := func(name string) string {
			return site + "  Inner: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: " + name + "}}\n"
		}
		files := map[string]string{"a.yaml": nest("b.yaml"), "b.yaml": nest("a.yaml")}
		expect(t, compare(t, projects(t, files, map[string]edits{"b.yaml": newBody}), "old", "new"), "", "Body changes")
	})
}

func TestPairing(t *testing.T) {
	edited := newBody.apply(t, site)
	bare, _, _ := strings.Cut(site, "  Writer:")
	for name, c := range map[string]struct {
		files map[string]string
		says  string
		count int
	}{
		"one a side":          {map[string]string{"old/a.yaml": site, "new/b.yaml": edited}, "Settings is updated", 1},
		"by path":             {map[string]string{"old/x/t.yaml": site, "old/y/t.yaml": edited, "new/x/t.yaml": site, "new/y/t.yaml": edited}, nothing, 0},
		"moved":               {map[string]string{"old/a.yaml": site, "old/b.yaml": edited, "new/s/a.yml": site, "new/b.yaml": edited}, nothing, 0},
		"new stack":           {map[string]string{"old/a.yaml": site, "new/a.yaml": site, "new/b.yaml": site}, "Create (its stack is new)", 1},
		"template gone":       {map[string]string{"old/a.yaml": site, "old/b.yaml": site, "new/a.yaml": site}, "may get Delete (its template is gone", 1},
		"last resource goes":  {map[string]string{"old/a.yaml": site, "new/a.yaml": bare}, "is removed\n  Delete: calls", 1},
		"one goes, one comes": {map[string]string{"old/a.yaml": site, "old/b.yaml": bare, "new/a.yaml": bare, "new/b.yaml": site}, "is added\n  Create: calls", 2},
	} {
		t.Run(name, func(t *testing.T) {
			result := compare(t, c.files, "old", "new")
			if expect(t, result, "", c.says); len(result.Changes) != c.count {
				t.Errorf("want %d changes:\n%s", c.count, text(t, result))
			}
		})
	}
}

func TestYAMLAndJSONAreTheSame(t *testing.T) {
	long := churning.and("!Ref Env", "{Ref: Env}", "!Ref Store", "{Ref: Store}", token, "{'Fn::GetAtt': [Writer, Arn]}", "!ImportValue role", "{'Fn::ImportValue': role}",
		"!Equals [{Ref: Env}, prod]", "{'Fn::Equals': [{Ref: Env}, prod]}", "!Not [!Condition IsProd]", "{'Fn::Not': [{Condition: IsProd}]}").apply(t, site)
	var document map[string]any
	if err := yaml.Unmarshal([]byte(long), &document); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"a.yaml": strings.ReplaceAll(churning.apply(t, site), "\n", "\r\n"), "a.json": string(encoded)}
	expect(t, compare(t, files, "a.yaml", "a.json"), "", nothing)
}

func TestPackagedHandlers(t *testing.T) {
	const idle = "warning no-update-trigger Schema"
	files := map[string]string{
		"template.yaml": `Transform: AWS::Serverless-2016-10-31
Globals:
  Function: {Runtime: nodejs22.x, Environment: {Variables: {DATABASE: main}}}
Resources:
  Migrate:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: src, Handler: index.handler}
  Schema:
    Type: Custom::Schema
    Properties: {ServiceToken: !GetAtt Migrate.Arn, Revision: 1}
`,
		"src/index.js": `const { run } = require('./run');
exports.handler = async (event) => {
  await run();
  await fetch(event.ResponseURL, { method: 'PUT', body: JSON.stringify({ Status: 'SUCCESS', PhysicalResourceId: 'schema' }) });
};`,
		"src/run.js": `const { RDSData } = require('@aws-sdk/client-rds-data');
exports.run = () => new RDSData({}).executeStatement({ sql: require('fs').readFileSync('schema.sql', 'utf8'), timeout: 1 });`,
		"src/schema.sql": "CREATE TABLE a ();", "src/other.js": "exports.handler = () => 1;", "src/README.md": "Old.", "src/package.json": `{"version": "1"}`,
	}
	for name, c := range map[string]struct {
		changes     map[string]edits
		finds, says string
	}{
		"imported module":  {map[string]edits{"src/run.js": {"timeout: 1", "timeout: 2"}}, idle, "the code changes"},
		"data file":        {map[string]edits{"src/schema.sql": {"TABLE a", "TABLE b"}}, idle, "the file schema.sql changes"},
		"Globals":          {map[string]edits{"template.yaml": {"DATABASE: main", "DATABASE: next"}}, idle, "variable DATABASE"},
		"dependencies":     {map[string]edits{"src/package.json": {"1", "2"}}, "note no-update-trigger Schema", "package.json changes"},
		"another function": {map[string]edits{"src/other.js": {"1", "2"}, "src/README.md": {"Old", "New"}}, "", nothing},
		"reformatted":      {map[string]edits{"src/index.js": {"'", `"`, ";\n", " // so\r\n"}}, "", nothing},
		"path respelled":   {map[string]edits{"template.yaml": {"CodeUri: src", "CodeUri: ./src/"}}, "", nothing},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, compare(t, projects(t, files, c.changes), "old", "new"), c.finds, c.says)
		})
	}
}
