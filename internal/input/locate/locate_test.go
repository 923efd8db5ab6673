package locate_test

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/input/locate"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A declaration is a custom resource and its function in infra/stack.yaml.
type declaration struct {
	id, runtime, handler string
	asset                string
	dir                  string // of local code; without it the code is in S3
	layers               bool
	resourceType         string
	properties           []string
}

func text(s string) model.Value { return model.Value{Kind: model.String, Text: s} }

// locateAll returns the code of each declared function after locate.Handlers.
func locateAll(root string, handlers map[string]string, declarations ...declaration) ([]model.Code, []*source.Error) {
	store, stack := source.NewStore(), &model.Stack{}
	span := source.Span{File: store.Add(filepath.Join(root, "infra", "stack.yaml"), nil)}
	var resources []*model.Resource
	for _, d := range declarations {
		fn := &model.Function{
			ID: cmp.Or(d.id, "Fn"), Span: span, Runtime: text(cmp.Or(d.runtime, "python3.12")), Handler: text(d.handler),
			HasLayers: d.layers, Code: model.Code{Asset: d.asset, Span: span, Unseen: &model.Unseen{Reason: "handler code is in S3"}},
		}
		if d.handler == "" { // an image
			fn.Runtime, fn.Handler = model.Value{}, model.Value{}
		}
		if d.dir != "" {
			fn.Code.Dir, fn.Code.Unseen = filepath.Join(root, d.dir), nil
		}
		resource := &model.Resource{
			ID: "Thing", Stack: stack, Type: text(d.resourceType), Properties: model.Value{Kind: model.Map},
			Providers: []*model.Provider{{Kind: model.Direct, Handler: fn}},
		}
		for _, name := range d.properties {
			resource.Properties.Fields = append(resource.Properties.Fields, model.Field{Name: name, Value: text("x")})
		}
		resources = append(resources, resource)
	}
	_, errs := locate.Handlers(store, resources, locate.Options{Root: root, Handlers: handlers, ConfigPath: filepath.Join(root, ".crlint.yaml")})
	var codes []model.Code
	for _, resource := range resources {
		codes = append(codes, resource.Providers[0].Handler.Code)
	}
	return codes, errs
}

// place returns the entry file or package of code, or "" if it is unseen.
func place(root string, code model.Code) string {
	if code.Unseen != nil {
		return ""
	}
	return paths.Rel(root, cmp.Or(code.Entry, code.Dir))
}

func pythonReading(properties ...string) string {
	code := "import cfnresponse\ndef handler(event, context):\n    pass\n"
	for _, name := range properties {
		code += "    event['ResourceProperties']['" + name + "']\n"
	}
	return code
}

const pythonImage = "FROM lambda/python:3.12\nCOPY requirements.txt .\nCOPY src/ ${LAMBDA_TASK_ROOT}\nCMD [\"seed.lambda_handler\"]\n"

func TestInference(t *testing.T) {
	plain := pythonReading()
	typescript := "export const handler = async (event) => event.ResourceProperties.MachineArn;\n"
	golang := lambdaMain + "var _ = cfn.Event{}.ResourceProperties[\"SourceImage\"]\n"
	for _, test := range []struct {
		name   string
		files  files
		hidden declaration
		others []declaration
		want   string
	}{
		{name: "a telling Handler", files: files{"src/seed_table.py": plain, "tests/test_seed_table.py": plain},
			hidden: declaration{handler: "seed_table.handler"}, want: "src/seed_table.py"},
		{name: "a module in a package", files: files{"src/dns/records.py": plain, "records.py": plain + "#"},
			hidden: declaration{handler: "dns.records.handler"}, want: "src/dns/records.py"},
		{name: "does not speak the protocol", files: files{"seed.py": "def handler(e, c): pass"}, hidden: declaration{handler: "seed.handler"}},
		{name: "lacks the function", files: files{"seed.py": plain}, hidden: declaration{handler: "seed.run"}},
		{name: "another runtime", files: files{"seed.py": plain}, hidden: declaration{runtime: "nodejs22.x", handler: "seed.handler"}},
		{name: "two versions", files: files{"a/seed.py": plain, "b/seed.py": plain + "#"}, hidden: declaration{handler: "seed.handler"}},
		{name: "copies are one", files: files{"a/seed.py": plain, "infra/seed.py": plain}, hidden: declaration{handler: "seed.handler"}, want: "infra/seed.py"},
		{name: "dependencies are no candidates", files: files{"node_modules/x/seed.py": plain}, hidden: declaration{handler: "seed.handler"}},
		{name: "TypeScript source", files: files{"src/start.ts": typescript, "src/start.js": typescript + "//", "src/start.d.ts": typescript + ";"},
			hidden: declaration{runtime: "nodejs22.x", handler: "dist/start.handler"}, want: "src/start.ts"},
		{name: "a module that is a directory", files: files{"start/index.ts": typescript, "stop/index.ts": typescript + "//"},
			hidden: declaration{runtime: "nodejs22.x", handler: "start.handler"}, want: "start/index.ts"},
		{name: "in an image", files: files{"fn/Dockerfile": pythonImage, "fn/src/seed.py": plain},
			hidden: declaration{asset: "../fn/Dockerfile"}, want: "fn/src/seed.py"},
		{name: "an image whose CMD is for another function", files: files{"fn/Dockerfile": pythonImage, "fn/src/seed.py": "def lambda_handler(e, c): pass"},
			hidden: declaration{asset: "../fn"}},
		{name: "in a layer", files: files{"www/index.html": "", "layer/seed.py": plain},
			hidden: declaration{handler: "seed.handler", dir: "www", layers: true}, want: "layer/seed.py"},

		{name: "generic without evidence", files: files{"src/index.py": plain}, hidden: declaration{handler: "index.handler", asset: "billing.zip"}},
		{name: "generic with a property", files: files{"src/index.py": pythonReading("TableName")},
			hidden: declaration{handler: "index.handler", properties: []string{"TableName"}}, want: "src/index.py"},
		{name: "generic that reads other properties", files: files{"seed/index.py": pythonReading("Zone")},
			hidden: declaration{handler: "index.handler", resourceType: "Custom::Seed", properties: []string{"TableName"}}},
		{name: "generic by S3 key", files: files{"fns/empty_bucket/src/index.py": plain, "fns/seed/index.py": plain + "#"},
			hidden: declaration{handler: "index.handler", asset: "${Prefix}/empty-bucket-v1.2.zip"}, want: "fns/empty_bucket/src/index.py"},
		{name: "generic by type and property", files: files{"seed/index.py": pythonReading("Rows"), "other/index.py": pythonReading("Rows", "Zone")},
			hidden: declaration{handler: "index.handler", resourceType: "Custom::Seed", properties: []string{"Rows"}}, want: "seed/index.py"},
		{name: "generic with one common property among several files", files: files{"infra/a/index.py": pythonReading("BucketName"), "b/index.py": plain},
			hidden: declaration{handler: "index.handler", properties: []string{"BucketName"}}},
		{name: "a bundle of any name", files: files{"src/start.lambda.ts": typescript, "src/stop.lambda.ts": typescript + "//"},
			hidden: declaration{id: "Start7BFAF513", runtime: "nodejs22.x", handler: "index.handler", properties: []string{"MachineArn"}}, want: "src/start.lambda.ts"},
		{name: "a Go program", files: files{"fn/main.go": golang, "api/main.go": lambdaMain},
			hidden: declaration{runtime: "provided.al2023", handler: "bootstrap", properties: []string{"SourceImage"}}, want: "fn"},

		{name: "the same hash as a function that is known", files: files{"src/index.py": pythonReading("Rows")},
			hidden: declaration{handler: "index.handler", asset: strings.Repeat("a1", 32)},
			others: []declaration{{id: "Other", handler: "index.handler", asset: strings.Repeat("a1", 32), properties: []string{"Rows"}}}, want: "src/index.py"},
		{name: "another function deploys it", files: files{"src/index.py": pythonReading("Rows")},
			hidden: declaration{handler: "index.handler", properties: []string{"Rows"}},
			others: []declaration{{id: "Other", handler: "index.handler", dir: "src"}}},
		{name: "a packaged copy of the same function", files: files{"src/index.py": pythonReading("Rows")},
			hidden: declaration{handler: "index.handler", properties: []string{"Rows"}},
			others: []declaration{{handler: "index.handler", dir: "src"}}, want: "src/index.py"},
		{name: "a function with another package fits better", files: files{"seed/index.py": pythonReading("Rows")},
			hidden: declaration{handler: "index.handler", asset: "purge.zip", properties: []string{"Rows"}},
			others: []declaration{{id: "Other", handler: "index.handler", asset: "seed.zip", properties: []string{"Rows"}}}},
	} {
		t.Run(test.name, func(t *testing.T) {
			root := writeTree(t, test.files)
			codes, errs := locateAll(root, nil, append([]declaration{test.hidden}, test.others...)...)
			code := codes[0]
			if got := place(root, code); got != test.want || len(errs) > 0 {
				t.Fatalf("got %q and errors %v, want %q", got, errs, test.want)
			}
			if test.want == "" && !strings.Contains(code.Unseen.Remedy, "map Fn to its source") {
				t.Errorf("remedy is %q", code.Unseen.Remedy)
			}
			if test.want != "" && (!code.Inferred || !code.Built || code.Asset != test.hidden.asset) {
				t.Errorf("code is %+v, want it inferred and built, with its asset", code)
			}
		})
	}
}

func TestMappings(t *testing.T) {
	tree := files{
		".crlint.yaml": "severity: {}\nhandlers:\n  Fn: x\n", "py/pkg/app.py": "", "ts/src/app.ts": "", "go/main.go": lambdaMain, "docs/a.md": "",
		"image/Dockerfile": pythonImage, "image/src/seed.py": "def helper(): pass\ndef lambda_handler(e, c): pass\n",
	}
	python := declaration{handler: "pkg.app.handler", asset: "./builds/fn.zip"}
	golang := declaration{runtime: "provided.al2", handler: "bootstrap"}
	for _, test := range []struct {
		key, value string
		fn         declaration
		want, dir  string
		wantError  string
	}{
		{key: "Fn", value: "py", fn: python, want: "py/pkg/app.py", dir: "py"},
		{key: "Fn", value: "py/pkg/app.py", fn: python, want: "py/pkg/app.py", dir: "py"},
		{key: "builds/fn.zip", value: "py", fn: python, want: "py/pkg/app.py", dir: "py"},
		{key: "infra/builds/fn.zip", value: "py", fn: python, want: "py/pkg/app.py", dir: "py"},
		{key: "Fn", value: "ts", fn: declaration{runtime: "nodejs22.x", handler: "dist/app.handler"}, want: "ts/src/app.ts", dir: "ts/src"},
		{key: "Fn", value: "go", fn: golang, want: "go", dir: "go"},
		{key: "Fn", value: "go/main.go", fn: golang, want: "go", dir: "go"},
		{key: "Fn", value: "image", want: "image/src/seed.py", dir: "image/src"},
		{key: "Fn", value: "image/src/seed.py", want: "image/src/seed.py", dir: "image/src"},
		{key: "Fn", value: "py/pkg/app.py", wantError: "the Handler setting is not known"},
		{key: "Elsewhere", value: "py", fn: python},
		{key: "Fn", value: "gone", fn: python, wantError: "handlers maps Fn to gone, which does not exist"},
		{key: "Fn", value: "docs", fn: python, wantError: "holds no file for the handler pkg.app.handler"},
		{key: "Fn", value: "docs", fn: golang, wantError: "holds no Go main package"},
		{key: "Fn", value: "docs/a.md", fn: python, wantError: "is not a directory"},
		{key: "Fn", value: "ts/src/app.ts", fn: python, wantError: "is not in the language of the runtime python3.12"},
	} {
		t.Run(test.key+" to "+test.value, func(t *testing.T) {
			root := writeTree(t, tree)
			codes, errs := locateAll(root, map[string]string{test.key: test.value}, test.fn)
			if got := place(root, codes[0]); got != test.want || got != "" && paths.Rel(root, codes[0].Dir) != test.dir || codes[0].Inferred {
				t.Errorf("code is %+v, want %q in %q", codes[0], test.want, test.dir)
			}
			switch {
			case test.wantError == "" && len(errs) == 0:
			case len(errs) != 1 || test.wantError == "" || !strings.Contains(errs[0].Message, test.wantError) || errs[0].Line != 3:
				t.Errorf("errors are %+v, want %q on line 3", errs, test.wantError)
			}
		})
	}
}

func TestGoBuildOutputs(t *testing.T) {
	root := writeTree(t, twoPrograms, files{
		"Makefile": "build-First:\n\tgo build -o bootstrap ./cmd/a\n\tcp ./bootstrap $(ARTIFACTS_DIR)/.\n" +
			"build-%:\n\tgo build -o $(ARTIFACTS_DIR)/bootstrap ./cmd/b\nbin:\n\tgo build -o bin/ ./cmd/...\n",
		"rust/Cargo.toml": "",
	})
	codes, _ := locateAll(root, nil,
		declaration{id: "First", runtime: "provided.al2", handler: "bootstrap", dir: "."},
		declaration{id: "Second", runtime: "provided.al2", handler: "bootstrap", dir: "."},
		declaration{runtime: "go1.x", handler: "b", asset: "../bin"},
		declaration{runtime: "provided.al2", handler: "bootstrap", dir: "rust"})
	for i, want := range []string{"cmd/a", "cmd/b", "cmd/b", ""} {
		if got := place(root, codes[i]); got != want || codes[i].Inferred {
			t.Errorf("function %d has %+v, want %q", i, codes[i], want)
		}
	}
	if unseen := codes[3].Unseen; unseen == nil || !strings.Contains(unseen.Remedy, "main package") {
		t.Errorf("a custom runtime without Go source is %+v, want a remedy", unseen)
	}
}

func TestBinaryNamesItsPackage(t *testing.T) {
	const program = "package main\n\nfunc main() {}\n"
	root := writeTree(t, files{"go.mod": "module example.com/app\n", "cmd/a/main.go": program, "cmd/b/main.go": program})
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "cdk.out/asset.1/bootstrap", "./cmd/b")
	build.Dir = root
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	codes, _ := locateAll(root, nil, declaration{runtime: "provided.al2023", handler: "bootstrap", dir: "cdk.out/asset.1"})
	if got := place(root, codes[0]); got != "cmd/b" {
		t.Errorf("got %q, want cmd/b", got)
	}
}
