package template

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

type files = map[string]string

// search reads files as if a search had found them.
func search(t *testing.T, tree files) *Set {
	t.Helper()
	dir, store := t.TempDir(), source.NewStore()
	t.Cleanup(func() { _ = store.Close() })
	var inputs []Input
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		path, raw := filepath.Join(dir, name), []byte(tree[name])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, raw, 0o644); err != nil {
			t.Fatal(err)
		}
		if Sniff(raw) {
			inputs = append(inputs, Input{File: store.Add(path, raw)})
		}
	}
	return Read(store, inputs)
}

// named reads one template that is in memory.
func named(content string) *Set {
	return Read(source.NewStore(), []Input{{File: source.NewFile("/nowhere/t.template", []byte(content)), Named: true}})
}

// resourceR returns the custom resource R.
func resourceR(t *testing.T, set *Set) *model.Resource {
	t.Helper()
	for _, err := range set.Errors {
		t.Errorf("%s:%d: %s", err.Path, err.Line, err.Message)
	}
	i := slices.IndexFunc(set.Resources, func(r *model.Resource) bool { return r.ID == "R" })
	if i < 0 {
		t.Fatal("there is no resource R")
	}
	return set.Resources[i]
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func showValue(v model.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, showValue(item))
	}
	for _, field := range v.Fields {
		parts = append(parts, field.Name+":"+showValue(field.Value))
	}
	if v.Open {
		parts = append(parts, "...")
	}
	inner := strings.Join(parts, " ")
	text := map[model.Kind]string{
		model.Absent: "absent", model.Unknown: "?" + v.Text, model.String: "'" + v.Text + "'", model.Number: v.Text, model.Bool: v.Text,
		model.List: "[" + inner + "]", model.Map: "{" + inner + "}", model.Choice: v.Condition + "(" + inner + ")",
	}[v.Kind]
	kinds := map[model.RefKind]string{
		model.Parameter: "parameter", model.PseudoParameter: "pseudo", model.Attribute: "attribute", model.FunctionIdentity: "identity",
		model.CurrentVersion: "current", model.Import: "import", model.Digest: "digest", model.Timestamp: "time", model.Unread: "unread",
	}
	for _, ref := range v.Refs {
		text += "<" + kinds[ref.Kind] + ">"
	}
	return text
}

// showProviders gives each provider's kind, and its handler or why there is none.
func showProviders(r *model.Resource) string {
	kinds := [...]string{"unseen", "direct", "topic", "framework", "core", "unwrapped", "sdk"}
	var all []string
	for _, p := range r.Providers {
		switch {
		case p.Handler != nil:
			all = append(all, kinds[p.Kind]+" "+p.Handler.ID)
		case p.Unseen != nil:
			all = append(all, kinds[p.Kind]+": "+p.Unseen.Reason)
		default:
			all = append(all, kinds[p.Kind])
		}
	}
	return strings.Join(all, ", ")
}

// showAll gives everything about an inventory that does not depend on how it was written.
func showAll(inventory model.Inventory) string {
	var out strings.Builder
	for _, r := range inventory.Resources {
		fmt.Fprintln(&out, r.ID, showValue(r.Token), showValue(r.Timeout), showValue(r.Properties), showProviders(r), r.TokenIsName)
		for _, read := range r.Reads {
			fmt.Fprintln(&out, "reads", read.Attribute)
		}
		for _, p := range r.Providers {
			if p.Handler != nil && p.Handler.Code.Inline != nil {
				fmt.Fprintf(&out, "%q %s\n", p.Handler.Code.Inline.Content, showValue(p.Handler.Environment))
			}
		}
	}
	for _, err := range inventory.Errors {
		fmt.Fprintln(&out, err.Message)
	}
	return out.String()
}

// spansOf returns every span of a resource.
func spansOf(r *model.Resource) []source.Span {
	spans := []source.Span{r.Span, r.Stack.Span}
	values := []model.Value{r.Type, r.Token, r.Timeout, r.Properties}
	for _, read := range r.Reads {
		spans = append(spans, read.Span)
	}
	for _, p := range r.Providers {
		spans = append(spans, p.Span)
		for _, hop := range p.Chain {
			spans = append(spans, hop.Span)
		}
		if f := p.Handler; f != nil {
			spans = append(spans, f.Span, f.Code.Span)
			values = append(append(values, f.Runtime, f.Handler, f.Timeout, f.Environment), f.Code.Substitutions...)
			for i := 0; f.Code.Inline != nil && i < len(f.Code.Inline.Content); i++ {
				spans = append(spans, f.Code.Inline.Span(i, i+3))
			}
		}
	}
	for _, value := range values {
		for v := range value.All() {
			spans = append(spans, v.Span)
			for _, ref := range v.Refs {
				spans = append(spans, ref.Span)
			}
		}
	}
	return spans
}

func liesInFile(span source.Span) bool {
	return !span.IsValid() || 0 <= span.Start && span.Start <= span.End && span.End <= len(span.File.Content)
}

func apply(content string, edit source.Edit) string {
	return content[:edit.Span.Start] + edit.Text + content[edit.Span.End:]
}
