package template

import (
	"fmt"
	"testing"
)

const synthesized = `
Resources:
  User: {Type: AWS::Lambda::Function, Metadata: {"aws:cdk:path": S/User/Resource}}
  Poll: {Type: AWS::Lambda::Function}
  Framework:
    Type: AWS::Lambda::Function
    Properties:
      Handler: framework.onEvent
      Environment:
        Variables:
          USER_ON_EVENT_FUNCTION_ARN: {Fn::GetAtt: [User, Arn]}
          USER_IS_COMPLETE_FUNCTION_ARN: {Fn::GetAtt: [Poll, Arn]}
          WAITER_STATE_MACHINE_ARN: {Ref: Waiter}
  Waiter:
    Type: AWS::StepFunctions::StateMachine
    Properties:
      DefinitionString: !Join ["", ['{"IntervalSeconds":30,"MaxAttempts":40,"Resource":"', !GetAtt Poll.Arn, '"}']]
  XCustomResourceProviderHandler0A1B2C3D: {Type: AWS::Lambda::Function, Properties: {Handler: __entrypoint__.handler}}
  YCustomResourceProviderHandler0A1B2C3D: {Type: AWS::Lambda::Function, Properties: {Handler: index.handler}}
  AWS679f53fac002430cb0da5b7982bd22872D164C4C: {Type: AWS::Lambda::Function}
`

func TestProviderFramework(t *testing.T) {
	r := resourceR(t, named(synthesized+withToken("{Fn::GetAtt: [Framework, Arn]}")))
	p := r.Providers[0]
	expect(t, fmt.Sprint(showProviders(r), " ", p.IsComplete.ID, " ", showValue(p.TotalTimeout), " ", p.Span.Text()), "framework User Poll 1200 Framework")
	if r.SetTimeout != nil {
		t.Error("a synthesized template offers an edit")
	}
	if pasted := resourceR(t, named(synthesized+withToken("!GetAtt Framework.Arn"))); pasted.SetTimeout == nil {
		t.Error("a template that is kept by hand offers no edit")
	}
}

func TestWhatSynthesisLeavesOfValues(t *testing.T) {
	const resource = "  R: {Type: Custom::X, Properties: {ServiceToken: {Fn::GetAtt: [User, Arn]}, A: $LATEST, B: flag-1764072000}}"
	expect(t, showValue(resourceR(t, named(synthesized+resource)).Properties), "{A:'$LATEST'<identity> B:'flag-1764072000'<time>}")
	expect(t, showValue(resourceR(t, named("Resources:\n"+resource)).Properties), "{A:'$LATEST' B:'flag-1764072000'}")
}

func TestFingerprints(t *testing.T) {
	const plain = "Resources:\n  User: {Type: AWS::Lambda::Function}\n"
	for _, test := range []struct{ template, resourceType, function, want string }{
		{synthesized, "Custom::Mine", "XCustomResourceProviderHandler0A1B2C3D", "core XCustomResourceProviderHandler0A1B2C3D false"},
		{synthesized, "Custom::S3AutoDeleteObjects", "YCustomResourceProviderHandler0A1B2C3D", "unwrapped YCustomResourceProviderHandler0A1B2C3D true"},
		{synthesized, "Custom::AWSCDK-EKS-Cluster", "Framework", "framework User true"},
		{synthesized, "Custom::Trigger", "User", "direct User false"},
		{plain, "Custom::S3AutoDeleteObjects", "User", "direct User false"},
	} {
		r := resourceR(t, named(fmt.Sprintf("%s  R: {Type: %s, Properties: {ServiceToken: {Fn::GetAtt: [%s, Arn]}}}", test.template, test.resourceType, test.function)))
		expect(t, fmt.Sprint(showProviders(r), " ", r.Library), test.want)
	}
}

func TestSDKCalls(t *testing.T) {
	r := resourceR(t, named(synthesized+`
  R:
    Type: Custom::Renamed
    Metadata: {"aws:cdk:path": S/Call/Resource/Default}
    Properties:
      ServiceToken: !GetAtt AWS679f53fac002430cb0da5b7982bd22872D164C4C.Arn
      InstallLatestAwsSdk: false
      Create: '{"service":"SSM","action":"put","physicalResourceId":{"responsePath":"Id"}}'
      Update: !Join ["", ['{"service":"SSM","parameters":{"Name":"/a/', !Ref Waiter, '","N":', !Ref Waiter, '},"physicalResourceId":{"id":"1764072000481"}}']]
      Delete: {service: SSM, action: delete, parameters: {Id: "PHYSICAL:RESOURCEID:"}}
`))
	calls := r.SDKCalls
	expect(t, fmt.Sprint(r.Path, " ", r.Library, " ", r.Providers[0].Library), "S/Call false true")
	expect(t, calls.Create.Service+" "+calls.Create.Action+" "+calls.Create.IDFromResponse, "SSM put Id")
	expect(t, showValue(calls.Update.Parameters), "{Name:?/a/${Waiter}<attribute> N:?${Waiter}<attribute>}")
	expect(t, showValue(calls.Update.ID)+" at "+calls.Update.ID.Span.Text(), `'1764072000481'<time> at "1764072000481"`)
	if !calls.Delete.UsesID || calls.Update.UsesID {
		t.Error("only Delete uses the id")
	}
}
