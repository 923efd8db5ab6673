package lsp

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	noTimeout  = "missing-service-timeout"
	noResponse = "missing-response"

	sound = `Transform: AWS::Serverless-2016-10-31
Resources:
  Seeder:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Timeout: 30
      CodeUri: seeder
  Seed:
    Type: Custom::Seed
    Properties:
      ServiceToken: !GetAtt Seeder.Arn
      ServiceTimeout: 120
      Revision: 1
`
	soundHandler = `import json, urllib.request
def handler(event, context):
    if event["RequestType"] == "Delete":
        pass
    body = {key: event[key] for key in ("StackId", "RequestId", "LogicalResourceId")}
    body.update(Status="SUCCESS", PhysicalResourceId="seed")
    urllib.request.urlopen(urllib.request.Request(event["ResponseURL"], json.dumps(body).encode(), {"Content-Type": ""}, method="PUT"))
`
)

var (
	untimed     = strings.Replace(sound, "      ServiceTimeout: 120\n", "", 1)
	muteHandler = strings.Replace(soundHandler, "pass", `print("😀é"); return`, 1)
	muteInline  = strings.Replace(sound, "CodeUri: seeder", "InlineCode: |\n        "+strings.ReplaceAll(strings.TrimSpace(muteHandler), "\n", "\n        "), 1)
)

func project(template string) map[string]string {
	return map[string]string{"stack.yaml": template, "seeder/index.py": soundHandler}
}

func TestUnsavedHandlerOfClosedTemplate(t *testing.T) {
	c := startIn(t, project(sound))
	c.edit("seeder/index.py", muteHandler)
	found := c.await("seeder/index.py", noResponse)[0]
	// The emoji is two UTF-16 code units.
	want := protocol.Range{Start: protocol.Position{Line: 3, Character: 22}, End: protocol.Position{Line: 3, Character: 28}}
	if found.Range != want || found.Severity != protocol.DiagnosticSeverityError {
		t.Errorf("got %+v, want an error at %+v", found, want)
	}
	related := found.RelatedInformation
	if related[0].Message != "step 1: CloudFormation sends Delete" || c.name(related[len(related)-1].Location.URI) != "stack.yaml" {
		t.Errorf("the related information is %+v", related)
	}
	c.close("seeder/index.py")
	c.await("seeder/index.py")
}

func TestInlineCodeInFileThatIsNotSaved(t *testing.T) {
	c := startIn(t, nil)
	c.edit("new.yaml", muteInline)
	if found := c.await("new.yaml", noResponse)[0]; found.Range.Start != (protocol.Position{Line: 12, Character: 30}) {
		t.Errorf("the finding is at %+v", found.Range)
	}
}

func TestEditReachesOtherFiles(t *testing.T) {
	c := startIn(t, map[string]string{"stack.yaml": sound, "seeder/index.py": muteHandler})
	c.await("seeder/index.py", noResponse)
	c.edit("stack.yaml", strings.Replace(sound, "Custom::Seed", "AWS::SNS::Topic", 1))
	c.await("seeder/index.py")
}

func TestFix(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		c := startIn(t, project(sound))
		c.edit("stack.yaml", strings.ReplaceAll(untimed, "\n", lineEnd))
		c.apply("stack.yaml", "Seed:", "Set ServiceTimeout")
		c.await("stack.yaml")
		if text := c.texts["stack.yaml"]; strings.Count(text, lineEnd) != strings.Count(sound, "\n") {
			t.Errorf("the fixed template is %q", text)
		}
	}
}

func TestSuppression(t *testing.T) {
	inJSON := func(metadata string) string {
		return `{"Resources": {"Seed": {` + metadata + `
  "Type": "Custom::Seed", "Properties": {"ServiceToken": {"Fn::ImportValue": "seeder"}, "Revision": 1}}}}`
	}
	for name, test := range map[string]struct{ file, text, at, rule, want string }{
		"resource":       {"stack.yaml", untimed, "Seed:", noTimeout, "  # crlint:ignore missing-service-timeout " + placeholderReason + "\n  Seed:"},
		"handler":        {"seeder/index.py", muteHandler, "return", noResponse, "        # crlint:ignore missing-response " + placeholderReason + "\n        print"},
		"inline code":    {"stack.yaml", muteInline, "return", noResponse, placeholderReason + "\n  Seed:"},
		"line ends":      {"stack.yaml", strings.ReplaceAll(untimed, "\n", "\r\n"), "Seed:", noTimeout, placeholderReason + "\r\n"},
		"after a string": {"seeder/index.py", strings.Replace(muteHandler, `"😀é"`, "'''\n'''", 1), "return", noResponse, "'''\n'''"},
		"JSON":           {"t.json", inJSON(""), "Seed", noTimeout, "\n  \"Metadata\": {\"crlint\": {\"ignore\": [{\"rule\""},
		"JSON Metadata":  {"t.json", inJSON(`"Metadata": {"a": 1},`), "Seed", noTimeout, `]},"a": 1}`},
		"JSON list":      {"t.json", inJSON(`"Metadata": {"crlint": {"ignore": []}},`), "Seed", noTimeout, `"}]}},`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startIn(t, project(sound))
			c.edit("stack.yaml", sound)
			c.edit(test.file, test.text)
			want := slices.DeleteFunc(c.latest(test.file), func(code string) bool { return code == test.rule })
			c.apply(test.file, test.at, "Suppress "+test.rule)
			c.await(test.file, want...)
			if !strings.Contains(c.texts[test.file], test.want) {
				t.Errorf("%q is not in\n%s", test.want, c.texts[test.file])
			}
		})
	}
}

func TestHover(t *testing.T) {
	c := startIn(t, project(sound))
	c.edit("stack.yaml", sound)
	for _, place := range []string{"Seed:", "Custom::Seed"} {
		var hover struct{ Contents protocol.MarkupContent }
		c.check(json.Unmarshal(c.request("textDocument/hover", c.at("stack.yaml", place)).Result, &hover))
		for _, want := range []string{"Seed (Custom::Seed)", "Seeder", "Delete", "ServiceTimeout"} {
			if !strings.Contains(hover.Contents.Value, want) {
				t.Errorf("the hover over %s lacks %q:\n%s", place, want, hover.Contents.Value)
			}
		}
	}
	if got := c.request("textDocument/hover", c.at("stack.yaml", "Runtime")); string(got.Result) != "null" {
		t.Errorf("the hover over a function is %s", got.Result)
	}
}

func TestConfiguration(t *testing.T) {
	c := startIn(t, project(untimed))
	c.await("stack.yaml", noTimeout)
	c.edit(".crlint.yaml", "disable: [missing-service-timeout]\n")
	c.await("stack.yaml")

	c.edit(".crlint.yaml", "version: 1\ndisabel: []\n")
	if found := c.await(".crlint.yaml", codeUnreadable)[0]; found.Range.Start.Line != 1 {
		t.Errorf("the error is at %+v", found.Range)
	}
	if len(c.other) != 1 || !strings.Contains(string(c.other[0].Params), "cannot check") {
		t.Errorf("the user was told %+v", c.other)
	}

	c.edit(".crlint.yaml", "severity: {missing-service-timeout: error}\n")
	if found := c.await("stack.yaml", noTimeout)[0]; found.Severity != protocol.DiagnosticSeverityError {
		t.Errorf("the severity is %v", found.Severity)
	}
	c.edit(".crlint.yaml", "exclude: [stack.yaml]\n")
	c.edit("stack.yaml", untimed)
	c.await("stack.yaml")
}

func TestBaselineWrittenOnDisk(t *testing.T) {
	c := start(t, project(untimed))
	c.initialize(object{"rootUri": c.uri("."), "capabilities": object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}}})
	c.await("stack.yaml", noTimeout)
	for len(c.other) == 0 {
		c.receive("a request to watch files")
	}
	c.write("known.json", `{"version": 1, "findings": [
		{"file": "stack.yaml", "resource": "Seed", "rule": "missing-service-timeout", "code": "declaration", "severity": "warning"}
	]}`)
	c.write(".crlint.yaml", "baseline: known.json\n")
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri(".crlint.yaml"), "type": 1}}})
	c.await("stack.yaml")

	c.edit("stack.yaml", untimed+"# edited\n")
	if got := c.latest("stack.yaml"); len(got) > 0 {
		t.Errorf("after an edit there are %q", got)
	}
}

func TestInnerProjectHasItsOwnSettings(t *testing.T) {
	c := startIn(t, map[string]string{"infra/stack.yaml": untimed, "infra/seeder/index.py": soundHandler, "infra/.crlint.yaml": "disable: [missing-service-timeout]\n"})
	c.edit("infra/stack.yaml", untimed)
	c.await("infra/stack.yaml")
}

func TestWithoutFolders(t *testing.T) {
	c := start(t, map[string]string{"repo/.git/HEAD": "", "repo/stack.yaml": sound, "repo/seeder/index.py": soundHandler, "loose.yaml": muteInline})
	c.initialize(object{})
	c.edit("repo/seeder/index.py", muteHandler)
	c.await("repo/seeder/index.py", noResponse)
	c.edit("loose.yaml", muteInline)
	c.await("loose.yaml", noResponse)
	c.close("loose.yaml")
	c.await("loose.yaml")
}

func TestFoldersComeAndGo(t *testing.T) {
	c := start(t, map[string]string{"a/stack.yaml": muteInline, "b/stack.yaml": muteInline})
	folder := func(name string) []object { return []object{{"uri": c.uri(name), "name": name}} }
	c.initialize(object{"workspaceFolders": folder("a")})
	c.await("a/stack.yaml", noResponse)
	c.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folder("b"), "removed": folder("a")}})
	c.await("a/stack.yaml")
	c.await("b/stack.yaml", noResponse)
}

func TestHalfTypedFiles(t *testing.T) {
	c := startIn(t, project(sound))
	c.edit("stack.yaml", sound+"   oops: [")
	c.await("stack.yaml", codeUnreadable)
	for name, text := range map[string]string{"stack.yaml": untimed, "seeder/index.py": muteHandler} {
		c.edit("stack.yaml", untimed)
		for end := 0; end < len(text); end += 7 {
			c.edit(name, text[:end])
			if got := c.request("textDocument/codeAction", c.at(name, "")); got.Error != nil {
				t.Fatalf("error %d after %q", got.Error.Code, text[:end])
			}
		}
		c.edit(name, text)
	}
	c.await("stack.yaml", noTimeout)
	c.await("seeder/index.py", noResponse)
}

func TestDiagnosticsAreAboutTheirVersion(t *testing.T) {
	c := startIn(t, project(sound))
	for blankLines := range 200 {
		c.edit("stack.yaml", strings.Repeat("\n", blankLines)+untimed)
	}
	for c.shownFor["stack.yaml"] != 200 {
		c.receive("the last version")
		if version := c.shownFor["stack.yaml"]; version > 0 && int(c.shown["stack.yaml"][0].Range.Start.Line) != version+8 {
			t.Fatalf("version %d has %+v", version, c.shown["stack.yaml"])
		}
	}
}

func TestChangeOfRange(t *testing.T) {
	c := startIn(t, project(sound))
	c.edit("stack.yaml", sound)
	c.versions["stack.yaml"]++
	c.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": c.uri("stack.yaml"), "version": 2},
		"contentChanges": []object{{"text": "", "range": protocol.Range{Start: protocol.Position{Line: 13}, End: protocol.Position{Line: 14}}}},
	})
	c.await("stack.yaml", noTimeout)
}

var malformed = []string{
	frame(`{"jsonrpc": "2.0", "id": 1, "meth`),
	frame(`[]`), frame(`7`), frame(``), frame(`{"jsonrpc": "2.0"}`), frame("\xff\xfe"),
	frame(`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": 7}`),
	frame(`{"jsonrpc": "2.0", "method": "textDocument/didChange"}`),
	frame(`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:1", "text": "\ud83d"}}}`),
	frame(`{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": {}}}`),
	frame(`{"jsonrpc": "2.0", "id": 999, "result": 1}`),
	"Content-Length: many\r\n\r\n{\"a\": 1}", "Content-Length: 99999999999\r\n\r\n{}", "Content-Length: 2\r\n\r\n{\"a\": 1}",
	"no header\n", strings.Repeat("x", 10000),
}

func TestMalformedMessages(t *testing.T) {
	c := startIn(t, project(sound))
	c.sendRaw(malformed[0])
	if got := c.receive("an error"); got.Error == nil || got.Error.Code != jsonrpc2.ParseError {
		t.Errorf("got %+v, want a parse error", got)
	}
	for _, text := range malformed {
		c.sendRaw(text)
		if got := c.request("crlint/unknown", object{}); got.Error.Code != jsonrpc2.MethodNotFound {
			t.Errorf("after %q the error is %d", text, got.Error.Code)
		}
	}
	if got := c.request("textDocument/hover", object{"position": "here"}); got.Error.Code != jsonrpc2.InvalidParams {
		t.Errorf("the error for bad parameters is %d", got.Error.Code)
	}
	c.edit("stack.yaml", untimed)
	c.await("stack.yaml", noTimeout)
}

func TestLifeCycle(t *testing.T) {
	c := start(t, nil)
	if got := c.request("textDocument/hover", object{}); got.Error.Code != jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized) {
		t.Errorf("before initialize the error is %d", got.Error.Code)
	}
	c.initialize(object{})
	c.request("shutdown", nil)
	if got := c.request("textDocument/hover", object{}); got.Error.Code != jsonrpc2.InvalidRequest {
		t.Errorf("after shutdown the error is %d", got.Error.Code)
	}
	c.notify("exit", nil)
	c.check(<-c.ended)

	c = startIn(t, nil)
	c.notify("exit", nil)
	if err := <-c.ended; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("an exit without shutdown gives %v", err)
	}
}

func FuzzStream(f *testing.F) {
	for _, text := range malformed {
		f.Add([]byte(text + frame(`{"jsonrpc": "2.0", "method": "exit"}`)))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for s := newStream(bytes.NewReader(input), io.Discard); ; {
			m, _, err := s.Read(t.Context())
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return
			}
			if m == nil {
				t.Fatalf("the stream ended before its input did: %v", err)
			}
		}
	})
}

func TestCDKSource(t *testing.T) {
	const app = `import { App, CustomResource, Stack } from "aws-cdk-lib";
import { Code, Function, Runtime } from "aws-cdk-lib/aws-lambda";

const stack = new Stack(new App(), "Shop");
const seeder = new Function(stack, "Seeder", { runtime: Runtime.PYTHON_3_13, handler: "index.handler", code: Code.fromAsset("seeder") });
new CustomResource(stack, "Seed", { serviceToken: seeder.functionArn, properties: { Revision: 1 } });
`
	c := startIn(t, map[string]string{
		"infra/cdk.json": `{"app": "npx tsx app.ts"}`, "infra/package.json": `{"dependencies": {"aws-cdk-lib": "2.200.0"}}`,
		"infra/app.ts": app, "infra/seeder/index.py": soundHandler,
	})
	c.edit("infra/seeder/index.py", muteHandler)
	c.await("infra/seeder/index.py", noResponse)
	c.close("infra/seeder/index.py")
	for _, title := range []string{"Set ServiceTimeout", "Suppress " + noTimeout} {
		c.edit("infra/app.ts", app)
		c.await("infra/app.ts", noTimeout)
		c.await("infra/seeder/index.py")
		c.apply("infra/app.ts", "new CustomResource", title)
		c.await("infra/app.ts")
	}
	if got := c.request("textDocument/hover", c.at("infra/app.ts", "CustomResource(stack")); !strings.Contains(string(got.Result), "Delete") {
		t.Errorf("the hover is %s", got.Result)
	}
}
