package lifecycle_test

import (
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

func text(s string) model.Value { return model.Value{Kind: model.String, Text: s} }

// inline returns a subject whose handler is inline code.
func inline(runtime, code string, kind model.ProviderKind) *lifecycle.Subject {
	file := source.NewFile("/template.yaml", []byte(code))
	function := &model.Function{Runtime: text(runtime), Handler: text("index.handler"), Code: model.Code{Inline: file.Text()}}
	properties := model.Value{Kind: model.Map, Fields: []model.Field{
		{Name: "Name", Value: model.Value{Kind: model.Unknown}},
		{Name: "Live", Value: model.Value{Kind: model.Choice, Items: []model.Value{text("true"), {}}}},
	}}
	return &lifecycle.Subject{
		Resource: &model.Resource{ID: "Thing", Span: file.Line(1), Properties: properties},
		Provider: &model.Provider{Kind: kind, Handler: function},
	}
}

// FuzzEvaluate checks that no handler makes the evaluator fail or give a place outside the code.
func FuzzEvaluate(f *testing.F) {
	for _, c := range fixture.Load(f, "../../../testdata/rules") {
		if c.Extension() == ".py" || c.Extension() == ".js" {
			f.Add(c.Code, c.Extension() == ".py", c.Has("framework"))
		}
	}
	f.Fuzz(func(t *testing.T, code string, isPython, isFramework bool) {
		runtime, kind := "nodejs22.x", model.Direct
		if isPython {
			runtime = "python3.13"
		}
		if isFramework {
			kind = model.Framework
		}
		subject := inline(runtime, code, kind)
		if failure := lifecycle.NewEvaluator(source.NewStore()).Evaluate(t.Context(), subject); failure != nil {
			t.Fatal(failure.Message)
		}
		if subject.Life == nil {
			if subject.Unseen == nil {
				t.Fatal("neither evaluated nor listed as unanalysed")
			}
			return
		}
		hazard.ChurnOf(subject)
		for _, request := range subject.Life.Requests() {
			for _, hang := range request.Hangs {
				if span := hang.Span; span.IsValid() && (span.Start > span.End || span.End > len(span.File.Content)) {
					t.Fatalf("span %d to %d is outside the code", span.Start, span.End)
				}
			}
		}
	})
}
