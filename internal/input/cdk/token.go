package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// modulesOfProviders hold the classes whose own ARN can be a ServiceToken.
var modulesOfProviders = []string{jsii.Lambda, jsii.Core + ".aws_sns", jsii.Core + ".aws_sam"}

// otherThanProvider says what some branch of a token is the ARN of, if that is plainly neither a function nor a topic.
func (b *builder) otherThanProvider(token Snapshot) string {
	for _, branch := range token.set() {
		to := b.reference(branch, 0)
		if to.kind != model.Attribute || to.construct == nil || branch.Pattern() != eval.Gap || len(b.refs(branch)) != 1 {
			continue
		}
		module, class := jsii.Split(to.construct.class)
		kind, isARN := strings.CutSuffix(to.attribute, "Arn")
		switch {
		case !isARN || slices.Contains(modulesOfProviders, module) || to.construct.lambda() != nil || to.construct.owner.isCustomResource():
		case kind == "Role" && to.construct.id == "Role":
			return "the role of " + to.construct.name
		case kind != "" && strings.HasPrefix(class, kind), kind == "Attr" && jsii.IsL1(to.construct.class):
			return to.construct.name + ", a " + class
		}
	}
	return ""
}

const (
	cfnTopic        = jsii.Core + ".aws_sns.CfnTopic"
	cfnSubscription = jsii.Core + ".aws_sns.CfnSubscription"
)

func (c *construct) isTopic() bool { return c.class == jsii.Topic || c.class == cfnTopic }

// subscribersOf returns the functions that a topic delivers to, with nil for one that is out of view.
func (b *builder) subscribersOf(topic *construct) []*construct {
	subscriptions, _ := topic.props.field("subscription").items()
	for _, c := range b.constructs {
		if c.class == cfnSubscription && b.referent(c.props.field("topicArn")) == topic {
			subscriptions = append(subscriptions, c.props)
		}
	}
	functions := slices.Clone(topic.subscribers)
	for _, subscription := range subscriptions {
		if subscription.field("protocol").Pattern() == "lambda" {
			functions = append(functions, b.referent(subscription.field("endpoint")).lambda())
		}
	}
	return functions
}
