package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

func TestIsolateBlamesOnlyWhatPanics(t *testing.T) {
	var done, blamed []int
	isolate([]int{1, 2, 3, 4, 5},
		func(items []int) {
			if slices.Contains(items, 2) || slices.Contains(items, 5) {
				panic("boom")
			}
			done = append(done, items...)
		},
		func(item int, fault string) {
			if strings.Contains(fault, "boom") {
				blamed = append(blamed, item)
			}
		})
	if !slices.Equal(done, []int{1, 3, 4}) || !slices.Equal(blamed, []int{2, 5}) {
		t.Errorf("done %v, blamed %v", done, blamed)
	}
}

func TestMerge(t *testing.T) {
	file := source.NewFile("/app.js", []byte("new Stack()"))
	a, b := &model.Resource{ID: "A"}, &model.Resource{ID: "B"}
	at := func(start int) source.Span { return source.Span{File: file, Start: start, End: start} }
	merged := merge([]diag.Finding{
		{Rule: "r", Message: "m", Span: at(4), Severity: diag.Warning, Resources: []*model.Resource{b}, FixWithheld: "churns"},
		{Rule: "r", Message: "other", Span: at(4)},
		{Rule: "r", Message: "m", Span: at(4), Severity: diag.Error, Resources: []*model.Resource{b, a}, Fix: &diag.Fix{}},
		{Rule: "r", Message: "m", Span: at(0)},
	})
	if len(merged) != 3 || merged[0].Span != at(0) {
		t.Fatalf("got %+v", merged)
	}
	if f := merged[1]; f.Severity != diag.Error || !slices.Equal(f.Resources, []*model.Resource{a, b}) || f.Fix != nil {
		t.Errorf("got %+v", f)
	}
}

func TestJoin(t *testing.T) {
	goFile, template := source.NewFile("/main.go", nil), source.NewFile("/template.json", nil)
	// A resource is written "id path", with a "?" after it if its handler is out of view.
	parse := func(file *source.File, specs []string) (all []*model.Resource) {
		for _, spec := range specs {
			words := strings.Fields(spec)
			resource := &model.Resource{ID: words[0], Path: words[1], Span: source.Span{File: file}, Token: model.Value{Text: file.Path}}
			if len(words) == 2 {
				resource.Providers = []*model.Provider{{Handler: &model.Function{}}}
			}
			all = append(all, resource)
		}
		return all
	}
	for name, tt := range map[string]struct {
		declared, synthesized []string
		named, outdated       bool
		want                  string // each resource as id, place, and whose view it is
	}{
		"source wins":             {[]string{"A S/A", "B S/B"}, []string{"A1 S/A", "C1 S/C"}, true, false, "A1 go go, B go go, C1 json json"},
		"only the assembly named": {[]string{"A S/A", "B S/B"}, []string{"A1 S/A"}, false, false, "A1 go go"},
		"unknown stack name":      {[]string{"A ${env}/A", "B app-${env}/B"}, []string{"A1 Prod/S/A", "B1 app-dev/B"}, true, false, "A1 go go, B1 go go"},
		"a loop":                  {[]string{"A S/A${i}"}, []string{"A1 S/A1", "A2 S/A2"}, true, false, "A1 go json, A2 go json"},
		"the closer fit":          {[]string{"X S/${id}", "A S/A${i}"}, []string{"A1 S/A1"}, false, false, "A1 go go"},
		"a tie":                   {[]string{"X S/${a}", "Y S/${b}"}, []string{"A1 S/A"}, false, false, "A1 json json"},
		"the assembly sees more":  {[]string{"A S/A ?"}, []string{"A1 S/A"}, true, false, "A1 go json"},
		"but it is outdated":      {[]string{"A S/A ?"}, []string{"A1 S/A"}, true, true, "A1 go go"},
	} {
		app := &sourceApp{parse(goFile, tt.declared)}
		var project []*model.Resource
		if tt.named {
			project = slices.Clone(app.resources)
		}
		var got []string
		extension := func(path string) string { return path[strings.LastIndex(path, ".")+1:] }
		for _, r := range app.join(project, parse(template, tt.synthesized), tt.outdated) {
			got = append(got, r.ID+" "+extension(r.Span.Path())+" "+extension(r.Token.Text))
		}
		if strings.Join(got, ", ") != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}
