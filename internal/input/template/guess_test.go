package template

import (
	"strings"
	"testing"
)

const seeder = "Resources:\n  Seeder: {Type: AWS::Lambda::Function, Properties: {Code: {ZipFile: 'f()'}}}\n"

func seederNamed(name string) string {
	return strings.Replace(seeder, "{Code:", "{FunctionName: "+name+", Code:", 1)
}

func consumer(parameters, token string) string {
	return "Parameters: {" + parameters + "}\nResources:\n  R: {Type: Custom::X, Properties: {ServiceToken: " + token + "}}\n"
}

func TestGuessedProviders(t *testing.T) {
	const arn = "arn:aws:lambda:eu-west-1:1:function:"
	output := func(name string) string { return seeder + "Outputs: {" + name + ": {Value: !GetAtt Seeder.Arn}}\n" }
	export := func(name string) string {
		return seeder + "Outputs: {Arn: {Value: !GetAtt Seeder.Arn, Export: {Name: " + name + "}}}\n"
	}
	stored := seeder + "  P: {Type: AWS::SSM::Parameter, Properties: {Name: /shop/token, Value: !GetAtt Seeder.Arn}}\n"
	for _, test := range []struct {
		name, user, provider string
		more                 files
		found                bool
	}{
		{"an output of the same name", consumer("RowsArn: {}", "!Ref RowsArn"), output("RowsArn"), nil, true},
		{"a function named alike", consumer("SeederLambdaArn: {}", "!Ref SeederLambdaArn"), output("Arn"), nil, true},
		{"a name that says nothing", consumer("LambdaArn: {}", "!Ref LambdaArn"), output("LambdaArn"), nil, false},
		{"two that fit", consumer("RowsArn: {}", "!Ref RowsArn"), output("RowsArn"), files{"q.yaml": strings.ReplaceAll(output("RowsArn"), "Seeder", "Other")}, false},
		{"two forms of one template", consumer("RowsArn: {}", "!Ref RowsArn"), output("RowsArn"), files{"json/p.yaml": output("RowsArn")}, true},
		{"a default that is an ARN", consumer("T: {Default: '"+arn+"shop'}", "!Ref T"), seederNamed("shop"), nil, true},
		{"a default that is a name", consumer("N: {Default: shop}", "!Sub '"+arn+"${N}'"), seederNamed("shop"), nil, true},
		{"a name from the provider's default", consumer("", arn+"shop"), "Parameters: {N: {Default: shop}}\n" + seederNamed("!Ref N"), nil, true},
		{"a name with a stage", consumer("", arn+"prod-shop"), seederNamed("!Sub '${AWS::StackName}-shop'"), nil, true},
		{"a name that is all gaps", consumer("", arn+"shop"), seederNamed("!Sub '${AWS::StackName}-function'"), nil, false},
		{"an import with a stage", consumer("Stage: {}", "{Fn::ImportValue: !Sub '${Stage}-rows'}"), export("prod-rows"), nil, true},
		{"an import from a default", consumer("E: {Default: rows}", "{Fn::ImportValue: !Ref E}"), export("rows"), nil, true},
		{"an import of another name", consumer("", "!ImportValue seeder"), export("rows"), nil, false},
		{"a dynamic reference", consumer("", "'{{resolve:ssm:/shop/token:1}}'"), stored, nil, true},
		{"a stored parameter", consumer("T: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /shop/token}", "!Ref T"), stored, nil, true},
		{"a stack set passes it", consumer("RowsArn: {}", "!Ref RowsArn"),
			output("Arn") + "---\n" + seeder + "  S: {Type: AWS::CloudFormation::StackSet, Properties: {Parameters: [{ParameterKey: RowsArn, ParameterValue: !GetAtt Seeder.Arn}]}}\n", nil, true},
		{"a parent's own parameter", consumer("T: {}", "!Ref T"), output("RowsArn"), files{"parent.yaml": "Parameters: {RowsArn: {}}\n" +
			"Resources: {S: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: u.yaml, Parameters: {T: !Ref RowsArn}}}}"}, true},
		{"a stack whose URL is a parameter", consumer("U: {}", "!GetAtt S.Outputs.RowsArn") +
			"  S: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: !Ref U}}\n", output("RowsArn"), nil, true},
		{"a stack in somebody else's bucket", consumer("", "!GetAtt S.Outputs.RowsArn") +
			"  S: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: 'https://b/cluster.yaml'}}\n", output("RowsArn"), nil, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			tree := files{"u.yaml": test.user, "p.yaml": test.provider}
			for name, content := range test.more {
				tree[name] = content
			}
			r := resourceR(t, search(t, tree))
			if found := showProviders(r) == "direct Seeder"; found != test.found || (r.Providers[0].Inferred != nil) != found || r.TokenIsName {
				t.Errorf("got %s, inferred for %v", showProviders(r), r.Providers[0].Inferred)
			}
		})
	}
}

func TestRenamedNestedTemplate(t *testing.T) {
	parent := consumer("U: {Default: 'https://b/shop-rows-v2.template'}", "!GetAtt S.Outputs.Arn") + "  S: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: !Ref U}}\n"
	set := search(t, files{"u.yaml": parent, "shop_rows.yaml": seeder + "Outputs: {Arn: {Value: !GetAtt Seeder.Arn}}"})
	expect(t, showProviders(resourceR(t, set)), "direct Seeder")
}

func TestTokenOfAnotherKind(t *testing.T) {
	const others = "  Role: {Type: AWS::IAM::Role}\n  Product: {Type: AWS::ServiceCatalog::CloudFormationProvisionedProduct}\n"
	for token, want := range map[string]string{
		"!GetAtt Role.Arn":                                   "Role, an AWS::IAM::Role",
		"!If [C, !Ref Role, !Ref P]":                         "Role, an AWS::IAM::Role",
		"arn:aws:sqs:eu-west-1:1:q":                          "an ARN of the service sqs",
		"!GetAtt Product.Outputs.Token":                      "",
		"!Sub 'arn:aws:${P}:eu-west-1:1:q'":                  "",
		"!Sub 'arn:aws:lambda:eu-west-1:1:function:${Role}'": "",
	} {
		expect(t, resourceR(t, named(consumer("P: {}", token)+others)).TokenIsOther, want)
	}
}

func TestStandIns(t *testing.T) {
	const offered = "Outputs: {Arn: {Value: !GetAtt Seeder.Arn}}\n"
	for content, want := range map[string]int{
		seeder + offered:         1,
		seederNamed("shop"):      1,
		seeder + "Outputs: {}\n": 0,
		seeder + "  L: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: !Ref Seeder}}\n" + offered:                                                    1,
		seeder + "  E: {Type: AWS::Events::Rule, Properties: {Targets: [{Arn: !GetAtt Seeder.Arn}]}}\n" + offered:                                           0,
		seeder + "  R: {Type: Custom::X, Properties: {ServiceToken: !GetAtt Seeder.Arn}}\n" + offered:                                                       0,
		seeder + "  R: {Type: Custom::X, Condition: No1, Properties: {ServiceToken: !GetAtt Seeder.Arn}}\n" + offered + "Conditions: {No1: !Equals [a, b]}": 0,
		seeder + "  T: {Type: AWS::SNS::Topic, Properties: {TopicName: t, Subscription: [{Protocol: lambda, Endpoint: !GetAtt Seeder.Arn}]}}\n":             1,
	} {
		standIns := search(t, files{"p.yaml": content}).StandIns
		if len(standIns) != want || want == 1 && (standIns[0].ID != "Seeder" || showValue(standIns[0].Properties) != "?<unread>") {
			t.Errorf("%d stand-ins, want %d, for\n%s", len(standIns), want, content)
		}
	}
}

func TestRuntimeOfSeveralLanguages(t *testing.T) {
	for declaration, want := range map[string]string{"": "nodejs${...} python${...}", ", Default: python3.12": "python${...}"} {
		r := resourceR(t, named(consumer("L: {AllowedValues: [nodejs22.x, python3.12, python3.13]"+declaration+"}", "!GetAtt F.Arn")+
			"  F: {Type: AWS::Lambda::Function, Properties: {Runtime: !Ref L, Code: {S3Bucket: b, S3Key: k}}}\n"))
		var runtimes []string
		for _, provider := range r.Providers {
			runtimes = append(runtimes, provider.Handler.Runtime.Text)
		}
		expect(t, strings.Join(runtimes, " "), want)
	}
}

func TestWrittenLoosely(t *testing.T) {
	for written, want := range map[string]string{
		"'1'# bump":                "'1'",
		"\"a#b\"#c":                "'a#b'",
		"[a]#c":                    "['a']",
		"{{resolve:ssm-secure:a}}": "'{{resolve:ssm-secure:a}}'",
		"{{ timeout }}":            "?<unread>",
		"'{{ timeout }}'":          "?<unread>",
		"${self:custom.timeout}":   "?<unread>",
		"!Ref One":                 "60",
	} {
		set := search(t, files{"t.yaml": "Parameters: {One: {Type: Number, AllowedValues: [60]}}\nResources:\n  R:\n    Type: Custom::X\n    Properties:\n      ServiceTimeout: " + written + "\n"})
		expect(t, showValue(resourceR(t, set).Timeout), want)
	}
}
