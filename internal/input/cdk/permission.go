package cdk

import (
	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/model"
)

// tokenTexts returns what model.Value.Pattern gives for some attributes of a construct.
func tokenTexts(c *construct, attributes ...string) []string {
	var texts []string
	for _, attribute := range attributes {
		texts = append(texts, model.Value{Kind: model.Unknown, Refs: []model.Ref{{Kind: model.Attribute, Name: c.name, Attribute: attribute}}}.Pattern())
	}
	return texts
}

// encryptedSecrets returns the secrets that a key of the app encrypts, where the key has the default policy.
func (b *builder) encryptedSecrets() []model.EncryptedSecret {
	var secrets []model.EncryptedSecret
	for _, c := range b.constructs {
		if c.class != jsii.Core+".aws_secretsmanager.Secret" {
			continue
		}
		given := c.props.field("encryptionKey")
		if key := b.constructOf(given.with(given.one())); key != nil && key.class == jsii.Core+".aws_kms.Key" && key.props.field("policy").isUnset() {
			secrets = append(secrets, model.EncryptedSecret{Names: tokenTexts(c, "SecretArn", "SecretName", "SecretFullArn"), Key: key.name, Span: c.span})
		}
	}
	return secrets
}

// invokePermissions returns those that addPermission gives to services, in the stack of a resource.
func (b *builder) invokePermissions(resource *construct) []model.InvokePermission {
	var all []model.InvokePermission
	for _, function := range b.constructs {
		if function.lambda() != function || b.stackOf(function) != b.stackOf(resource) {
			continue
		}
		for _, u := range b.useIndex().receivers[function] {
			if u.member != "addPermission" {
				continue
			}
			permission := model.InvokePermission{
				Name: function.name + "/" + u.arg(0).Pattern(), Span: u.span, Function: tokenTexts(function, "FunctionArn"),
				Principal: u.arg(1).field("principal").handle().arg(0).Pattern(),
			}
			if awaited := b.dependenciesOf(resource); !awaited.open && !awaited.whole[function] && u.arg(1).field("scope").isUnset() {
				permission.Order = model.Unordered
			}
			if iam.ChecksInvokePermission(permission.Principal) {
				all = append(all, permission)
			}
		}
	}
	return all
}
