package template

import (
	"archive/zip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func withFunction(declaration string) string {
	return "Parameters: {P: {Type: String, Default: v1}}\nConditions: {C: !Equals [!Ref P, a]}\nResources:" +
		withToken("!GetAtt F.Arn") + "  F:\n    " + declaration + "\n"
}

func archive(t *testing.T) string {
	var out strings.Builder
	writer := zip.NewWriter(&out)
	if _, err := writer.Create("index.py"); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCode(t *testing.T) {
	const lambda, sam = "Type: AWS::Lambda::Function\n    Properties:\n      ", "Type: AWS::Serverless::Function\n    Properties:\n      "
	const hash = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	for _, test := range [][2]string{
		{lambda + "Code: {ZipFile: 'f(1)'}", "f(1)"},
		{lambda + `Code: {ZipFile: !Sub ["f(${P}, '${!x}', ${n}, ${AWS::Region})", {n: 3}]}`, "f(__crlint_0_, '${x}', 3, __crlint_1_) ?${P}<parameter> ?${AWS::Region}<pseudo>"},
		{lambda + `Code: {ZipFile: !Join [";", ["a=1", !Join ["", ["b=", !If [C, 1, 2]]]]]}`, "a=1;b=__crlint_0_ C(1 2)"},
		{lambda + `Code: {ZipFile: !Join [";", ["a=1", !If [C, "send()", !Ref AWS::NoValue]]]}`, "a=1;send() | a=1"},
		{lambda + "Code: !If [C, {ZipFile: 'f()'}, ./src]", "f() | src"},
		{lambda + "Code: {ZipFile: !Rain::Embed src/index.py}", "x = 1"},
		{lambda + "Code: {ZipFile: !Rain::Embed gone.py}", "the inline code is embedded from gone.py, which cannot be read [gone.py]"},
		{lambda + "Code: {ZipFile: '%%CODE%%'}", "the inline code is a placeholder that a build or a deployment fills in []"},
		{lambda + "Code: {ZipFile: !Ref P}", "the inline code is a placeholder that a build or a deployment fills in []"},
		{lambda + "Code: !Rain::S3 {Path: src, Zip: true, Run: build.sh}", "src built"},
		{lambda + "Code: src/index.py", "src src/index.py"},
		{lambda + "Code: code.zip", "code.zip"},
		{lambda + "Code: torn.zip", "handler code is in torn.zip, which cannot be read: zip: not a valid zip file [torn.zip]"},
		{lambda + "Code: dist/", "handler code is at dist/, which does not exist; a build may produce it [dist/]"},
		{lambda + "Code: {S3Bucket: b, S3Key: !Sub '${P}/f.zip'}", "handler code is in S3 [v1/f.zip]"},
		{lambda + "Code: {S3Bucket: b, S3Key: " + hash + ".zip}", "asset." + hash},
		{lambda + "Code: {ImageUri: repo:1}", "handler code is in a container image [repo:1]"},
		{sam + "InlineCode: f()", "f()"},
		{sam + "CodeUri: s3://b/k.zip", "handler code is in S3 [k.zip]"},
		{sam + "CodeUri: {Bucket: !Ref P, Key: k.zip, Version: abc}", "handler code is in S3 [k.zip]"},
		{sam + "Timeout: 1\nGlobals: {Function: {CodeUri: src}}", "src"},
		{sam + "PackageType: Image\n    Metadata: {DockerContext: ./src}", "handler code is in a container image [src/Dockerfile]"},
		{sam + "{CodeUri: ., Handler: b.h}\n    Metadata: {BuildMethod: esbuild, BuildProperties: {EntryPoints: [src/a.ts, src/b.ts]}}", ". src/b.ts built"},
		{sam + "{CodeUri: src, Handler: a.h}\n    Metadata: {BuildMethod: esbuild}", "src src/a.ts built"},
	} {
		t.Run(test[1], func(t *testing.T) {
			r := resourceR(t, search(t, files{
				"t.yaml": withFunction(test[0]), "src/index.py": "x = 1", "src/a.ts": "", "src/b.ts": "",
				"code.zip": archive(t), "torn.zip": "PK", "asset." + hash + "/index.py": "",
			}))
			relative := func(path string) string {
				path, _ = filepath.Rel(filepath.Dir(r.Span.Path()), path)
				return filepath.ToSlash(path)
			}
			var all []string
			for _, provider := range r.Providers {
				var got string
				switch code := provider.Handler.Code; {
				case code.Unseen != nil:
					got = fmt.Sprintf("%s [%s]", code.Unseen.Reason, code.Asset)
				case code.Inline != nil:
					got = code.Inline.Content
					for _, value := range code.Substitutions {
						got += " " + showValue(value)
					}
				default:
					got = strings.TrimSpace(relative(code.Dir) + " " + relative(code.Entry))
					if code.Built {
						got += " built"
					}
				}
				all = append(all, got)
			}
			expect(t, strings.Join(all, " | "), test[1])
		})
	}
}

func TestInlinePositions(t *testing.T) {
	r := resourceR(t, named(withFunction(`Type: AWS::Lambda::Function
    Properties:
      Code:
        ZipFile: !Join
          - "\n"
          - - "é = \"a\"; first()"
            - !Sub |
                é = ${P}; second()`)))
	code := r.Providers[0].Handler.Code.Inline
	for word, want := range map[string]string{"first": "first {14 27}", "__crlint_0_": "${P} {16 21}", "second": "second {16 27}"} {
		i := strings.Index(code.Content, word)
		span := code.Span(i, i+len(word))
		expect(t, fmt.Sprint(span.Text(), " ", span.Position()), want)
	}
}

func TestSettings(t *testing.T) {
	const globals = "\nGlobals: {Function: {Runtime: python3.13, Timeout: 9, Layers: [l], Environment: {Variables: {A: 1, B: 1}}}}"
	for _, test := range [][2]string{
		{"Type: AWS::Lambda::Function" + globals, "absent absent absent false"},
		{"Type: AWS::Lambda::Function\n    Properties: {Timeout: '30', Runtime: [x], Layers: []}", "? 30 absent false"},
		{"Type: AWS::Lambda::Function\n    Properties: {Runtime: go1.x, Fn::Transform: {}}", "'go1.x' ?<unread> ? true"},
		{"Type: AWS::Serverless::Function" + globals, "'python3.13' 9 {A:1 B:1} true"},
		{"Type: AWS::Serverless::Function\n    Properties: {Timeout: 5, Environment: {Variables: {B: 2}}}" + globals, "'python3.13' 5 {B:2 A:1} true"},
		{"Type: AWS::Serverless::Function\n    IgnoreGlobals: '*'" + globals, "absent absent absent false"},
	} {
		f := resourceR(t, named(withFunction(test[0]))).Providers[0].Handler
		expect(t, fmt.Sprint(showValue(f.Runtime), " ", showValue(f.Timeout), " ", showValue(f.Environment), " ", f.HasLayers), test[1])
	}
}
