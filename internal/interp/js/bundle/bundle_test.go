package bundle

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/source"
)

const sample = `var __commonJS = (cb) => cb;

// node_modules/@aws-sdk/client-s3/dist-cjs/index.js
var require_dist_cjs = __commonJS({
  "node_modules/@aws-sdk/client-s3/dist-cjs/index.js"() { hidden(); }
});

// src/settings.ts
var retries = 3;

// node_modules/.pnpm/uuid@9/node_modules/uuid/dist/v4.js
function unused() { hidden(); }
var v4_default = hidden;

// node_modules/@aws-sdk/client-ec2/dist-es/EC2.js
var EC2 = class {};

// node_modules/axios/index.js
var {
  AxiosError: AxiosError2,
  create
} = hidden;

// src/index.ts
var handler = () => [require_dist_cjs(), v4_default(), new EC2(), AxiosError2, retries];
`

func TestStrip(t *testing.T) {
	stripped := Strip(source.NewFile("/index.js", []byte(sample)).Text())
	for _, want := range []string{
		"var __commonJS", "var retries = 3",
		`var require_dist_cjs = () => __bundled("@aws-sdk/client-s3");`,
		`var v4_default = __bundled("uuid")["v4"];`,
		`var EC2 = __bundled("@aws-sdk/client-ec2").EC2;`,
		`var AxiosError2 = __bundled("axios").AxiosError;`,
	} {
		if !strings.Contains(stripped.Content, want) {
			t.Errorf("%s is not in:\n%s", want, stripped.Content)
		}
	}
	if strings.Contains(stripped.Content, "hidden") || strings.Contains(stripped.Content, "unused") {
		t.Errorf("a library's code is left in:\n%s", stripped.Content)
	}
	start := strings.Index(stripped.Content, "handler")
	if got := stripped.Span(start, start+len("handler")); got.Start != strings.Index(sample, "handler") {
		t.Errorf("the handler is placed at %q", got.Text())
	}
	if Strip(source.NewFile("/index.js", []byte("// see node_modules/a/b.js\nrun();\n")).Text()) != nil {
		t.Error("a plain file is taken for a bundle")
	}
}

func TestSourceMap(t *testing.T) {
	dir := t.TempDir()
	document, _ := json.Marshal(map[string][]string{
		"sources":        {"../node_modules/a/index.js", "../src/reply/index.ts", "../src/main.ts"},
		"sourcesContent": {"exports.handler = 1", "export const reply = 1", "export async function handler() {}"},
	})
	if err := os.WriteFile(filepath.Join(dir, "index.js.map"), document, 0o600); err != nil {
		t.Fatal(err)
	}
	sources := ReadSourceMap(source.NewStore(), filepath.Join(dir, "index.js"))
	entry := sources.Exporting("handler")
	if entry == nil || filepath.Base(entry.Path) != "main.ts" {
		t.Fatalf("the entry is %v", entry)
	}
	if file := sources.Resolve(entry.Path, "./reply"); file == nil || file.Content != "export const reply = 1" {
		t.Errorf("./reply leads to %v", file)
	}
	if file := sources.Resolve(entry.Path, "reply"); file != nil {
		t.Errorf("a package leads to %s", file.Path)
	}
}

// FuzzStrip checks that what is left of any text keeps its places.
func FuzzStrip(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, code string) {
		file := source.NewFile("/index.js", []byte(code))
		if stripped := Strip(file.Text()); stripped != nil && stripped.Span(0, len(stripped.Content)).End > len(file.Content) {
			t.Error("a place is outside the file")
		}
	})
}
