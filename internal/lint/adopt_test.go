package lint

import (
	"reflect"
	"testing"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

func TestAdoptTakesOnlyWhatTheSourceLeavesOpen(t *testing.T) {
	resource := func(value model.Value) *model.Resource {
		return &model.Resource{Timeout: value, Providers: []*model.Provider{{Handler: &model.Function{Timeout: value}}}}
	}
	for _, tt := range []struct {
		declared model.Kind
		outdated bool
		want     model.Kind
	}{{model.Unknown, false, model.Number}, {model.Unknown, true, model.Unknown}, {model.Absent, false, model.Absent}} {
		declared := resource(model.Value{Kind: tt.declared})
		adopt(declared, resource(model.Value{Kind: model.Number, Text: "9999"}), tt.outdated)
		if own, function := declared.Timeout.Kind, declared.Providers[0].Handler.Timeout.Kind; own != tt.want || function != tt.want {
			t.Errorf("%+v: got %v and %v", tt, own, function)
		}
	}
}

func TestSettle(t *testing.T) {
	inGo, inTemplate := source.Span{File: source.NewFile("/main.go", nil)}, source.Span{File: source.NewFile("/template.json", nil)}
	text := func(text string, at source.Span, refs ...model.Ref) model.Value {
		return model.Value{Kind: model.String, Text: text, Span: at, Refs: refs}
	}
	unknown := func(refs ...model.Ref) model.Value { return model.Value{Kind: model.Unknown, Span: inGo, Refs: refs} }
	holding := func(value model.Value) model.Value {
		return model.Value{Kind: model.Map, Fields: []model.Field{{Name: "Key", Value: value}}}
	}
	listing := func(value model.Value) model.Value { return model.Value{Kind: model.List, Items: []model.Value{value}} }
	literal, empty := text("b", inTemplate), model.Value{Kind: model.Map}
	context, clock := model.Ref{Kind: model.Parameter}, model.Ref{Kind: model.Timestamp}
	for name, tt := range map[string]struct{ declared, synthesized, want model.Value }{
		"known in source":     {text("a", inGo), literal, text("a", inGo)},
		"from the context":    {unknown(context), literal, text("b", inGo, context)},
		"from the clock":      {unknown(clock), literal, unknown(clock)},
		"nested":              {holding(listing(unknown())), holding(listing(literal)), holding(listing(text("b", inGo)))},
		"it came to be nil":   {holding(unknown()), empty, empty},
		"a map that is open":  {model.Value{Kind: model.Map, Open: true}, holding(literal), holding(literal)},
		"a map that is whole": {empty, holding(literal), empty},
	} {
		if got := settle(tt.declared, tt.synthesized); !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
