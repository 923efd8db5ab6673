package lifecycle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
)

const pythonTemplate = `{"Resources": {
  "Fn": {"Type": "AWS::Lambda::Function", "Properties": {
    "Runtime": "python3.12", "Handler": %q, "Code": %q, "Environment": {"Variables": {"PYTHONPATH": "/var/task/lib:/opt"}}}},
  "Thing": {"Type": "Custom::Thing", "Properties": {"ServiceToken": {"Fn::GetAtt": ["Fn", "Arn"]}}}}}`

func TestPythonPackages(t *testing.T) {
	const unloadable = "print 'only its model may be used'"
	tests := []struct {
		name, dir, handler, imports string
		files                       map[string]string // from the template's directory
		want                        string            // in the load problem, or in why it is unanalysed
	}{
		{"undeclared", "src", "index.handler", "cfnresponse", map[string]string{"src/requirements.txt": "# cfnresponse"}, "only to inline code"},
		{"declared in another case", "src", "index.handler", "cfnresponse", map[string]string{"src/requirements.txt": "Cfn_Response==1"}, ""},
		{"declared to SAM", "a/b/c", "index.handler", "cfnresponse", map[string]string{"samconfig.toml": `manifest = "all.txt"`, "all.txt": "cfnresponse"}, ""},
		{"on PYTHONPATH", "src", "index.handler", "cfnresponse", map[string]string{"src/lib/cfnresponse.py": ""}, ""},
		{"staged without it", "asset.1", "index.handler", "requests", map[string]string{"asset.1/requirements.txt": "requests"}, "neither in its asset"},
		{"staged with it", "asset.1", "index.handler", "requests", map[string]string{"asset.1/requests/__init__.py": unloadable, "asset.1/requests/sessions.py": ""}, ""},
		{"staged without its own module", "asset.1", "index.handler", "shop", map[string]string{"asset.1/shop/__init__.py": "from .cart import add"}, "its asset does not hold"},
		{"staged with a compiled module", "asset.1", "index.handler", "shop", map[string]string{"asset.1/shop/__init__.py": "from .cart import add", "asset.1/shop/cart.abi3.so": ""}, ""},
		{"installed by pip", "asset.1", "index.handler", "jwt", map[string]string{"asset.1/jwt/__init__.py": unloadable, "asset.1/PyJWT-2.dist-info/RECORD": "jwt/__init__.py,,"}, ""},
		{"named like a library", "src", "index.handler", "requests", map[string]string{"src/requests/__init__.py": unloadable}, "is Python 2"},
		{"handler in a dependency", "src", "datadog_lambda.handler.handler", "json", map[string]string{"src/requirements.txt": "datadog-lambda"}, "a dependency"},
		{"handler nowhere", "src", "datadog_lambda.handler.handler", "json", nil, "has no file"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root := t.TempDir()
			write := func(name, content string) {
				path := filepath.Join(root, name)
				if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			write("template.json", fmt.Sprintf(pythonTemplate, test.handler, test.dir))
			write(test.dir+"/index.py", "import "+test.imports+"\ndef handler(event, context): pass\n")
			write(test.dir+"/lib/.keep", "")
			for name, content := range test.files {
				write(name, content)
			}
			subject, got := fixture.Evaluate(t, root, nil), ""
			if subject.Life == nil {
				got = subject.Unseen.Reason
			} else if problems := subject.Life.LoadProblems; problems != nil {
				got = problems[0].Message
			}
			if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
