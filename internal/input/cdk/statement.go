package cdk

import (
	"maps"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

const (
	statementClass = jsii.IAM + ".PolicyStatement"
	documentClass  = jsii.IAM + ".PolicyDocument"
	sdkPolicyClass = jsii.CustomResources + ".AwsCustomResourcePolicy"
)

var anyResource = []model.ARN{{Text: "*"}}

// statements reads PolicyStatements, and lists of them.
func (rr *roleReading) statements(lists ...Snapshot) []model.Statement {
	var all []model.Statement
	for _, d := range eachOf(lists...) {
		switch h := d.handle(); {
		case h.is(statementClass, ""):
			all = append(all, rr.statement(h, d))
		case h.is(statementClass, "fromJson") && len(rr.useIndex().methods[h]) == 0:
			all = append(all, rr.jsonStatement(h.arg(0))...)
		default:
			rr.open("one of its statements is out of view")
		}
	}
	return all
}

// statement reads a PolicyStatement, with all that is added to it on any path.
func (rr *roleReading) statement(h *handle, at Snapshot) model.Statement {
	props := h.arg(0)
	lists := map[string][]Snapshot{}
	for _, name := range []string{"actions", "notActions", "resources", "notResources"} {
		lists[name] = props.field(name).each()
	}
	statement := model.Statement{Deny: props.field("effect").Pattern() == "DENY", HasCondition: !props.field("conditions").isUnset(), Span: props.span.Or(at.span)}
	for _, u := range rr.useIndex().methods[h] {
		switch name := strings.TrimPrefix(u.member, "add"); {
		case name == "AllResources":
			statement.Resources = slices.Clone(anyResource)
		case name == "Actions", name == "NotActions", name == "Resources", name == "NotResources":
			name = strings.ToLower(name[:1]) + name[1:]
			lists[name] = append(lists[name], eachOf(u.args...)...)
		case name == "setEffect":
			statement.Deny = u.arg(0).Pattern() == "DENY"
		case strings.Contains(name, "Condition"):
			statement.HasCondition = true
		}
	}
	// If the props are out of view, so are both lists, and the plain one allows more.
	actions, resources := lists["actions"], lists["resources"]
	if statement.NotAction = len(actions) == 0 && len(lists["notActions"]) > 0; statement.NotAction {
		actions = lists["notActions"]
	}
	statement.NotResource = len(resources) == 0 && len(lists["notResources"]) > 0
	statement.Actions, statement.Resources = actionTexts(actions), append(statement.Resources, rr.arns(resources)...)
	return statement
}

func actionTexts(actions []Snapshot) []string {
	var texts []string
	for _, action := range actions {
		texts = append(texts, strings.ReplaceAll(action.Pattern(), eval.Gap, model.UnnamedGap))
	}
	return texts
}

func (rr *roleReading) jsonReader() iam.Reader {
	return iam.Reader{ARN: func(text string) model.ARN {
		return model.ARN{Text: strings.ReplaceAll(text, eval.Gap, model.UnnamedGap)}
	}}
}

func (rr *roleReading) jsonStatement(d Snapshot) []model.Statement {
	statements, ok := rr.jsonReader().Statement(iam.Item{Value: rr.value(d)})
	if !ok {
		rr.open("one of its statements is out of view")
	}
	return statements
}

// document reads a PolicyDocument, which may be unset.
func (rr *roleReading) document(document Snapshot) []model.Statement {
	var all []model.Statement
	for _, d := range document.set() {
		h := d.handle()
		statements, complete := []model.Statement(nil), h.is(documentClass, "")
		if complete {
			statements = rr.statements(h.arg(0).field("statements"))
		} else if h.is(documentClass, "fromJson") {
			statements, complete = rr.jsonReader().Document(iam.Item{Value: rr.value(h.arg(0))})
		}
		if !complete {
			rr.open("one of its policy documents is out of view")
		}
		for _, u := range rr.useIndex().methods[h] {
			if u.member == "addStatements" {
				statements = append(statements, rr.statements(u.args...)...)
			}
		}
		all = append(all, statements...)
	}
	return all
}

// sdkPolicy reads the policy of an AwsCustomResource.
func (rr *roleReading) sdkPolicy(props Snapshot) []model.Statement {
	var all []model.Statement
	for _, policy := range props.field("policy").set() {
		switch h := policy.handle(); {
		case h.is(sdkPolicyClass, "fromStatements"):
			all = append(all, rr.statements(h.arg(0))...)
		case h.is(sdkPolicyClass, "fromSdkCalls"):
			for _, call := range eachOf(props.field("onCreate"), props.field("onUpdate"), props.field("onDelete")) {
				all = append(all, rr.derivedStatement(call, h.arg(0).field("resources"), policy))
			}
		default:
			rr.open("the policy of an AwsCustomResource is out of view")
		}
	}
	return all
}

// derivedStatement returns what fromSdkCalls allows for one call.
func (rr *roleReading) derivedStatement(call, resources, at Snapshot) model.Statement {
	statement := model.Statement{Actions: []string{model.UnnamedGap}, Resources: rr.arns(resources.each()), Span: at.span}
	service, knowsService := call.field("service").Text()
	if action, ok := call.field("action").Text(); ok && knowsService {
		statement.Actions[0] = api.ForCustomResource(service, action).DerivedAction
	}
	return statement
}

// arnAttributes holds, for the attributes that are ARNs of a known form, the same in a template.
var arnAttributes = map[string]string{
	jsii.Core + ".aws_s3.Bucket BucketArn":                        "AWS::S3::Bucket.Arn",
	jsii.Core + ".aws_s3.Bucket BucketName":                       "AWS::S3::Bucket.",
	jsii.Core + ".aws_dynamodb.Table TableArn":                    "AWS::DynamoDB::Table.Arn",
	jsii.Core + ".aws_ecs.Cluster ClusterArn":                     "AWS::ECS::Cluster.Arn",
	jsii.Core + ".aws_kms.Key KeyArn":                             "AWS::KMS::Key.Arn",
	jsii.Core + ".aws_cognito.UserPool UserPoolArn":               "AWS::Cognito::UserPool.Arn",
	jsii.Core + ".aws_opensearchservice.Domain DomainArn":         "AWS::OpenSearchService::Domain.Arn",
	jsii.Core + ".aws_secretsmanager.Secret SecretArn":            "AWS::SecretsManager::Secret.",
	jsii.Core + ".aws_sns.Topic TopicArn":                         "AWS::SNS::Topic.",
	jsii.Core + ".aws_sqs.Queue QueueArn":                         "AWS::SQS::Queue.Arn",
	jsii.Core + ".aws_stepfunctions.StateMachine StateMachineArn": "AWS::StepFunctions::StateMachine.",
	jsii.Role + " RoleArn":                                        "AWS::IAM::Role.Arn",
}

func (rr *roleReading) arns(resources []Snapshot) []model.ARN {
	var all []model.ARN
	for _, resource := range resources {
		all = append(all, rr.arn(resource, 0))
	}
	return all
}

// arn returns the text of a resource. A gap is spelt out if it is the only one, and holds one token of a known form.
func (rr *roleReading) arn(d Snapshot, hops int) model.ARN {
	if d.handle().is(sdkPolicyClass, "ANY_RESOURCE") {
		return anyResource[0]
	}
	text, sources := d.Pattern(), rr.m.Sources(rr.m.Without(d.Origins(), Written))
	unknown := model.ARN{Text: strings.ReplaceAll(text, eval.Gap, model.UnnamedGap)}
	if len(sources) != 1 || strings.Count(text, eval.Gap) != 1 {
		return unknown
	}
	made, _ := rr.tokenSourceOf(sources[0])
	if exported, isOwn := rr.exports[made.name]; made.kind == model.Import && isOwn && text == eval.Gap && hops < maxPointers {
		return rr.arn(exported, hops+1)
	}
	if made.construct == nil || text == eval.Gap && !isOwnToken(d, made) {
		return unknown
	}
	declared, ok := declaredARN(arnAttributes[made.construct.declaredClass()+" "+made.attribute], made.name)
	if !ok {
		return unknown
	}
	declared.Text = strings.Replace(text, eval.Gap, declared.Text, 1)
	return declared
}

// isOwnToken tells a token from something that was computed from it.
func isOwnToken(d Snapshot, made tokenSource) bool {
	return slices.Contains(slices.Collect(maps.Values(made.construct.getters)), d.one())
}

// declaredARN is iam.DeclaredARN for a reference such as "AWS::S3::Bucket.Arn".
func declaredARN(reference, name string) (model.ARN, bool) {
	resourceType, attribute, _ := strings.Cut(reference, ".")
	return iam.DeclaredARN(resourceType, attribute, name)
}
