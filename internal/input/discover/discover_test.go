package discover

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	aTemplate  = "Resources:\n  A:\n    Type: Custom::A\n"
	aManifest  = `{"version": "36.0.0", "artifacts": {"A": {"type": "aws:cloudformation:stack"}}}`
	aCDKModule = "module example.com/app\nrequire github.com/aws/aws-cdk-go/awscdk/v2 v2.200.0\n"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// expect checks all that a search finds, each input as a line.
func expect(t *testing.T, options Options, want ...string) {
	t.Helper()
	inputs := Find(t.Context(), source.NewStore(), options)
	var got []string
	add := func(path string, words ...string) {
		got = append(got, strings.Join(append([]string{paths.Rel(options.Dir, path)}, slices.DeleteFunc(words, func(w string) bool { return w == "" })...), " "))
	}
	word := func(set bool, word string) string { return map[bool]string{true: word}[set] }
	for _, input := range inputs.Templates {
		add(input.File.Path, word(input.Named, "named"))
	}
	for _, a := range inputs.Assemblies {
		add(a.Dir, "assembly", word(a.Named, "named"), word(a.Ignored, "ignored"), word(len(a.Templates) > 0, "in part"))
	}
	for _, module := range inputs.Modules {
		add(module.Dir, slices.Clone(module.Patterns)...)
	}
	for _, err := range inputs.Errors {
		add(err.Path, "error:", err.Message)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q:\n got %q\nwant %q", options.Paths, got, want)
	}
}

func TestTemplatesAreFoundByContent(t *testing.T) {
	utf16, _ := source.UTF16LE.Encode(aTemplate)
	padding := strings.Repeat("# padding\n", 10_000)
	dir := tree(t, map[string]string{
		"a.yaml": aTemplate, "no-extension": aTemplate, "wide.txt": string(utf16), "long.yml": padding + aTemplate,
		"other.yaml": "a: 1", "empty": "", "binary.yaml": "\x7fELF\x00\x00" + aTemplate,
		"huge.yaml": aTemplate + strings.Repeat(padding, 170), "huge.log": strings.Repeat(padding, 170),
		"node_modules/t.yaml": aTemplate, "vendor/t.yaml": aTemplate, "x/testdata/t.yaml": aTemplate,
	})
	const tooLarge = "huge.yaml error: file is larger than the limit of 16 MiB"
	expect(t, Options{Dir: dir}, "a.yaml", "long.yml", "no-extension", "wide.txt", tooLarge)
	expect(t, Options{Dir: dir, Paths: []string{"other.yaml", "x/testdata", "huge.yaml", "-", "-"}, Stdin: strings.NewReader("a")},
		"<stdin> named", "other.yaml named", "x/testdata/t.yaml", tooLarge)
}

func TestLinks(t *testing.T) {
	dir := tree(t, map[string]string{"z/t.yaml": aTemplate})
	for link, target := range map[string]string{"a.yaml": "z/t.yaml", "z/loop": "..", "self": "self", "broken.yaml": "gone"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	expect(t, Options{Dir: dir}, "z/t.yaml")
}

func TestNamedPipeIsPassedOver(t *testing.T) {
	dir := tree(t, map[string]string{"t.yaml": aTemplate})
	if err := exec.CommandContext(t.Context(), "mkfifo", filepath.Join(dir, "pipe.yaml")).Run(); err != nil {
		t.Skip(err)
	}
	expect(t, Options{Dir: dir}, "t.yaml")
}

func TestAssemblies(t *testing.T) {
	dir := tree(t, map[string]string{
		".gitignore":   "cdk.out\nbuild\n",
		"app/cdk.json": "{}", "app/cdk.out/manifest.json": aManifest, "app/cdk.out/A.template.json": aTemplate,
		"moved/cdk.json": `{"output": "build"}`, "moved/build/manifest.json": aManifest,
		"stray/cdk.out/manifest.json": aManifest,
		"kept/manifest.json":          aManifest, "kept/A.template.json": aTemplate,
		"web/manifest.json": `{"name": "site"}`, "web/t.yaml": aTemplate,
	})
	expect(t, Options{Dir: dir}, "web/t.yaml", "app/cdk.out assembly ignored", "kept assembly", "moved/build assembly ignored")
	expect(t, Options{Dir: dir, Paths: []string{"stray/cdk.out", "kept/A.template.json"}}, "kept assembly named in part", "stray/cdk.out assembly named")
}

func TestGoModules(t *testing.T) {
	dir := tree(t, map[string]string{
		"a/b/go.mod": aCDKModule, "a/b/stacks/s.go": "", "a/b/docs/t.yaml": aTemplate,
		"tool/go.mod": "module tool\n// not github.com/aws/aws-cdk-go/awscdk/v2\n", "tool/main.go": "",
	})
	expect(t, Options{Dir: dir, Paths: []string{"./..."}}, "a/b/docs/t.yaml", "a/b ./...")
	app := filepath.Join(dir, "a", "b")
	expect(t, Options{Dir: app, Paths: []string{"docs"}}, "docs/t.yaml")
	expect(t, Options{Dir: app, Paths: []string{"./stacks/..."}}, ". ./stacks/...")
	expect(t, Options{Dir: app, Paths: []string{"stacks/s.go", "example.com/app/stacks"}}, ". ./stacks")
	expect(t, Options{Dir: dir, Paths: []string{"tool/main.go"}}, "tool/main.go error: this Go file is not in a module that requires the CDK")
}

func TestIgnoreAboveTheStartAndExclude(t *testing.T) {
	dir := tree(t, map[string]string{
		".git/info/exclude": "local.*\n", ".gitignore": "*.out\n/infra/build/\n",
		"infra/t.yaml": aTemplate, "infra/t.out": aTemplate, "infra/local.yaml": aTemplate, "infra/build/t.out": aTemplate,
		"infra/old/t.yaml": aTemplate, "src/index.py": "", "src/local.py": "",
	})
	options := Options{Dir: filepath.Join(dir, "infra"), Exclude: NewGlobs(dir, []string{"./infra/{old,older}/**"})}
	expect(t, options, "t.yaml")
	options.Paths = []string{"old"}
	expect(t, options, "old/t.yaml")
	options.Paths = []string{"build", "old/t.yaml"}
	expect(t, options, "build/t.out", "old/t.yaml named")

	options.IsSource = func(name string) bool { return strings.HasSuffix(name, ".py") }
	inputs := Find(t.Context(), source.NewStore(), options)
	if got := inputs.Sources(t.Context()); !slices.Equal(got, []string{filepath.Join(dir, "src", "index.py")}) {
		t.Errorf("sources: %q", got)
	}
	if old := filepath.Join(dir, "infra", "old"); inputs.Excluded(filepath.Join(old, "t.yaml")) || !inputs.Excluded(filepath.Join(old, "u.yaml")) {
		t.Error("only a path that is named escapes exclude")
	}
}

func TestSourcesStayInTheProjects(t *testing.T) {
	home := tree(t, map[string]string{"a/t.yaml": aTemplate, "a/h.py": "", "b/.git/HEAD": "", "b/c/t.yaml": aTemplate, "b/h.py": "", "other/h.py": ""})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	options := Options{Dir: home, Paths: []string{"a/t.yaml", "b/c"}, IsSource: func(name string) bool { return name == "h.py" }}
	want := []string{filepath.Join(home, "a", "h.py"), filepath.Join(home, "b", "h.py")}
	if got := Find(t.Context(), source.NewStore(), options).Sources(t.Context()); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIgnoreAgreesWithGit(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a.py", "b.js", "#c", "{d}", "e f", "x/a.py", "x/b.js", "x/y/a.py", "x/y/x", "y/x/b.js", "y/z/w/a.py"} {
		files[name] = ""
	}
	files["y/.gitignore"] = "!a.py\n/x/*.js\n"
	dir := tree(t, files)
	git := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "core.excludesFile="}, args...)...).Output()
		if err != nil {
			t.Skip(err)
		}
		return string(out)
	}
	git("init")
	for _, patterns := range []string{
		"*.py", "/a.py", "x", "x/", "/x/", "x/y", "**/y", "x/**", "x/**\n!x/a.py", "y/**/a.py", "x/*\n!x/y", "x\n!x/a.py",
		"*\n!*/\n!*.js", "*.py\n!x", "#c", `\#c`, "{d}", "*.{py,js}", "e f  \r\n", "[ab].??", "[!a].*", "[", "/*\n!/x", "x/**/",
	} {
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(patterns), 0o600); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, path := range Find(t.Context(), source.NewStore(), Options{Dir: dir, IsSource: func(string) bool { return true }}).Sources(t.Context()) {
			got = append(got, paths.Rel(dir, path))
		}
		want := strings.FieldsFunc(git("ls-files", "-z", "--others", "--exclude-standard"), func(r rune) bool { return r == 0 })
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", patterns, got, want)
		}
	}
}
