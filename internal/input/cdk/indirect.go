package cdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// This file reads what a role gets from code that is not given the role itself.

// checkName opens a role that has a fixed name, if the app also refers to a role by what could be that name.
func (rr *roleReading) checkName(role *construct) {
	given := role.props.field("roleName")
	if given.isUnset() {
		return
	}
	name, isKnown := given.Text()
	mayBeIt := func(reference Snapshot) bool {
		text := reference.Pattern()
		return !isKnown || strings.HasSuffix(text, name) || strings.HasSuffix(text, eval.Gap)
	}
	for _, u := range rr.uses {
		if slices.ContainsFunc(namedRoles(u), mayBeIt) {
			rr.open("it may be granted more by its name")
		}
	}
}

// namedRoles returns the names or ARNs by which a use refers to roles.
func namedRoles(u *use) []Snapshot {
	switch {
	case u.made == nil && u.class == jsii.IAM+".ArnPrincipal", u.member == "addArnPrincipal":
		return u.args
	case u.made == nil:
		return nil
	case u.made.importedAs == jsii.Role:
		return []Snapshot{u.made.props}
	case slices.Contains([]string{jsii.IAM + ".CfnPolicy", jsii.IAM + ".CfnManagedPolicy", jsii.IAM + ".CfnRolePolicy"}, u.made.class):
		return eachOf(u.made.props.field("roles"), u.made.props.field("roleName"))
	}
	return nil
}

// readPublicPolicies adds what the policies of buckets, queues and other resources in a function's stack allow everyone.
func (rr *roleReading) readPublicPolicies(function *construct) {
	allow := func(u *use, actions []string) {
		statement := model.Statement{Actions: actions, Resources: anyResource, Span: u.span}
		rr.add(model.Policy{Name: "a policy for everyone", Span: u.span, Statements: []model.Statement{statement}}, nil)
	}
	for _, u := range rr.uses {
		switch owner := cmp.Or(u.made, u.receiver.construct); {
		case owner == nil || rr.stackOf(owner) != rr.stackOf(function):
		case u.member == "grantPublicAccess" && len(u.args) > 1:
			allow(u, actionTexts(eachOf(u.args[1:]...)))
		case u.member == "grantPublicAccess", u.made != nil && u.made.props.field("publicReadAccess").is(true):
			allow(u, []string{"s3:GetObject"})
		case u.member == "addToResourcePolicy":
			if h := u.arg(0).handle(); h.is(statementClass, "") && rr.isForEveryone(h) {
				if statement := rr.statement(h, u.arg(0)); !statement.Deny && !statement.NotAction {
					allow(u, statement.Actions)
				}
			}
		}
	}
}

func (rr *roleReading) isForEveryone(statement *handle) bool {
	principals := statement.arg(0).field("principals").each()
	for _, u := range rr.useIndex().methods[statement] {
		switch u.member {
		case "addAnyPrincipal":
			return true
		case "addPrincipals":
			principals = append(principals, eachOf(u.args...)...)
		}
	}
	return slices.ContainsFunc(principals, func(principal Snapshot) bool {
		h := principal.handle()
		return slices.Contains([]string{"AnyPrincipal", "StarPrincipal", "OrganizationPrincipal"}, strings.TrimPrefix(h.class, jsii.IAM+"."))
	})
}
