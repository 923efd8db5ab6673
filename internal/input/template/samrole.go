package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
)

const typeConnector = "AWS::Serverless::Connector"

// pushedEvents are the events that invoke a function. For the others it polls, and SAM adds policies.
var pushedEvents = []string{
	"AlexaSkill", "Api", "CloudWatchEvent", "CloudWatchLogs", "Cognito", "EventBridgeRule", "HttpApi", "IoTRule", "S3", "SNS", "Schedule", "ScheduleV2",
}

// readGeneratedRole reads the role that SAM makes for a function that names none.
func (rr *roleReading) readGeneratedRole() {
	function := rr.function
	rr.id, rr.Name, rr.Generated = function.ID+"Role", function.ID+"Role", true
	rr.readTrust(function.resolved("AssumeRolePolicyDocument"))

	implicit := iam.Item{Value: model.Value{Span: function.Span}}
	has := func(setting string) bool { return function.resolved(setting).Kind != model.Absent }
	rr.addAWSManaged(iam.BasicExecution, implicit)
	if has("VpcConfig") {
		rr.addAWSManaged(iam.VPCExecution, implicit)
	}
	if has("Tracing") {
		rr.addAWSManaged(iam.Tracing, implicit)
	}
	if queue := function.resolved("DeadLetterQueue"); queue.Kind != model.Absent {
		statement := model.Statement{Actions: []string{"sqs:SendMessage", "sns:Publish"}, Span: queue.Span}
		statement.Resources = []model.ARN{function.template.expandARN(textOf(queue.Get("TargetArn")))}
		rr.add(model.Policy{Name: function.ID, Span: queue.Span, Statements: []model.Statement{statement}}, nil)
	}
	polls := slices.ContainsFunc(function.property("Events").Entries(), func(event tree.Field) bool {
		return !slices.Contains(pushedEvents, event.Value.Get("Type").Scalar()) || event.Value.Get("Properties", "SqsSubscription") != nil
	})
	if polls || has("DurableConfig") || function.resolved("EventInvokeConfig").Get("DestinationConfig").Kind != model.Absent {
		rr.open("SAM adds policies for the function's events")
	}

	policies := rr.Items(iam.Item{Value: function.resolved("Policies")})
	if function.property("Policies") != nil {
		policies = append(policies, rr.Items(iam.Item{Value: function.scope().value(function.global("Policies"))})...)
	}
	for _, policy := range policies {
		rr.addSAMPolicy(policy)
	}
}

// addSAMPolicy adds one of a function's Policies: a document, a policy template, a name or an ARN.
func (rr *roleReading) addSAMPolicy(item iam.Item) {
	switch {
	case item.Kind == model.Map && item.Get("Statement").Kind != model.Absent:
		rr.addDocument(rr.function.ID, item.Span, item, nil)
	case item.Kind == model.Map && len(item.Fields) == 1:
		name, arguments := item.Fields[0].Name, item.Fields[0].Value
		policy, ok := iam.SAMTemplate(name, item.Span)
		if !ok {
			rr.open("the policy template " + name + " is not in crlint's tables")
		}
		rr.add(deployedWith(item, rr.filled(policy, func(name string) string { return textOf(arguments.Get(name)) })), nil)
	case item.Kind == model.String && !strings.HasPrefix(item.Text, "arn:"):
		rr.addAWSManaged(item.Text[strings.LastIndexByte(item.Text, '/')+1:], item)
	default:
		rr.addManaged(item)
	}
}

// filled puts arguments in the gaps of a policy template.
func (rr *roleReading) filled(policy model.Policy, argument func(name string) string) model.Policy {
	for _, statement := range policy.Statements {
		for i, resource := range statement.Resources {
			statement.Resources[i] = iam.Expand(resource.Text, func(name string) (model.ARN, bool) {
				text := argument(name)
				return rr.function.template.expandARN(text), text != ""
			})
		}
	}
	return policy
}

// connectors returns the resource if it is a connector, or else those that are embedded in it,
// under the ids that SAM gives them.
func (r *Resource) connectors() []*Resource {
	if r.Type == typeConnector {
		return []*Resource{r}
	}
	var all []*Resource
	for _, field := range r.node.Get("Connectors").Entries() {
		embedded := entry{name: r.ID, node: field.Value, template: r.template, variables: r.variables}
		all = append(all, &Resource{ID: r.ID + field.Key.Text, Type: typeConnector, Span: field.Key.Span, entry: embedded})
	}
	return all
}

// namesConnector reports a DependsOn on a connector, or on a policy that SAM makes of it.
func (r *Resource) namesConnector(connector *Resource) bool {
	return slices.ContainsFunc(r.node.Get("DependsOn").Elements(), func(id *tree.Node) bool { return strings.HasPrefix(id.Scalar(), connector.ID) })
}

// readConnectors adds the policies that connectors attach to the role.
func (rr *roleReading) readConnectors() {
	t := rr.function.template
	for _, connector := range t.policyIndex().connectors {
		properties, possible := rr.underConditionOf(connector, iam.Item{Value: connector.Properties()})
		if !possible {
			continue
		}
		if rr.isConnectorEnd(properties.Get("Destination")) { // a queue or a stream that the function reads
			rr.open("the connector " + connector.ID + " may grant it more")
		}
		if !rr.isConnectorEnd(properties.Get("Source")) && !rr.isRoleOf(t.byID[connector.name]) {
			continue
		}
		for _, destination := range rr.Field(properties, "Destination") {
			for _, access := range rr.Field(destination.With(properties.Value), "Permissions") {
				rr.addConnection(connector, destination.Value, access)
			}
		}
	}
}

func (rr *roleReading) isConnectorEnd(ends model.Value) bool {
	return slices.ContainsFunc(rr.Items(iam.Item{Value: ends}), func(end iam.Item) bool {
		return rr.isRoleOf(rr.function.template.byID[end.Get("Id").Text]) || rr.isMentionedIn(end.Get("RoleName").Text)
	})
}

func (rr *roleReading) isRoleOf(other *Resource) bool {
	return other == rr.function || other != nil && other.isFunction() && rr.isMentionedIn(other.resolved("Role").Text)
}

// lambdaTypes holds what SAM's own types become.
var lambdaTypes = map[string]string{
	aws.SAMFunctionType:             aws.FunctionType,
	"AWS::Serverless::SimpleTable":  "AWS::DynamoDB::Table",
	"AWS::Serverless::StateMachine": "AWS::StepFunctions::StateMachine",
}

func (rr *roleReading) addConnection(connector *Resource, destination model.Value, access iam.Item) {
	resourceType, arn := destination.Get("Type").Text, textOf(destination.Get("Arn"))
	if target := rr.function.template.byID[destination.Get("Id").Text]; target != nil {
		resourceType, arn = target.Type, gap(target.ID+".Arn")
	}
	if plain, ok := lambdaTypes[resourceType]; ok {
		resourceType = plain
	}
	policy, ok := iam.SAMConnector(resourceType, access.Text, connector.Span)
	if !ok {
		rr.open("the connector " + connector.ID + " is of a kind that is not in crlint's tables")
	}
	policy.Name = connector.ID
	arguments := map[string]string{"Destination.Arn": arn}
	rr.add(deployedWith(access, rr.filled(policy, func(name string) string { return arguments[name] })), connector)
}
