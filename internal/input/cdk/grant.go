package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/model"
)

// readMention reads a use that is given something that can be granted to.
func (rr *roleReading) readMention(m mention, add func([]model.Statement)) {
	if statements, ok := rr.grant(m); ok {
		add(statements)
	} else if !isHarmless(m) {
		rr.open("it is passed to " + m.describe() + ", which may grant it more")
	}
}

func (m mention) describe() string {
	if _, class := jsii.Split(m.class); m.member != "" || class != "" {
		return strings.Trim(class+"."+m.member, ".")
	}
	return "code that is out of view"
}

// harmlessClasses make no use of a function's role, or of a role that is among their props.
var harmlessClasses = []string{
	jsii.App, jsii.Stage, jsii.Stack, jsii.NestedStack, jsii.Construct, jsii.Version, jsii.Alias, jsii.Core + ".CfnOutput",
	jsii.Core + ".aws_sns_subscriptions.LambdaSubscription", jsii.Constructs + ".DependencyGroup",
}

func isHarmless(m mention) bool {
	isHandler := m.class == jsii.Provider && m.isField("onEventHandler", "isCompleteHandler")
	return isHandler || slices.Contains(harmlessClasses, m.class) && m.receiver.construct == nil ||
		slices.Contains(dependencyMethods, m.member) || m.member == "of" || m.member == "getLogicalId" || strings.HasPrefix(m.member, "unique")
}

// isPlainData reports whether a role's ARN is put where it grants the role nothing.
func isPlainData(m mention) bool {
	return m.isField("resources", "environment") || m.member == "addEnvironment" || m.member == "addResources" ||
		m.made != nil && (m.made.class == jsii.CustomResource || m.made.class == jsii.AwsCustomResource)
}

// grant returns what a use such as bucket.grantRead(grantee) allows. It reports false for any other.
func (rr *roleReading) grant(m mention) ([]model.Statement, bool) {
	target, member := m.receiver.construct, m.member
	if about := m.receiver.about; about != nil && strings.HasSuffix(m.receiver.class, "Grants") {
		target, member = about, "grants."+member
	}
	// The grants of version 1 were wider.
	if target == nil || m.position != 0 || m.attribute != "" || strings.HasPrefix(rr.CDKVersion, "1.") {
		return nil, false
	}
	class := target.declaredClass()
	if target.lambda() != nil {
		class = jsii.Function
	}
	policy, ok := iam.CDKGrant(class, member, m.span)
	if member == "grant" && len(m.args) > 1 && jsii.IsCDK(class) {
		policy.Statements, ok = []model.Statement{{Actions: actionTexts(eachOf(m.args[1:]...)), Resources: slices.Clone(anyResource), Span: m.span}}, true
	}
	for _, statement := range policy.Statements {
		for i, resource := range statement.Resources {
			statement.Resources[i] = iam.Expand(resource.Text, func(reference string) (model.ARN, bool) { return declaredARN(reference, target.name) })
		}
	}
	if ok && mayHaveKey(target) {
		policy.Statements = append(policy.Statements, model.Statement{Actions: []string{"kms:*"}, Resources: anyResource, Span: m.span})
	}
	return policy.Statements, ok
}

// mayHaveKey reports whether a grant on a construct may also be one on a key that encrypts it.
func mayHaveKey(c *construct) bool {
	return slices.ContainsFunc([]string{"encryption", "encryptionKey", "encryptionMasterKey", "masterKey", "keyArn", "sourceKMSKey"}, func(name string) bool {
		return c.props.object() != nil && !c.props.field(name).isUnset()
	}) || c.importedAs == "" && !c.props.isUnset() && c.props.object() == nil
}
