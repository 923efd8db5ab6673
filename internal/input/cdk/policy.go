package cdk

import (
	"strings"

	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

func (rr *roleReading) addAWSManaged(name string, at Snapshot) {
	policy, ok := iam.Managed(name[strings.LastIndexByte(name, '/')+1:], at.span.Or(rr.Span))
	if !ok {
		rr.open("the managed policy " + name + " is not in crlint's tables")
	}
	rr.add(policy, nil)
}

func (rr *roleReading) addManaged(policy Snapshot) {
	c := rr.constructOf(policy)
	if h := policy.handle(); h.is(jsii.ManagedPolicy, "fromAwsManagedPolicyName") {
		rr.addAWSManaged(h.arg(0).Pattern(), h.arg(0))
	} else if name, ok := iam.ManagedName(importedARN(c)); ok {
		rr.addAWSManaged(name, c.props)
	} else {
		rr.addPolicy(c, false)
	}
}

func importedARN(c *construct) string {
	if c == nil || c.importedAs != jsii.ManagedPolicy {
		return ""
	}
	return c.props.Pattern()
}

func (c *construct) isPolicy() bool { return c.class == jsii.Policy || c.class == jsii.ManagedPolicy }

// addPolicy adds a Policy or a ManagedPolicy. One that is separate names the role, and not the other way round.
func (rr *roleReading) addPolicy(c *construct, isSeparate bool) {
	if c == nil || !c.isPolicy() {
		rr.open("it has a policy that is out of view")
		return
	}
	if isSeparate && rr.read[c] {
		return
	}
	rr.read[c] = true
	policy := model.Policy{Name: c.name, Span: c.span, Statements: append(rr.statements(c.props.field("statements")), rr.document(c.props.field("document"))...)}
	add := func(statements []model.Statement) { policy.Statements = append(policy.Statements, statements...) }
	for _, u := range rr.useIndex().receivers[c] {
		switch u.member {
		case "addStatements":
			add(rr.statements(u.args...))
		case "document", "grantPrincipal":
			rr.open("the " + u.member + " of the policy " + c.name + " is used")
		}
	}
	for _, m := range rr.useIndex().mentions[c] {
		if m.attribute == "" && m.member != "attachInlinePolicy" && m.member != "addManagedPolicy" && !m.isField("managedPolicies") {
			rr.readMention(m, add)
		}
	}
	rr.checkParts(c)
	if !isSeparate {
		c = nil
	}
	rr.add(policy, c)
}

func (rr *roleReading) addInlinePolicies(policies Snapshot) {
	o := policies.object()
	if !policies.isUnset() && (o == nil || o.Extra != nil || o.Kind == eval.List) {
		rr.open("its inline policies are not wholly in view")
	} else if o != nil {
		for _, field := range o.Fields {
			rr.add(model.Policy{Name: field.Name, Span: policies.span, Statements: rr.document(policies.entry(field.Name))}, nil)
		}
	}
}
