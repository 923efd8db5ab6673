package lint

import (
	"cmp"
	"slices"

	"github.com/crlint/crlint/internal/model"
)

// adopt gives a resource of the source what only synthesis tells.
func adopt(declared, synthesized *model.Resource, outdated bool) {
	declared.ID = synthesized.ID
	declared.Related = slices.Concat(declared.Related, synthesized.Related)
	if outdated {
		return // the rest may have been edited since
	}
	declared.Type = settle(declared.Type, synthesized.Type)
	declared.Timeout = settle(declared.Timeout, synthesized.Timeout)
	declared.TokenIsName = declared.TokenIsName || synthesized.TokenIsName
	declared.TokenIsOther = cmp.Or(declared.TokenIsOther, synthesized.TokenIsOther)
	// The assembly has the calls of an AwsCustomResource as JSON text, which is another shape.
	if declared.SDKCalls == nil {
		declared.Properties = settle(declared.Properties, synthesized.Properties)
	}
	if len(declared.Providers) == 1 && len(synthesized.Providers) == 1 {
		adoptProvider(declared.Providers[0], synthesized.Providers[0])
	}
	for _, read := range synthesized.Reads {
		if !slices.ContainsFunc(declared.Reads, func(r model.Read) bool { return r.Attribute == read.Attribute }) {
			declared.Reads = append(slices.Clip(declared.Reads), read)
		}
	}
	for _, suppression := range synthesized.Suppressions {
		if !slices.ContainsFunc(declared.Suppressions, func(s *model.Suppression) bool { return s.Rule == suppression.Rule }) {
			declared.Suppressions = append(slices.Clip(declared.Suppressions), suppression)
		}
	}
}

func adoptProvider(declared, synthesized *model.Provider) {
	if declared.Kind != synthesized.Kind {
		return
	}
	declared.TotalTimeout = settle(declared.TotalTimeout, synthesized.TotalTimeout)
	if len(declared.Subnets) == 0 {
		declared.Subnets = synthesized.Subnets
	}
	adoptFunction(declared.Handler, synthesized.Handler)
	adoptFunction(declared.IsComplete, synthesized.IsComplete)
}

func adoptFunction(declared, synthesized *model.Function) {
	if declared == nil || synthesized == nil {
		return
	}
	declared.Runtime = settle(declared.Runtime, synthesized.Runtime)
	declared.Handler = settle(declared.Handler, synthesized.Handler)
	declared.Timeout = settle(declared.Timeout, synthesized.Timeout)
	declared.Environment = settle(declared.Environment, synthesized.Environment)
}

// settle fills the unknown parts of a value of the source with what they were synthesized to.
// What is filled in keeps its place in the source.
func settle(declared, synthesized model.Value) model.Value {
	switch {
	case declared.Kind == model.Unknown && synthesized.Kind != model.Unknown && !changesByItself(declared):
		synthesized.Span = declared.Span.Or(synthesized.Span)
		// What came from the context or from unread code can still be a trigger, though it is a literal now.
		synthesized.Refs = slices.Concat(synthesized.Refs, declared.Refs)
		return synthesized
	case declared.Kind == model.Map && synthesized.Kind == model.Map:
		return settleMap(declared, synthesized)
	case declared.Kind == model.List && synthesized.Kind == model.List && !declared.Open && len(declared.Items) == len(synthesized.Items):
		declared.Items = slices.Clone(declared.Items)
		for i, item := range declared.Items {
			declared.Items[i] = settle(item, synthesized.Items[i])
		}
	}
	return declared
}

func settleMap(declared, synthesized model.Value) model.Value {
	known := declared.Fields
	declared.Fields = nil
	for _, field := range known {
		if field.Value = settle(field.Value, synthesized.Get(field.Name)); field.Value.Kind != model.Absent {
			declared.Fields = append(declared.Fields, field)
		}
	}
	if !declared.Open {
		return declared
	}
	for _, field := range synthesized.Fields {
		if !slices.ContainsFunc(known, func(f model.Field) bool { return f.Name == field.Name }) {
			declared.Fields = append(declared.Fields, field)
		}
	}
	declared.Open = synthesized.Open
	return declared
}

// changesByItself reports whether the next synthesis may give another value, so that the last one says too little.
func changesByItself(value model.Value) bool {
	return slices.ContainsFunc(value.Refs, func(ref model.Ref) bool {
		return ref.Kind == model.Timestamp || ref.Kind == model.Random || ref.Kind == model.Digest
	})
}
