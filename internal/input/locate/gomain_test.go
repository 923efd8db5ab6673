package locate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/input/locate"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	lambdaMain = "package main\n\nimport \"github.com/aws/aws-lambda-go/lambda\"\n\nfunc main() { lambda.Start(nil) }\n"
	cdkMain    = "package main\n\nimport \"github.com/aws/aws-cdk-go/awscdk/v2\"\n\nfunc main() { awscdk.NewApp(nil) }\n"
)

type files = map[string]string

// writeTree writes sets of files, by slash-separated path, to a new directory.
func writeTree(t testing.TB, sets ...files) string {
	t.Helper()
	root := t.TempDir()
	for _, set := range sets {
		for name, content := range set {
			path := filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return root
}

var twoPrograms = files{"go.mod": "module example.com/app\n", "app.go": cdkMain, "cmd/a/main.go": lambdaMain, "cmd/b/main.go": lambdaMain}

func TestGoMain(t *testing.T) {
	generate := func(lines ...string) files {
		return files{"gen.go": "package main\n\n//go:generate " + strings.Join(lines, "\n//go:generate ") + "\n"}
	}
	for _, test := range []struct {
		name     string
		files    files
		asset    string
		commands []string
		want     string // "" for not found
	}{
		{name: "the asset is the package", asset: "cmd/b/.", want: "cmd/b"},
		{name: "the CDK app is no handler", asset: "."},
		{name: "no recipe", asset: "dist"},
		{name: "zip beside the package", asset: "cmd/b/main.zip", want: "cmd/b"},
		{name: "zip named after the package", asset: "cmd/a.zip", want: "cmd/a"},
		{name: "build directory in the package", asset: "cmd/a/bin", want: "cmd/a"},

		{name: "go:generate", asset: "dist/b", want: "cmd/b", files: generate(
			"env GOOS=linux go build -o dist/a/bootstrap ./cmd/a", `env GOOS=linux go build -ldflags "-s -w" -o=dist/b/bootstrap ./cmd/b`)},
		{name: "go:generate through a shell", asset: "dist", want: "cmd/a", files: generate(`sh -c "cd cmd/a && go build -o ../../dist/bootstrap"`)},
		{name: "import path", asset: "dist", want: "cmd/a", files: generate("go build -o dist/bootstrap example.com/app/cmd/a")},
		{name: "go -C", asset: "dist", want: "cmd/a", files: generate("go -C cmd/a build -o ../../dist/ main.go")},
		{name: "two packages write one asset", asset: "dist", files: generate("go build -o dist/bootstrap ./cmd/a", "go build -o dist/bootstrap ./cmd/b")},
		{name: "bootstrap beats a tool", asset: "dist", want: "cmd/b", files: generate("go build -o dist/tool ./cmd/a", "go build -o dist/bootstrap ./cmd/b")},
		{name: "every package into one directory", asset: "dist", files: generate("go build -o dist/ ./cmd/...")},

		{name: "make variables", asset: "out/b", want: "cmd/b", files: files{"Makefile": "GO ?= go\r\nOUT := $(CURDIR)/out\r\nNAME = b # which\r\n" +
			"build:\r\n\t@cd cmd/$(NAME) && \\\r\n\t  GOOS=linux $(GO) build $(FLAGS) -o ${OUT}/$(NAME)/bootstrap .\r\n"}},
		{name: "each make line has its own shell", asset: "dist", want: "cmd/a", files: files{"Makefile": "all:\n\tcd cmd/b\n\tgo build -o dist/bootstrap ./cmd/a\n"}},
		{name: "ONESHELL", asset: "dist", want: "cmd/b", files: files{"Makefile": ".ONESHELL:\nall:\n\tcd cmd/b\n\tgo build -o ../../dist/bootstrap\n"}},
		{name: "pattern rule", asset: "dist/b", want: "cmd/b", files: files{"Makefile": "NAMES := $(notdir $(wildcard cmd/*))\n" +
			"all: $(NAMES:%=dist/%/bootstrap)\ndist/%/bootstrap: cmd/%/main.go\n\tgo build -o $@ ./$(<D)\n"}},
		{name: "static pattern rule", asset: "a.zip", want: "cmd/a", files: files{"Makefile": "a.zip b.zip: %.zip: cmd/%\n\tgo build -o bootstrap ./cmd/$*\n\tzip -j $@ bootstrap\n"}},
		{name: "shell loop in make", asset: "bin/b", want: "cmd/b", files: files{"Makefile": "all:\n\tfor f in $(shell ls cmd); do go build -o bin/$$f/bootstrap ./cmd/$$f; done\n"}},
		{name: "define, call and eval", asset: "bin/a", want: "cmd/a", files: files{"rules.mk": "define lambda\n$(1):\n\tgo build -o bin/$(1)/bootstrap ./cmd/$(1)\nendef\n",
			"Makefile": "include rules.mk\n$(foreach n,a b,$(eval $(call lambda,$(n))))\n"}},
		{name: "make conditional", asset: "dist", want: "cmd/a", files: files{"Makefile": "MODE ?= x\nifeq ($(MODE),x)\nP = a\nelse\nP = b\nendif\nall:\n\tgo build -o dist/bootstrap ./cmd/$(P)\n"}},
		{name: "sub-make with a variable", asset: "dist", want: "cmd/b", files: files{
			"Makefile": "all:\n\t$(MAKE) -C cmd/b OUT=../../dist/bootstrap\n", "cmd/b/Makefile": "OUT = b\nb:\n\tgo build -o $(OUT)\n"}},
		{name: "make that recurses for ever", asset: "dist", files: files{"Makefile": "A = $(A)$(A)\nall: all\n\t$(MAKE) all\n\tgo build -o dist/bootstrap $(A)\n"}},

		{name: "script that moves a zip", asset: "code.zip", want: "cmd/a", files: files{"cmd/a/build.sh": "set -e\ngo build -o build/main main.go\ncd build\nzip code.zip main\nmv code.zip ../../..\n"}},
		{name: "one name for two binaries in turn", asset: "dist/a.zip", want: "cmd/a", files: files{
			"scripts/build.sh": "for d in cmd/*/; do n=$(basename \"$d\"); go build -o bootstrap \"./$d\"; zip \"dist/$n.zip\" bootstrap; done\n"}},
		{name: "script that finds its own place", asset: "dist/b", want: "cmd/b", files: files{"tools/ci/build.sh": "ROOT=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")/../..\" && pwd)\"\n" +
			"build() { pushd \"$ROOT/cmd/$1\" || exit; go build -o \"${OUT:-$ROOT/dist}/$1/bootstrap\"; popd; }\nbuild a\nbuild b\n"}},
		{name: "script with an argument", asset: "dist", want: "cmd/b", files: files{"build.sh": "go build -o dist/bootstrap ./cmd/$1\n", "Makefile": "all:\n\t./build.sh b\n"}},
		{name: "script with an unknown argument", asset: "dist", files: files{"build.sh": "go build -o dist/bootstrap ./cmd/$1\n", "other.sh": "go build -o dist/bootstrap ./cmd/a\n"}},
		{name: "substitution", asset: "dist/b", want: "cmd/b", files: files{"build.sh": "d=cmd/b; go build -o ${d/cmd/dist}/bootstrap ./$d\n"}},
		{name: "value that grows without end", asset: "dist", files: files{"build.sh": "a=xx; for i in {1..99}; do a=${a//x/$a}; done; go build -o dist/bootstrap ./$a\n"}},
		{name: "cdk.json build", asset: "dist", want: "cmd/a", files: files{"cdk.json": `{"app": "go run .", "build": "go build -o dist/bootstrap ./cmd/a"}`}},

		{name: "Dockerfile", asset: ".", want: "cmd/b", files: files{"Dockerfile": "FROM golang:1 AS build\nARG NAME=b\nWORKDIR /src\nCOPY go.mod ./\nCOPY . .\n" +
			"RUN go build -o /out/probe ./cmd/a && \\\n  # the handler\n  go build -o /out/fn cmd/${NAME}/main.go\nFROM scratch\nCOPY --from=build /out/fn /main\nENTRYPOINT [\"/main\"]\n"}},
		{name: "named Dockerfile", asset: "docker/a.Dockerfile", want: "cmd/a", files: files{"docker/a.Dockerfile": "FROM golang\nWORKDIR /x\nCOPY cmd/a/main.go .\nRUN [\"go\", \"build\", \"-o\", \"/asset/bootstrap\"]\n"}},

		{name: "bundling", asset: ".", want: "cmd/a", commands: []string{"bash", "-c", "export GOCACHE=/tmp; cd /asset-input/cmd/a && go build -o /asset-output/bootstrap"}},
		{name: "bundling with a copy", asset: "cmd", want: "cmd/b", commands: []string{"go build -o /tmp/bootstrap ./b", "cp /tmp/bootstrap /asset-output/"}},
		{name: "bundling of an unknown package", asset: "cmd/a", commands: []string{"go build -o /asset-output/bootstrap ../$UNKNOWN"}},
		{name: "local bundling", asset: ".", want: "cmd/b", commands: []string{"go build -o $UNKNOWN/bootstrap ./cmd/b"}},
		{name: "custom command", asset: "dist", want: "cmd/b", commands: []string{"go", "build", "-o", "dist/bootstrap", "./cmd/b"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			root := writeTree(t, twoPrograms, test.files)
			got := ""
			if dir, ok := locate.GoMain(source.NewStore(), root, test.asset, test.commands); ok {
				got = paths.Rel(root, dir)
			}
			if got != test.want {
				t.Errorf("GoMain(%q) = %q, want %q", test.asset, got, test.want)
			}
		})
	}
}

func TestGoMainFindsRecipeAboveTheApp(t *testing.T) {
	root := writeTree(t, twoPrograms, files{".git/HEAD": "", "infra/cdk.json": "{}", "Makefile": "all:\n\tgo build -o infra/dist/bootstrap ./cmd/b\n"})
	if dir, _ := locate.GoMain(source.NewStore(), filepath.Join(root, "infra"), "dist", nil); dir != filepath.Join(root, "cmd", "b") {
		t.Errorf("GoMain = %q, want cmd/b", dir)
	}
}

// FuzzGoMain checks that any recipe ends, and leads to a program or to nothing.
func FuzzGoMain(f *testing.F) {
	f.Add("A := $(foreach n,$(wildcard cmd/*),$(call f,$n))\nifdef A\nall: ; go build -o dist/x ./cmd/a\nelse\nendif\ndefine f\nendef")
	f.Add("f() { f; f; }; x=(a b); for i in {1..9} cmd/*; do a=${a//x/$a}${x[1]:1}$((i+1)); go build -o dist/x ./$i; done; f")
	f.Add("FROM golang\nCOPY --from=a . .\nRUN --mount=target=. go build ./cmd/a\nCMD [\"a\"]")
	root := writeTree(f, twoPrograms, files{"Makefile": "", "build.sh": "", "Dockerfile": ""})
	f.Fuzz(func(t *testing.T, text string) {
		store := source.NewStore()
		for _, name := range []string{"Makefile", "build.sh", "Dockerfile"} {
			store.Add(filepath.Join(root, name), []byte(text))
		}
		for _, asset := range []string{".", "dist"} {
			if dir, ok := locate.GoMain(store, root, asset, nil); ok && !store.IsDir(dir) {
				t.Errorf("GoMain = %q, which is no directory", dir)
			}
		}
	})
}
