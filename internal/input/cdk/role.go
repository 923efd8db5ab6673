package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// A roleReading is a role as the app has left it. Resources that share a role share one.
type roleReading struct {
	*builder
	model.Role
	// makers holds, for each of Policies, the construct that attaches it; nil where the function waits for it.
	makers []*construct
	read   map[*construct]bool // the policies
}

// addAccess says what the role of each of a resource's handlers allows, and when.
func (b *builder) addAccess(r *model.Resource, c *construct) {
	for _, provider := range r.Providers {
		provider.Role, provider.IsCompleteRole = b.roleOf(b.declarers[provider.Handler], c), b.roleOf(b.declarers[provider.IsComplete], c)
		if provider.Kind == model.SDKCaller {
			provider.Role = b.roleOf(c, c)
		}
	}
	r.EncryptedSecrets, r.InvokePermissions = b.encryptedSecrets(), b.invokePermissions(c)
}

// roleOf describes the role of a function, as it concerns a resource.
func (b *builder) roleOf(function, resource *construct) *model.Role {
	if function == nil {
		return nil
	}
	sharers := b.sharers(function)
	if b.roles[sharers[0]] == nil {
		b.roles[sharers[0]] = b.readRole(sharers)
	}
	reading := b.roles[sharers[0]]
	role := reading.Role
	role.Policies = slices.Clone(role.Policies)
	for i, maker := range reading.makers {
		if maker != nil {
			role.Policies[i].Order = b.orderOf(maker, resource)
		}
	}
	return &role
}

// sharers returns the constructs that stand for one function. The first of them decides its settings.
func (b *builder) sharers(function *construct) []*construct {
	if function.class != jsii.AwsCustomResource && function.class != jsii.SingletonFunction {
		return []*construct{function}
	}
	return slices.DeleteFunc(slices.Clone(b.constructs), func(other *construct) bool {
		return other.class != function.class || b.stackOf(other) != b.stackOf(function) || b.singleton(other) != b.singleton(function) && other.class == jsii.SingletonFunction
	})
}

func (b *builder) readRole(sharers []*construct) *roleReading {
	first := sharers[0]
	rr := &roleReading{builder: b, Role: model.Role{Name: first.name + "/" + serviceRoleID, Span: first.span}, read: map[*construct]bool{}}
	if first.isCoreProvider() {
		rr.readProviderRole(first)
		return rr
	}
	var roles []*construct
	for _, sharer := range sharers {
		role := b.executionRole(sharer)
		if role == nil || role.class != jsii.Role || !sharer.hasExecutionRole() {
			rr.open("it is not declared in this source")
			return rr
		}
		if !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	rr.Name, rr.Span = roles[0].name, roles[0].span
	for _, role := range roles {
		rr.readDeclaredRole(role)
	}
	for _, function := range b.constructs {
		if function.hasExecutionRole() && slices.Contains(roles, b.executionRole(function)) {
			rr.readFunction(function)
		}
	}
	rr.readPublicPolicies(first)
	if principal := roles[0].props.field("assumedBy"); rr.Open == "" && refusesLambda(principal) {
		rr.RefusesLambda = principal.span
	}
	return rr
}

func (rr *roleReading) open(why string) {
	if rr.Open == "" {
		rr.Open = why
	}
}

func (rr *roleReading) add(policy model.Policy, maker *construct) {
	rr.Policies, rr.makers = append(rr.Policies, policy), append(rr.makers, maker)
}

// addDefault adds to the role's default policy, on which its functions depend.
func (rr *roleReading) addDefault(statements []model.Statement) {
	rr.add(model.Policy{Name: "DefaultPolicy", Span: rr.Span, Statements: statements}, nil)
}

func refusesLambda(principal Snapshot) bool {
	switch h := principal.handle(); {
	case h.is(jsii.IAM+".ServicePrincipal", ""):
		service, isKnown := h.arg(0).Text()
		return isKnown && !strings.HasPrefix(service, "lambda")
	case h.is(jsii.IAM+".CompositePrincipal", ""):
		isChanged := slices.ContainsFunc(principal.s.uses, func(u *use) bool { return u.receiver == h })
		return !isChanged && len(h.args) > 0 && !slices.ContainsFunc(h.args, func(inner Snapshot) bool { return !refusesLambda(inner) })
	default:
		return h.is(jsii.IAM+".AccountRootPrincipal", "") || h.is(jsii.IAM+".AccountPrincipal", "")
	}
}

// readProviderRole reads the role of a CustomResourceProvider, whose statements are plain JSON.
func (rr *roleReading) readProviderRole(provider *construct) {
	rr.addAWSManaged(iam.BasicExecution, provider.props)
	written := provider.props.field("policyStatements").each()
	for _, u := range rr.useIndex().receivers[provider] {
		if u.member == "addToRolePolicy" {
			written = append(written, eachOf(u.args...)...)
		}
	}
	for _, statement := range written {
		rr.addDefault(rr.jsonStatement(statement))
	}
	if slices.ContainsFunc(rr.useIndex().mentions[provider], func(m mention) bool { return m.attribute == "RoleArn" || m.attribute == "" && !isHarmless(m) }) {
		rr.open("it is passed to code that may grant it more")
	}
	rr.checkInView(provider)
	rr.readPublicPolicies(provider)
}

// checkInView opens the role if code out of view may have changed a construct, or may yet.
func (rr *roleReading) checkInView(c *construct) {
	isExposed := slices.ContainsFunc(rr.tokensIn(rr.exposed), func(made tokenSource) bool { return made.construct == c && made.attribute == "" })
	switch {
	case slices.ContainsFunc(c.overrides, changesAccess):
		rr.open("an override may change it")
	case isExposed && c.enclosing(jsii.App) == nil && c.class != jsii.AwsCustomResource:
		rr.open("the app that uses this construct may grant it more")
	}
}

func changesAccess(o override) bool {
	sensitive := []string{eval.Gap, "Role", "Roles", "Policies", "ManagedPolicyArns", "AssumeRolePolicyDocument", "PolicyDocument"}
	return o.path[0] == "Properties" && (len(o.path) == 1 || slices.Contains(sensitive, o.path[1]))
}

func (rr *roleReading) readDeclaredRole(role *construct) {
	if role.parent.hasExecutionRole() && role.id == serviceRoleID {
		rr.addAWSManaged(iam.BasicExecution, role.parent.props)
	}
	for _, policy := range role.props.field("managedPolicies").each() {
		rr.addManaged(policy)
	}
	rr.addInlinePolicies(role.props.field("inlinePolicies"))
	for _, u := range rr.useIndex().receivers[role] {
		switch u.member {
		case "addToPolicy", "addToPrincipalPolicy":
			rr.addDefault(rr.statements(u.args...))
		case "addManagedPolicy":
			rr.addManaged(u.arg(0))
		case "attachInlinePolicy":
			rr.addPolicy(rr.constructOf(u.arg(0)), true)
		case "assumeRolePolicy", "withoutPolicyUpdates", "policyFragment":
			rr.open("its " + u.member + " is used")
		}
	}
	for _, m := range rr.useIndex().mentions[role] {
		switch {
		case m.made != nil && m.made.hasExecutionRole() && m.isField("role"), m.attribute == "RoleArn" && isPlainData(m):
		case m.made != nil && m.made.isPolicy() && m.isField("roles"):
			rr.addPolicy(m.made, true)
		case m.member == "attachToRole":
			rr.addPolicy(m.receiver.construct, true)
		default:
			rr.readMention(m, rr.addDefault)
		}
	}
	rr.checkParts(role)
	rr.checkName(role)
}

// checkParts opens the role if the app reaches below a construct for a policy that the CDK has made.
func (rr *roleReading) checkParts(c *construct) {
	rr.checkInView(c)
	for _, part := range c.all() {
		isUnmodelled := part != c && part.class == "" && part.importedAs == ""
		if isUnmodelled && (part.isOpaque || slices.ContainsFunc(part.overrides, changesAccess) || slices.ContainsFunc(rr.useIndex().receivers[part], addsStatements)) {
			rr.open("one of its parts is changed")
		}
	}
}

func addsStatements(u *use) bool { return u.member == "addStatements" || u.member == "document" }

func (u *use) arg(position int) Snapshot { return (&handle{args: u.args}).arg(position) }

// grantingProps are the settings of a function for which the CDK adds to its role what is not modelled.
var grantingProps = []string{
	"events", "deadLetterQueue", "deadLetterQueueEnabled", "deadLetterTopic", "onSuccess", "onFailure", "filesystem", "profiling", "profilingGroup",
	"insightsVersion", "paramsAndSecrets", "adotInstrumentation", "durableConfig",
}

// readFunction reads what is granted through a function or an AwsCustomResource.
func (rr *roleReading) readFunction(function *construct) {
	props := function.props
	for _, name := range grantingProps {
		if !props.field(name).isUnset() {
			rr.open("the CDK adds to it for the " + name + " of " + function.name)
		}
	}
	if !props.field("vpc").isUnset() {
		rr.addAWSManaged(iam.VPCExecution, props)
	}
	if !props.field("tracing").isUnset() {
		rr.addAWSManaged(iam.Tracing, props)
	}
	rr.addDefault(rr.statements(props.field("initialPolicy")))
	if function.class == jsii.AwsCustomResource {
		rr.add(model.Policy{Name: function.name + "/CustomResourcePolicy", Span: function.span, Statements: rr.sdkPolicy(props)}, function)
	}
	for _, c := range rr.constructs {
		if c != function && c.function != function { // versions and aliases have the function's role
			continue
		}
		for _, u := range rr.useIndex().receivers[c] {
			switch u.member {
			case "addToRolePolicy":
				rr.addDefault(rr.statements(u.args...))
			case "addEventSource", "configureAsyncInvoke":
				rr.open("the CDK adds to it in " + u.member)
			}
		}
		for _, m := range rr.useIndex().mentions[c] {
			if m.attribute == "" {
				rr.readMention(m, rr.addDefault)
			}
		}
	}
	rr.checkParts(function)
}
