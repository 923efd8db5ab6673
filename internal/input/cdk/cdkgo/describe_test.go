package cdkgo_test

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A describer writes the model as text, with paths relative to a directory.
type describer struct {
	strings.Builder
	base string
}

var (
	providerKinds = [...]string{"out of view", "direct", "topic", "framework", "core", "core unwrapped", "sdk"}
	refKinds      = [...]string{"", "parameter", "pseudo", "attribute", "identity", "current", "pinned", "import", "digest", "time", "random", "unread"}
)

func describe(base string, resources ...*model.Resource) string {
	d := &describer{base: base}
	for _, r := range resources {
		d.resource(r)
	}
	return d.String()
}

func (d *describer) path(path string) string {
	relative, _ := filepath.Rel(d.base, path)
	return filepath.ToSlash(relative)
}

func (d *describer) place(span source.Span) string {
	return fmt.Sprintf("%s:%d", d.path(span.Path()), span.Position().Line)
}

func (d *describer) line(when bool, format string, args ...any) {
	if when {
		fmt.Fprintf(d, "  "+format+"\n", args...)
	}
}

func (d *describer) resource(r *model.Resource) {
	fmt.Fprintf(d, "%s at %s is %s in %s\n", r.ID, d.place(r.Span), r.Path, r.Stack.Name)
	d.line(true, "%s timeout=%s %s", show(r.Type), show(r.Timeout), show(r.Properties))
	d.line(r.TimeoutOmittedAt.IsValid(), "omitted at %s", d.place(r.TimeoutOmittedAt))
	d.line(r.SetTimeout != nil, "fixable")
	d.line(r.TokenIsName, "token is a name")
	d.line(r.RetainedOnDelete || r.RetainedOnReplace, "retained on delete=%t replace=%t", r.RetainedOnDelete, r.RetainedOnReplace)
	for _, caller := range r.Related {
		d.line(true, "through %s", d.place(caller.Span))
	}
	for _, read := range r.Reads {
		d.line(true, "read %s at %s", read.Attribute, d.place(read.Span))
	}
	for _, s := range r.Suppressions {
		d.line(true, "suppress %s (%s) at %s", s.Rule, s.Reason, d.place(s.Span))
	}
	if r.SDKCalls != nil {
		for i, call := range []*model.SDKCall{r.SDKCalls.Create, r.SDKCalls.Update, r.SDKCalls.Delete} {
			if call != nil {
				d.line(true, "%c %s.%s id=%s response=%q usesID=%t", "CUD"[i], call.Service, call.Action, show(call.ID), call.IDFromResponse, call.UsesID)
			}
		}
	}
	for _, p := range r.Providers {
		d.provider(p)
	}
}

func (d *describer) provider(p *model.Provider) {
	d.line(true, "provider %s", providerKinds[p.Kind])
	d.line(p.Polls, "  polls for %s", show(p.TotalTimeout))
	if p.Unseen != nil {
		d.line(true, "  unseen: %s", p.Unseen.Reason)
	}
	for _, subnet := range p.Subnets {
		d.line(true, "  subnet %s reaches S3=%t", subnet.Name, subnet.ReachesS3)
	}
	for _, f := range []*model.Function{p.Handler, p.IsComplete} {
		if f != nil {
			d.line(true, "  %s %s %s timeout=%s env=%s layers=%t %s", f.ID, show(f.Runtime), show(f.Handler), show(f.Timeout), show(f.Environment), f.HasLayers, d.code(f.Code))
		}
	}
}

func (d *describer) code(code model.Code) string {
	switch {
	case code.Unseen != nil:
		return "unseen: " + code.Unseen.Reason
	case code.Inline != nil:
		last := len(strings.TrimRight(code.Inline.Content, "\n")) - 1
		return fmt.Sprintf("inline to %s %s", d.place(code.Inline.Span(last, last+1)), show(model.Value{Kind: model.List, Items: code.Substitutions}))
	case code.Entry != "":
		return "entry " + d.path(code.Entry)
	}
	return fmt.Sprintf("dir %s built=%t", d.path(code.Dir), code.Built)
}

func show(v model.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, show(item))
	}
	for _, field := range v.Fields {
		parts = append(parts, field.Name+":"+show(field.Value))
	}
	if v.Open {
		parts = append(parts, "...")
	}
	text := map[model.Kind]string{
		model.Absent: "-", model.Unknown: "?" + v.Text, model.String: fmt.Sprintf("%q", v.Text), model.Number: v.Text, model.Bool: v.Text,
		model.List: "[" + strings.Join(parts, " ") + "]", model.Map: "{" + strings.Join(parts, " ") + "}", model.Choice: "(" + strings.Join(parts, "|") + ")",
	}[v.Kind]
	for _, ref := range v.Refs {
		text += "<" + refKinds[ref.Kind] + ">"
	}
	return text
}
