package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/model"
)

// showAccess says what the role of R's handler makes of an action.
func showAccess(t *testing.T, r *model.Resource, action string) string {
	t.Helper()
	role := r.Providers[0].Role
	decision := iam.Decide(role, iam.Need{Action: iam.FindAction(action)})
	text := [...]string{"open: " + role.Open, "granted", "not granted", "wrong resource", "one branch", "denied"}[decision.Verdict]
	for _, match := range decision.Statements {
		text += " " + match.Policy.Name + [...]string{"", "/unordered", "/after"}[match.Policy.Order]
		if match.When != nil {
			text += fmt.Sprintf("/%s=%t", match.When.Condition, match.When.Holds)
		}
	}
	return text
}

const roleConditions = `
Parameters: {Stage: {Type: String}, Other: {Type: String}}
Conditions:
  Prod: !Equals [!Ref Stage, prod]
  Live: !Or [!Condition Prod, !Equals [!Ref Stage, beta]]
  Wide: !Or [!Equals [!Ref Stage, beta], !Condition Prod, !Equals [!Ref Stage, alpha]]
Resources:
  Bucket: {Type: AWS::S3::Bucket}
`

const (
	putStatement = `{Effect: Allow, Action: "s3:PutObject", Resource: !Sub "${Bucket.Arn}/*"}`
	putDocument  = `{Statement: [` + putStatement + `]}`
)

func TestDeclaredRoles(t *testing.T) {
	inline := func(statement string) string {
		return `Policies: [{PolicyName: p, PolicyDocument: {Statement: [` + statement + `]}}]`
	}
	separate := func(roles string) string {
		return `P: {Type: AWS::IAM::Policy, Properties: {Roles: [` + roles + `], PolicyDocument: ` + putDocument + `}}`
	}
	conditional := inline(`!If [Prod, ` + putStatement + `, !Ref AWS::NoValue]`)
	for name, test := range map[string]struct{ role, resource, other, want string }{
		"nothing":                {want: "not granted"},
		"inline":                 {role: inline(putStatement), want: "granted Role"},
		"the bucket's own ARN":   {role: inline(`{Action: "s3:*", Resource: !GetAtt Bucket.Arn}`), want: "wrong resource Role"},
		"an ARN from its name":   {role: inline(`{Action: "s3:*", Resource: !Sub "arn:aws:s3:::${Bucket}"}`), want: "wrong resource Role"},
		"a parameter's ARN":      {role: inline(`{Action: "s3:*", Resource: !Ref Other}`), want: "granted Role"},
		"a parameter's action":   {role: inline(`{Action: !Ref Other, Resource: "*"}`), want: "granted Role"},
		"NotAction":              {role: inline(`{NotAction: "iam:*", Resource: "*"}`), want: "granted Role"},
		"an included statement":  {role: inline(`{Fn::Transform: {Name: AWS::Include}}`), want: "open: a policy of Role is not wholly in view"},
		"AWS-managed":            {role: `ManagedPolicyArns: [!Sub "arn:${AWS::Partition}:iam::aws:policy/AmazonS3FullAccess"]`, want: "granted AmazonS3FullAccess"},
		"a newer managed policy": {role: `ManagedPolicyArns: ["arn:aws:iam::aws:policy/Future"]`, want: "open: the managed policy Future is not in crlint's tables"},
		"a parameter's policy":   {role: `ManagedPolicyArns: [!Ref Other]`, want: "open: it has a managed policy that is out of view"},
		"customer-managed": {
			role: `ManagedPolicyArns: [!Ref P]`, want: "granted P",
			other: `P: {Type: AWS::IAM::ManagedPolicy, Properties: {PolicyDocument: ` + putDocument + `}}`,
		},
		"separate":                   {other: separate("!Ref Role"), want: "granted P/unordered"},
		"separate and awaited":       {other: separate("!Ref Role"), resource: "DependsOn: P", want: "granted P"},
		"separate, by name":          {role: "RoleName: worker", other: separate("worker"), want: "granted P/unordered"},
		"separate, for another":      {other: separate("!Ref Other"), want: "not granted"},
		"separate, perhaps for this": {role: "RoleName: worker", other: separate("!Ref Other"), want: "open: the policy P may be attached to it"},
		"RolePolicy after the resource": {
			other: `P: {Type: AWS::IAM::RolePolicy, DependsOn: R, Properties: {RoleName: !Ref Role, PolicyDocument: ` + putDocument + `}}`,
			want:  "granted P/after",
		},
		"one branch":             {role: conditional, want: "one branch Role/Prod=true"},
		"the resource's branch":  {role: conditional, resource: "Condition: Prod", want: "granted Role"},
		"a condition that holds": {role: strings.Replace(conditional, "Prod", "Wide", 1), resource: "Condition: Live", want: "granted Role"},
		"both branches":          {role: inline(`!If [Prod, ` + putStatement + `, ` + putStatement + `]`), want: "granted Role/Prod=true Role/Prod=false"},
		"a conditional action":   {role: inline(`{Action: ["s3:Get*", !If [Prod, "s3:Put*", !Ref AWS::NoValue]], Resource: "*"}`), want: "one branch Role/Prod=true"},
		"a bucket policy": {
			other: `P: {Type: AWS::S3::BucketPolicy, Properties: {PolicyDocument: {Statement: [{Action: "s3:*", Principal: {AWS: !GetAtt Role.Arn}}]}}}`,
			want:  "granted P",
		},
		"a bucket policy for the account": {
			other: `P: {Type: AWS::S3::BucketPolicy, Properties: {PolicyDocument: {Statement: [{Action: "s3:*", Principal: {AWS: !Ref AWS::AccountId}}]}}}`,
			want:  "not granted",
		},
		"passed to a nested stack": {
			other: `S: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://x/y", Parameters: {Role: !Ref Role}}}`,
			want:  "open: it is passed to S, which may grant it more",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := resourceR(t, named(roleConditions+`
  Role: {Type: AWS::IAM::Role, Properties: {`+test.role+`}}
  F: {Type: AWS::Lambda::Function, Properties: {Role: !GetAtt Role.Arn}}
  R: {Type: Custom::R, Properties: {ServiceToken: !GetAtt F.Arn}, `+test.resource+`}
  `+test.other))
			expect(t, showAccess(t, r, "s3:PutObject"), test.want)
		})
	}
}

func TestRolesThatSAMMakes(t *testing.T) {
	for name, test := range map[string]struct{ properties, function, other, want string }{
		"nothing":          {want: "not granted"},
		"another role":     {properties: "Role: !Ref Other", want: "open: it is not declared in the function's template"},
		"a name":           {properties: "Policies: AmazonS3FullAccess", want: "granted AmazonS3FullAccess"},
		"a document":       {properties: "Policies: [" + putDocument + "]", want: "granted F"},
		"a template":       {properties: "Policies: [{S3WritePolicy: {BucketName: !Ref Bucket}}]", want: "granted S3WritePolicy"},
		"another template": {properties: "Policies: [{S3ReadPolicy: {BucketName: !Ref Bucket}}]", want: "not granted"},
		"a newer template": {properties: "Policies: [{Future: {}}]", want: "open: the policy template Future is not in crlint's tables"},
		"a polled event":   {properties: "Events: {E: {Type: SQS}}", want: "open: SAM adds policies for the function's events"},
		"a separate policy": {
			other: `P: {Type: AWS::IAM::Policy, Properties: {Roles: [!Ref FRole], PolicyDocument: ` + putDocument + `}}`, want: "granted P/unordered",
		},
		"a connector": {
			other: `C: {Type: AWS::Serverless::Connector, Properties: {Source: {Id: F}, Destination: {Id: Bucket}, Permissions: [Write]}}`,
			want:  "granted C/unordered",
		},
		"an awaited connector": {function: `Connectors: {Awaited: {Properties: {Destination: [{Id: Bucket}], Permissions: [Read, Write]}}}`, want: "granted FAwaited"},
		"a connector to read":  {function: `Connectors: {C: {Properties: {Destination: {Id: Bucket}, Permissions: [Read]}}}`, want: "not granted"},
	} {
		t.Run(name, func(t *testing.T) {
			r := resourceR(t, named("Transform: AWS::Serverless-2016-10-31"+roleConditions+`
  F: {Type: AWS::Serverless::Function, Properties: {`+test.properties+`}, `+test.function+`}
  R: {Type: Custom::R, DependsOn: FAwaited, Properties: {ServiceToken: !GetAtt F.Arn}}
  `+test.other))
			expect(t, showAccess(t, r, "s3:PutObject"), test.want)
		})
	}
}

func TestTrustPolicies(t *testing.T) {
	for principal, refuses := range map[string]bool{
		`{Service: lambda.amazonaws.com}`:                      false,
		`{Service: [ec2.amazonaws.com, lambda.amazonaws.com]}`: false,
		`{Service: !Sub "lambda.${AWS::URLSuffix}"}`:           false,
		`{Service: !Ref Other}`:                                false,
		`"*"`:                                                  false,
		`{Service: !Sub "ec2.${AWS::URLSuffix}"}`:              true,
		`{Service: edgelambda.amazonaws.com}`:                  true,
		`{AWS: !Ref AWS::AccountId}`:                           true,
	} {
		r := resourceR(t, named(roleConditions+`
  Role: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: {Statement: [{Action: "sts:AssumeRole", Principal: `+principal+`}]}}}
  F: {Type: AWS::Lambda::Function, Properties: {Role: !GetAtt Role.Arn}}
  R: {Type: Custom::R, Properties: {ServiceToken: !GetAtt F.Arn}}`))
		if got := r.Providers[0].Role.RefusesLambda.IsValid(); got != refuses {
			t.Errorf("%s: refuses Lambda: %t", principal, got)
		}
	}
}
