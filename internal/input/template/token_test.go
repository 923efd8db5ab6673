package template

import (
	"fmt"
	"strings"
	"testing"
)

const targets = `
Parameters:
  Arn: {Type: String}
Conditions:
  C: !Equals [!Ref Arn, ""]
Resources:
  F: {Type: AWS::Lambda::Function, Properties: {FunctionName: !Sub "${AWS::StackName}-f"}}
  G: {Type: AWS::Serverless::Function, Properties: {AutoPublishAlias: live, Events: {E: {Type: SNS, Properties: {Topic: !Ref Events}}}}}
  ByArn: {Type: AWS::Lambda::Function, Properties: {FunctionName: "arn:aws:lambda:eu-west-1:1:function:h"}}
  V: {Type: AWS::Lambda::Version, Properties: {FunctionName: !Ref F}}
  A: {Type: AWS::Lambda::Alias, Properties: {FunctionName: !Sub "${AWS::StackName}-f"}}
  Events: {Type: AWS::SNS::Topic}
  Lonely: {Type: AWS::SNS::Topic}
  Own: {Type: AWS::SNS::Topic, Properties: {TopicName: own, Subscription: [{Protocol: lambda, Endpoint: !GetAtt F.Arn}, {Protocol: email}]}}
  Apart: {Type: AWS::SNS::Topic}
  S: {Type: AWS::SNS::Subscription, Properties: {TopicArn: !Ref Apart, Protocol: lambda, Endpoint: !Ref V}}
  Busy: {Type: AWS::SNS::Topic, Properties: {Subscription: [{Protocol: lambda, Endpoint: !GetAtt F.Arn}, {Protocol: sqs}]}}
`

func withToken(token string) string {
	return "\n  R:\n    Type: Custom::X\n    Properties:\n      ServiceToken: " + token + "\n"
}

func TestTokens(t *testing.T) {
	for _, test := range [][2]string{
		{"!GetAtt F.Arn", "direct F"},
		{"{Fn::GetAtt: [F, Arn]}", "direct F"},
		{"!Ref F", "direct F (name)"},
		{"!Sub ${F}", "direct F (name)"},
		{"!Ref ByArn", "direct ByArn"},
		{"!Ref V", "direct F"},
		{"!Ref A", "direct F"},
		{"!Ref G.Alias", "direct G"},
		{"!Sub ${G.Arn}:live", "direct G"},
		{"!Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${G}:live", "direct G"},
		{"!Join [':', [arn:aws:lambda, !Ref AWS::Region, '1', function, !Sub '${AWS::StackName}-f']]", "direct F"},
		{"!If [C, !GetAtt F.Arn, !If [C, !Ref V, !Ref G]]", "direct F, direct G (name)"},
		{"!If [C, !GetAtt F.Arn, !Ref Arn]", "direct F, unseen: the token is the parameter Arn"},
		{"!Ref Own", "topic F"},
		{"!Sub arn:aws:sns:${AWS::Region}:1:own", "topic F"},
		{"!Ref Apart", "topic F"},
		{"!Ref Events", "topic G"},
		{"!Ref Lonely", "unseen: no function in the template subscribes to the topic Lonely"},
		{"!Ref Busy", "unseen: the topic Busy has several subscribers, and any one of them may answer"},
		{"arn:aws:lambda:eu-west-1:1:function:other", "unseen: the token is the function other, which no template in view declares"},
		{"!ImportValue x", "unseen: the token is imported from x, which no template in view exports"},
		{"!GetAtt Typo.Arn", "unseen: the token refers to Typo.Arn, which the template does not declare"},
		{"!Ref AWS::NoValue", "unseen: it has no ServiceToken"},
	} {
		t.Run(test[0], func(t *testing.T) {
			r := resourceR(t, named(targets+withToken(test[0])))
			got := showProviders(r)
			if r.TokenIsName {
				got += " (name)"
			}
			expect(t, got, test[1])
		})
	}
}

func TestTokensAcrossTemplates(t *testing.T) {
	const provider = `
Resources:
  F: {Type: AWS::Lambda::Function, Properties: {FunctionName: shared}}
Outputs:
  Token: {Value: !GetAtt F.Arn, Export: {Name: !Sub "${AWS::StackName}-token"}}
`
	const relay = "Parameters: {In: {Type: String}}\nResources: {T: {Type: AWS::SNS::Topic}}\nOutputs: {Token: {Value: !Ref In}}"
	const functions = "Resources:\n  F: {Type: AWS::Lambda::Function}\n  G: {Type: AWS::Lambda::Function}\n"
	stack := func(id, url, parameters string) string {
		return fmt.Sprintf("  %s: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: %s, Parameters: {%s}}}\n", id, url, parameters)
	}
	reads := func(url string) string {
		return "Resources:\n" + stack("N", url, "") + withToken("!GetAtt N.Outputs.Token")
	}
	const notInView = "unseen: the token is an output of the nested stack N, whose template is not in view"
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"child's output":     {files{"a.yaml": reads("sub/p.yaml"), "sub/p.yaml": provider}, "direct F"},
		"child at a URL":     {files{"a.yaml": reads(`!Sub "https://${B}.s3.amazonaws.com/v1/sub/p.yaml"`), "sub/p.yaml": provider, "old/p.yaml": strings.ReplaceAll(provider, "F", "Old")}, "direct F"},
		"namesake of child":  {files{"a.yaml": reads("https://vendor.example/p.yaml"), "p.yaml": strings.ReplaceAll(provider, "Token:", "Other:")}, notInView},
		"child is not there": {files{"a.yaml": reads("build/p.yaml")}, notInView},
		"export":             {files{"a.yaml": "Resources:" + withToken("!ImportValue base-token"), "p.yaml": provider}, "direct F"},
		"export by pattern":  {files{"a.yaml": "Resources:" + withToken(`{Fn::ImportValue: !Sub "${Base}-token"}`), "p.yaml": provider}, "direct F"},
		"two exporters":      {files{"a.yaml": "Resources:" + withToken("!ImportValue base-token"), "p.yaml": provider, "q.yaml": provider}, "unseen: the token is imported from base-token, which no template in view exports"},
		"function's name":    {files{"a.yaml": "Resources:" + withToken("arn:aws:lambda:eu-west-1:1:function:shared"), "p.yaml": provider}, "direct F"},
		"each parent": {files{
			"a.yaml": functions + stack("One", "c.yaml", "In: !GetAtt F.Arn") + stack("Two", "c.yaml", "In: !GetAtt G.Arn"),
			"c.yaml": "Parameters: {In: {Type: String}}\nResources:" + withToken("!Ref In"),
		}, "direct F, direct G"},
		"name from the parent": {files{
			"a.yaml": functions + stack("One", "c.yaml", "In: !Ref G"),
			"c.yaml": "Parameters: {In: {Type: String}}\nResources:" + withToken("!Sub arn:aws:lambda:${AWS::Region}:1:function:${In}"),
		}, "direct G"},
		"in and out of one child": {files{
			"a.yaml": functions + stack("One", "c.yaml", "In: !GetAtt F.Arn") + stack("Two", "c.yaml", "In: !GetAtt G.Arn") + withToken("!GetAtt Two.Outputs.Token"),
			"c.yaml": relay,
		}, "direct G"},
		"cycle": {files{"a.yaml": reads("a.yaml") + "Outputs: {Token: {Value: !GetAtt N.Outputs.Token}}"}, "unseen: the token leads round a cycle of stacks"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, showProviders(resourceR(t, search(t, test.files))), test.want) })
	}
}

func TestReads(t *testing.T) {
	r := resourceR(t, named(`
Conditions: {Never: !Equals [1, 2]}
Resources:
  R: {Type: Custom::X}
  A: {Type: X, Properties: {P: [!Ref R, !GetAtt R.a.b, !If [Never, !GetAtt R.dead, !Sub "é ${R.c} ${!R.text}"]]}}
  B: {Type: X, Condition: Never, Properties: {P: !GetAtt R.dead}}
Outputs:
  O: {Value: !Sub ["${R.own}${x}", {R.own: 1, x: {Fn::GetAtt: [R, d]}}]}
`))
	var got []string
	for _, read := range r.Reads {
		got = append(got, read.Attribute+" at "+read.Span.Text())
	}
	expect(t, strings.Join(got, "; "), "a.b at !GetAtt R.a.b; c at ${R.c}; d at {Fn::GetAtt: [R, d]}")
}

func TestSubnets(t *testing.T) {
	const network = `
Parameters: {Given: {Type: String}}
Resources:
  Vpc: {Type: AWS::EC2::VPC}
  Gateway: {Type: AWS::EC2::InternetGateway}
  Subnet: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc}}
  Table: {Type: AWS::EC2::RouteTable}
  Link: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {SubnetId: !Ref Subnet, RouteTableId: !Ref Table}}
  F: {Type: AWS::Lambda::Function, Properties: {VpcConfig: {SubnetIds: [!Ref Subnet, !Ref Given]}}}
  R: {Type: Custom::X, Properties: {ServiceToken: !GetAtt F.Arn, After: !Ref Step}}
`
	const nat = "  Route: {Type: AWS::EC2::Route, Properties: {RouteTableId: !Ref Table, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: n}}\n"
	const endpoint = "  S3: {Type: AWS::EC2::VPCEndpoint, Properties: {VpcId: !Ref Vpc, ServiceName: com.amazonaws.x.s3, RouteTableIds: [!Ref Table]}}\n"
	for name, test := range map[string][2]string{
		"no route":         {network, "Subnet false []"},
		"internet gateway": {network + strings.Replace(nat, "NatGatewayId: n", "GatewayId: !Ref Gateway", 1), "Subnet false []"},
		"private route":    {network + strings.Replace(nat, "0.0.0.0/0", "10.1.0.0/16", 1), "Subnet false []"},
		"other endpoint":   {network + strings.Replace(endpoint, ".s3", ".dynamodb", 1), "Subnet false []"},
		"unordered":        {network + nat, "Subnet true [Route Link]"},
		"ordered":          {network + nat + "  Step: {Type: X, DependsOn: [Route, Link]}", "Subnet true []"},
		"nearest way":      {network + nat + endpoint + "  Step: {Type: X, Properties: {P: !Sub '${S3}'}}", "Subnet true [Link]"},
		"interface":        {network + strings.Replace(endpoint, "RouteTableIds: [!Ref Table]", "VpcEndpointType: Interface", 1), "Subnet true [S3]"},
		"imported table":   {strings.Replace(network, "RouteTableId: !Ref Table", "RouteTableId: !Ref Given", 1), ""},
		"imported VPC":     {strings.Replace(network, "VpcId: !Ref Vpc", "VpcId: !Ref Given", 1), ""},
		"included routes":  {network + "  Fn::Transform: {Name: AWS::Include}", ""},
		"routes in child":  {network + "  N: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {T: !Ref Table}}}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			for _, subnet := range resourceR(t, named(test[0])).Providers[0].Subnets {
				got += fmt.Sprint(subnet.Name, " ", subnet.ReachesS3, " ", subnet.Unordered)
			}
			expect(t, got, test[1])
		})
	}
}
