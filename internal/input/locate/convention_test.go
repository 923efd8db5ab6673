package locate_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/input/locate"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	answers = "import cfnresponse\ndef handler(event, context):\n    cfnresponse.send(event, context, 'SUCCESS', {})\n"
	silent  = "def handler(event, context):\n    return {}\n"
	script  = "exports.handler = async (event) => fetch(event.ResponseURL);\n"
)

// readAll reads the templates of a tree and locates their handlers. It returns the resources, then the stand-ins.
func readAll(t testing.TB, root string) []*model.Resource {
	t.Helper()
	store := source.NewStore()
	t.Cleanup(func() { _ = store.Close() })
	var inputs []template.Input
	store.Walk(root, func(path string, _ fs.DirEntry) bool {
		if file, err := store.Read(path, source.MaxTemplateSize); err == nil && template.Sniff([]byte(file.Content)) {
			inputs = append(inputs, template.Input{File: file})
		}
		return true
	})
	inventory := template.Load(store, inputs)
	standIns, errs := locate.Handlers(store, append(inventory.Resources, inventory.StandIns...), locate.Options{Root: root})
	if errs = append(errs, inventory.Errors...); len(errs) > 0 {
		t.Fatal(errs[0])
	}
	return append(inventory.Resources, standIns...)
}

// stack declares a function with these properties, and a resource that it serves.
func stack(properties string) string {
	return `Parameters: {Prefix: {Type: String}, Key: {Type: String}, Module: {Type: String, Default: seed}}
Resources:
  R: {Type: Custom::Job, Properties: {ServiceToken: !GetAtt Fn.Arn}}
  Fn:
    Type: AWS::Lambda::Function
    Properties: {` + properties + "}\n"
}

func pythonAt(key string) string {
	return stack("Runtime: python3.13, Handler: index.handler, Code: {S3Bucket: b, S3Key: !Sub '" + key + "'}")
}

func nodeAt(key string) string { return strings.Replace(pythonAt(key), "python3.13", "nodejs22.x", 1) }

func inline(placeholder string) string {
	return stack("Runtime: python3.13, Handler: index.handler, Code: {ZipFile: '" + placeholder + "'}")
}

func archiveOf(t *testing.T, name, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	member, err := archive.Create(name)
	if err == nil {
		_, err = member.Write([]byte(content))
	}
	if err = cmp.Or(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestConventions(t *testing.T) {
	dockerfile := "FROM public.ecr.aws/lambda/python:3.13\nCOPY app.py .\nCMD [\"app.handler\"]\n"
	image := func(uri string) string { return stack("PackageType: Image, Code: {ImageUri: " + uri + "}") }
	for _, test := range []struct {
		name, template string
		files          files
		want           string // the entry file, then "as is" if no build adds to the package
	}{
		{"a folder named like the key", pythonAt("${Prefix}fns/SeedTable-v1.2.zip"), files{"fns/seed_table/src/index.py": answers}, "fns/seed_table/src/index.py"},
		{"a handler that never answers", pythonAt("seed.zip"), files{"seed/index.py": silent}, "seed/index.py"},
		{"a silent file that is only named alike", pythonAt("seed-lambda.zip"), files{"seed/index.py": silent}, ""},
		{"words before the folder's name", pythonAt("shop_night_seed.zip"), files{"night/seed/index.py": answers}, "night/seed/index.py"},
		{"one name in two places", pythonAt("night/seed.zip"), files{"night/seed/index.py": answers, "day/seed/index.py": answers + "#1"}, "night/seed/index.py"},
		{"one name in two places, and no telling which", pythonAt("seed.zip"), files{"a/seed/index.py": answers, "b/seed/index.py": answers + "#1"}, ""},
		{"a file that the build renames", pythonAt("seed.zip"), files{"fns/seed.py": answers}, "fns/seed.py"},
		{"a solution's generic name", pythonAt("%%NAME%%/%%VERSION%%/custom-resource.zip"), files{"source/custom-resource/index.py": answers}, "source/custom-resource/index.py"},
		{"another project's package", pythonAt("vendor/agent.zip"), nil, ""},
		{"taskcat", pythonAt("${Prefix}functions/packages/Seed/lambda.zip"),
			files{".taskcat.yml": "", "functions/source/Seed/index.py": answers}, "functions/source/Seed/index.py as is"},
		{"taskcat with a build", pythonAt("${Prefix}functions/packages/Seed/lambda.zip"),
			files{".taskcat.yml": "", "functions/source/Seed/index.py": answers, "functions/source/Seed/Dockerfile": ""}, "functions/source/Seed/index.py"},

		{"a committed archive", pythonAt("${Prefix}dist/seed.zip"), files{"dist/seed.zip": archiveOf(t, "index.py", silent)}, "dist/seed.zip/index.py as is"},
		{"its source", pythonAt("dist/seed.zip"), files{"dist/seed.zip": archiveOf(t, "index.py", silent), "code/index.py": silent}, "code/index.py"},
		{"another version of it", pythonAt("seed-2.0.zip"), files{"dist/seed-1.0.zip": archiveOf(t, "index.py", answers)}, ""},
		{"a damaged archive", pythonAt("dist/seed.zip"), files{"dist/seed.zip": "PK"}, ""},

		{"a script", pythonAt("seed.zip"), files{"a/index.py": silent, "scripts/pack.sh": "cd a && zip -r ../seed.zip . -x '*.pyc'"}, "a/index.py as is"},
		{"zip to standard output", pythonAt("seed.zip"), files{"a/index.py": silent, "pack.sh": "(cd a; zip -r - . 2>log) > seed.zip"}, "a/index.py as is"},
		{"Python's zipfile", pythonAt("seed.zip"), files{"a/index.py": silent, "pack.sh": "python3 -m zipfile -c seed.zip a/*"}, "a/index.py"},
		{"git archive", pythonAt("seed.zip"), files{"a/index.py": silent, "pack.sh": "git archive --format zip -o seed.zip HEAD:a"}, "a/index.py as is"},
		{"a script that installs", pythonAt("seed.zip"), files{"a/index.py": silent, "pack.sh": "cd a\npip install -t . x\nzip -r ../seed.zip ."}, "a/index.py"},
		{"a staging directory that is used twice", pythonAt("one.zip"), files{"a/index.py": silent, "b/index.py": answers,
			"pack.sh": "pack() { rm -rf tmp; mkdir tmp; cp -r $1/* tmp/; (cd tmp; zip -r ../$2 .); }\npack a one.zip\npack b two.zip"}, "a/index.py"},
		{"a Makefile that uploads under a version", pythonAt("lambdas/shop-latest.zip"), files{"a/index.py": silent,
			"Makefile": "V := $(shell git describe)\nall:\n\tzip -j out.zip a/*.py\n\taws s3 cp --acl public-read out.zip s3://b/lambdas/shop-$(V).zip\n"}, "a/index.py as is"},
		{"build-s3-dist.sh and an npm script", nodeAt("%%NAME%%/helper.zip"), files{"source/a/index.js": script, "source/b/index.js": script + "//",
			"source/a/package.json":       `{"scripts": {"build": "npm run build:zip", "build:zip": "zip -rq package.zip ."}}`,
			"deployment/build-s3-dist.sh": "t=$PWD\ncd $t/../source/a\nnpm run build\ncp package.zip $t/regional-s3-assets/helper.zip"}, "source/a/index.js"},
		{"TypeScript that is compiled first", nodeAt("helper.zip"), files{"a/src/index.ts": script, "b/index.js": script + "//",
			"pack.sh": "cd a\nnpx tsc\ncd dist\nzip -r ../../helper.zip ."}, "a/src/index.ts"},
		{"a workflow", pythonAt("seed.zip"), files{"a/index.py": silent,
			".github/workflows/release.yml": "jobs: {pack: {steps: [{working-directory: a, run: zip -r seed.zip .}]}}"}, "a/index.py as is"},
		{"a buildspec", pythonAt("seed.zip"), files{"a/index.py": silent, "buildspec.yml": "phases: {build: {commands: [cd a, zip seed.zip index.py]}}"}, "a/index.py as is"},
		{"a Go binary", stack("Runtime: provided.al2023, Handler: bootstrap, Code: {S3Bucket: b, S3Key: v1/shop.zip}"), files{"cmd/a/main.go": lambdaMain, "cmd/b/main.go": lambdaMain,
			"Makefile": "all:\n\tgo build -o bootstrap ./cmd/b\n\tzip shop.zip bootstrap\n"}, "cmd/b"},

		{"a build directory", stack("Runtime: nodejs22.x, Handler: index.handler, Code: ../a/dist"), files{"a/src/index.ts": script, "b/index.js": script + "//"}, "a/src/index.ts"},
		{"a Handler in one", stack("Runtime: nodejs22.x, Handler: dist/index.handler, Code: ../a"), files{"a/src/index.ts": script, "b/index.js": script + "//"}, "a/src/index.ts"},
		{"a Handler from a default", stack("Runtime: python3.13, Handler: !Sub '${Module}.handler', Code: {S3Bucket: b, S3Key: !Ref Key}"), files{"a/seed.py": answers}, "a/seed.py"},
		{"an entry that hands on", stack("Runtime: python3.13, Handler: index.on_table_request, Code: {S3Bucket: b, S3Key: !Ref Key}"),
			files{"index.py": "from shop import on_table_request\n", "shop/__init__.py": answers}, "index.py"},
		{"a key that the user supplies", strings.Replace(pythonAt("${Key}"), "index.", "app.", 1), files{"src/app.py": answers}, "src/app.py"},

		{"an image named like a folder", image("1.dkr.ecr.eu-west-1.amazonaws.com/shop/seed:1.0"),
			files{"seed/Dockerfile": dockerfile, "seed/app.py": answers, "purge/Dockerfile": dockerfile, "purge/app.py": answers + "#1"}, "seed/app.py"},
		{"an image whose code names the type", image("x/y:1"), files{"Dockerfile": dockerfile, "app.py": answers + "# Custom::Job"}, "app.py"},
		{"another project's image", image("x/y:1"), files{"Dockerfile": dockerfile, "app.py": answers}, ""},

		{"a placeholder that names a file", inline("# @import code/a.py"), files{"code/a.py": silent}, "code/a.py"},
		{"a marker that a script replaces", inline("%%CODE%%"), files{"a.py": silent, "b.py": silent + "#",
			"build.sh": "sed '/%%CODE%%/r a.py' infra/stack.yaml\nsed '/%%OTHER%%/r b.py' infra/other.yaml"}, "a.py"},
		{"a marker named like a file", inline("{{ seed_table }}"), files{"fns/seed_table.py": answers}, "fns/seed_table.py"},
		{"a word that a script holds by chance", inline("test"), files{"a.py": silent, "Makefile": "test: a.py"}, ""},
		{"a marker that nothing explains", inline("%%CODE%%"), nil, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			decoy := files{"other/index.py": answers + "#2", "infra/stack.yaml": test.template, ".git/HEAD": ""}
			root := writeTree(t, test.files, decoy)
			code := readAll(t, root)[0].Providers[0].Handler.Code
			got := place(root, code)
			if got != "" && !code.Built {
				got += " as is"
			}
			if got != test.want || code.Inferred != (got != "") {
				t.Errorf("got %q (inferred: %t), want %q", got, code.Inferred, test.want)
			}
		})
	}
}

func TestLinkByCode(t *testing.T) {
	provider := func(id, code string) string {
		return fmt.Sprintf("Outputs: {Arn: {Value: !GetAtt %s.Arn}}\nResources:\n  %[1]s:\n    Type: AWS::Lambda::Function\n"+
			"    Properties: {Runtime: python3.13, Handler: index.handler, Code: {ZipFile: %q}}\n", id, code)
	}
	user := func(parameter string) string {
		return fmt.Sprintf("Parameters: {%s: {Type: String}}\nResources:\n  R: {Type: Custom::Job, Properties: {ServiceToken: !Ref %[1]s, TableRows: 1}}\n", parameter)
	}
	readsRows, readsZone := pythonReading("TableRows"), pythonReading("Zone")
	for _, test := range []struct {
		name  string
		files files
		want  string
	}{
		{"the only provider reads the property", files{"u.yaml": user("Token"), "p.yaml": provider("A", readsRows)}, "R:A"},
		{"the only provider reads others", files{"u.yaml": user("Token"), "p.yaml": provider("A", readsZone)}, "R:- A:A"},
		{"the only provider reads none", files{"u.yaml": user("Token"), "p.yaml": provider("A", answers)}, "R:- A:A"},
		{"two fit", files{"u.yaml": user("Token"), "p.yaml": provider("A", readsRows), "q.yaml": provider("B", readsRows+"#")}, "R:- A:A B:B"},
		{"one names the type", files{"u.yaml": user("Token"), "p.yaml": provider("A", readsRows), "q.yaml": provider("B", readsRows+"# Custom::Job")}, "R:B A:A"},
		{"the name fits and the code does not", files{"u.yaml": user("SeederArn"), "p.yaml": provider("Seeder", readsZone)}, "R:-"},
		{"it serves the type elsewhere", files{"u.yaml": user("Token"),
			"p.yaml": provider("A", readsRows) + "  S: {Type: Custom::Job, Properties: {ServiceToken: !GetAtt A.Arn}}\n"}, "S:A R:A"},
		{"a function that is no provider", files{"p.yaml": provider("A", silent)}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, resource := range readAll(t, writeTree(t, test.files)) {
				id, provider := "-", resource.Providers[0]
				if provider.Handler != nil {
					id = provider.Handler.ID
				}
				if got = append(got, resource.ID+":"+id); (provider.Inferred != nil) != (resource.ID == "R" && id != "-") {
					t.Errorf("the provider of %s is marked wrongly: %v", resource.ID, provider.Inferred)
				}
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestInferenceIsLinear(t *testing.T) {
	// With a hash for a key, each function has to weigh files; with a name, it looks one up.
	for _, key := range []string{"service%dx.zip", "%032xa.zip"} {
		allocated := func(n int) float64 {
			tree := files{}
			for i := range n {
				tree[fmt.Sprintf("stack%d/t.yaml", i)] = strings.Replace(pythonAt(fmt.Sprintf(key, i)), "Fn.Arn", fmt.Sprintf("Fn.Arn, Rows%d: 1, Size%[1]d: 1", i), 1)
				tree[fmt.Sprintf("stack%d/service%[1]dx/index.py", i)] = pythonReading(fmt.Sprint("Rows", i), fmt.Sprint("Size", i))
			}
			root := writeTree(t, tree)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			resources := readAll(t, root)
			runtime.ReadMemStats(&after)
			for _, r := range resources {
				if entry := r.Providers[0].Handler.Code.Entry; !paths.Within(filepath.Dir(r.Span.Path()), entry) {
					t.Fatalf("%s has the code %q", r.Span.Path(), entry)
				}
			}
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if growth := allocated(180) / allocated(60); growth > 3.75 {
			t.Errorf("with the key %s, three times the functions take %.1f times the memory", key, growth)
		}
	}
}

func FuzzPackaging(f *testing.F) {
	f.Add("cp -r a/* b; mv b c; cd c; zip -rj ../x . -x '*.pyc'; aws s3 cp ../x.zip s3://b/seed.zip; npm run build")
	f.Add("all:\n\t7z a seed.zip a\n\trsync -a a/ a/a\n\taws s3api put-object --key seed.zip --body x.zip")
	f.Add(`{"scripts": {"build": "npm run build && bestzip seed.zip a"}, "commands": ["zip seed.zip"], "steps": [{"run": "zip"}]}`)
	root := writeTree(f, files{"a/index.py": answers, "Makefile": "", "build.sh": "", "package.json": "", "buildspec.yml": ""})
	f.Fuzz(func(t *testing.T, text string) {
		store := source.NewStore()
		for _, name := range []string{"Makefile", "build.sh", "package.json", "buildspec.yml"} {
			store.Add(filepath.Join(root, name), []byte(text))
		}
		inventory := template.Load(store, []template.Input{{File: store.Add(filepath.Join(root, "t.yaml"), []byte(pythonAt("seed.zip")))}})
		locate.Handlers(store, inventory.Resources, locate.Options{Root: root})
		if entry := inventory.Resources[0].Providers[0].Handler.Code.Entry; entry != "" && !store.IsFile(entry) {
			t.Errorf("the entry %q is no file", entry)
		}
	})
}
