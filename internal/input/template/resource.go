package template

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
)

const (
	tokenKey   = "ServiceToken"
	timeoutKey = "ServiceTimeout"
)

// guardedModel confines a fault in this package to the one resource.
func (r *Resource) guardedModel() (resource *model.Resource) {
	defer func() {
		if fault := recover(); fault != nil {
			unknown := unread(r.Span)
			resource = &model.Resource{
				ID: r.ID, Span: r.Span, Stack: r.template.Stack, Type: unknown, Token: unknown, Timeout: unknown, Properties: unknown,
				Providers: outOfView(r.Span, fmt.Sprintf("internal error while reading the resource: %v", fault), "report this as a bug in crlint"),
			}
		}
	}()
	return r.model()
}

// model describes a custom resource.
func (r *Resource) model() *model.Resource {
	t, s := r.template, r.scope()
	properties := r.Properties()
	if properties.Kind == model.Absent {
		properties = model.Value{Kind: model.Map, Span: r.Span}
	}
	resource := &model.Resource{
		ID: r.ID, Path: r.constructPath(), Span: r.Span, Stack: t.Stack,
		Type:       s.value(r.node.Get("Type")),
		Token:      properties.Get(tokenKey),
		Timeout:    unlessMarker(properties.Get(timeoutKey)),
		Properties: withoutProtocolKeys(properties),
		Reads:      t.readsOf(r),

		EncryptedSecrets:  t.policyIndex().secrets,
		InvokePermissions: r.invokePermissions(),

		RetainedOnReplace: isRetained(r.Attribute("UpdateReplacePolicy")),
		RetainedOnDelete:  isRetained(r.Attribute("DeletionPolicy")),
		Suppressions:      append(suppressions(r.node), t.suppressions...),
		SetTimeout:        r.timeoutEditor(),
	}
	if resource.Token.Kind == model.Absent && t.hasForeignMacro() {
		resource.Token = unread(r.Span)
	}
	var ends []end
	for _, branch := range s.branches(r.node.Get("Properties")) {
		ends = append(ends, s.follow(branch.Get(tokenKey), trail{})...)
	}
	resource.TokenIsName = slices.ContainsFunc(ends, func(e end) bool { return e.isName })
	if i := slices.IndexFunc(ends, func(e end) bool { return e.other != "" }); i >= 0 {
		resource.TokenIsOther = ends[i].other
	}
	switch resource.Providers = r.providers(ends); {
	case len(resource.Providers) > 0:
	case resource.Token.Kind == model.Absent:
		resource.Providers = outOfView(r.Span, "it has no ServiceToken", "set ServiceToken to the ARN of a function")
	default:
		resource.Providers = outOfView(r.Span, "its token is empty or comes from a macro or an include", "write ServiceToken in the template itself")
	}
	r.recogniseCDK(resource)
	markLatest(resource)
	return resource
}

func withoutProtocolKeys(properties model.Value) model.Value {
	properties.Fields = slices.DeleteFunc(slices.Clone(properties.Fields), func(field model.Field) bool {
		return field.Name == tokenKey || field.Name == timeoutKey
	})
	switch properties.Kind {
	case model.Absent:
		properties.Kind = model.Map
	case model.Choice:
		properties.Items = slices.Clone(properties.Items)
		for i, item := range properties.Items {
			properties.Items[i] = withoutProtocolKeys(item)
		}
	case model.Map, model.Unknown:
	default:
		return unread(properties.Span)
	}
	return properties
}

// markLatest takes a property that is just $LATEST for the handler's: that is all that is left of
// latestVersion.version in a template.
func markLatest(resource *model.Resource) {
	handler := resource.Providers[0].Handler
	for i, field := range resource.Properties.Fields {
		if handler != nil && field.Value.Kind == model.String && field.Value.Text == "$LATEST" {
			ref := model.Ref{Kind: model.FunctionIdentity, Name: handler.ID, Attribute: "$LATEST", Function: handler, Span: field.Value.Span}
			resource.Properties.Fields[i].Value.Refs = append(slices.Clip(field.Value.Refs), ref)
		}
	}
}

// isRetained reports a policy that keeps the resource in every deployment that is in view.
func isRetained(policy model.Value) bool {
	return !slices.ContainsFunc(policy.Alternatives(), func(v model.Value) bool {
		return v.Kind != model.Unknown && !strings.HasPrefix(v.Text, "Retain")
	})
}

// suppressions reads Metadata.crlint.ignore of a resource or a template.
func suppressions(owner *tree.Node) []*model.Suppression {
	var all []*model.Suppression
	for _, item := range owner.Get("Metadata", "crlint", "ignore").Elements() {
		rule := item
		if item.Get("rule") != nil {
			rule = item.Get("rule")
		}
		all = append(all, &model.Suppression{Rule: rule.Scalar(), Reason: strings.TrimSpace(item.Get("reason").Scalar()), Span: rule.Span})
	}
	return all
}
