package iam

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

func operationNamed(name string) *api.Operation {
	service, operation, _ := strings.Cut(name, ".")
	return api.Find(service).Operation(operation)
}

// arguments builds a Map from pairs such as "Bucket=b"; a value with a gap is Unknown, and "..." leaves it open.
func arguments(pairs string) model.Value {
	value := model.Value{Kind: model.Map}
	for pair := range strings.FieldsSeq(pairs) {
		name, text, ok := strings.Cut(pair, "=")
		field := model.Field{Name: name, Value: model.Value{Kind: model.String, Text: text}}
		switch {
		case !ok:
			value.Open = true
			continue
		case text == "[]":
			field.Value = model.Value{Kind: model.List}
		case strings.Contains(text, "${"):
			field.Value.Kind = model.Unknown
		}
		value.Fields = append(value.Fields, field)
	}
	return value
}

func TestNeeds(t *testing.T) {
	for _, test := range []struct{ operation, arguments, want string }{
		{"ssm.PutParameter", "", "ssm:PutParameter"},
		{"ssm.PutParameter", "Tags=x", "ssm:PutParameter ssm:AddTagsToResource"},
		{"ssm.PutParameter", "Tags=[]", "ssm:PutParameter"},
		{"ssm.PutParameter", "...", "ssm:PutParameter"},
		{"ec2.CreateTags", "Tags=x", "ec2:CreateTags"},
		{"iam.CreateRole", "Tags=x", "iam:CreateRole iam:TagRole"},
		{"lambda.Invoke", "", "lambda:InvokeFunction"},
		{"lambda.CreateFunction", "...", "lambda:CreateFunction iam:PassRole"},
		{"lambda.UpdateFunctionConfiguration", "...", "lambda:UpdateFunctionConfiguration"},
		{"ecs.RunTask", "...", "ecs:RunTask"},
		{"s3.DeleteObject", "VersionId=${v}", "s3:DeleteObjectVersion"},
		{"s3.CopyObject", "", "s3:PutObject s3:GetObject"},
		{"s3.PutObject", "ACL=public-read", "s3:PutObject s3:PutObjectAcl"},
		{"s3.DeleteBucketEncryption", "", "s3:PutEncryptionConfiguration"},
		{"apigateway.UpdateStage", "", "apigateway:PATCH"},
		{"cloudwatch.PutMetricData", "", "cloudwatch:PutMetricData"},
		{"sts.GetCallerIdentity", "", ""},
		{"cognito-idp.InitiateAuth", "", ""},
		{"dynamodb.TransactWriteItems", "", "unknown"},
	} {
		needs, known := Needs(operationNamed(test.operation), arguments(test.arguments))
		var names []string
		for _, need := range needs {
			names = append(names, need.Action.Name)
		}
		if !known {
			names = []string{"unknown"}
		}
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("%s(%s) needs %q, want %q", test.operation, test.arguments, got, test.want)
		}
	}
}

func TestDecide(t *testing.T) {
	statement := func(text string) model.Statement {
		words := strings.Fields(text)
		return model.Statement{Deny: words[0] == "deny", Actions: words[1:2], Resources: []model.ARN{{Text: words[2]}}}
	}
	for _, test := range []struct {
		operation, arguments, statements string
		want                             Verdict
	}{
		{"s3.GetObject", "", "allow S3:get* arn:aws:s3:::b/*", Granted},
		{"s3.GetObject", "", "allow s3:GetObject arn:aws:s3:::b*", Granted},
		{"s3.GetObject", "", "allow s3:GetObject? *", NotGranted},
		{"s3.GetObject", "...", "allow s3:GetObjectVersion *", Granted},
		{"s3.GetObject", "", "allow s3:GetObject arn:aws:s3:::b", WrongResource},
		{"s3.GetObject", "", "allow s3:GetObject arn:aws:s3:::${Path}", Granted},
		{"s3.GetObject", "Bucket=${Name}", "allow s3:GetObject arn:aws:s3:::${Name}", WrongResource},
		{"s3.ListObjects", "", "allow s3:ListBucket arn:aws:s3:::${Name}/*", WrongResource},
		{"s3.ListObjects", "", "allow s3:ListBucket arn:aws:s3:::*", Granted},
		{"ssm.GetParameter", "", "allow ssm:* arn:aws:ssm:*:*:parameter${Name}", Granted},
		{"ssm.GetParameter", "", "allow ssm:* arn:aws:ssm:*", Granted},
		{"ssm.GetParameter", "", "allow ssm:* arn:aws:s3:::b/*", WrongResource},
		{"dynamodb.Query", "", "allow dynamodb:Query arn:aws:dynamodb:*:*:table/t/index/*", Granted},
		{"ec2.DescribeSubnets", "", "allow ec2:* arn:aws:ec2:*:*:subnet/*", WrongResource},
		{"ec2.DescribeSubnets", "", "allow ec2:* ${Anything}", Granted},
		{"ecs.ListServices", "", "allow ecs:* arn:aws:ecs:*:*:cluster/c", WrongResource},
		{"ecs.ListServices", "", "allow ecs:* arn:aws:ecs:*:*:service/c/*", Granted},
		{"opensearch.DescribeDomain", "", "allow es:DescribeElasticsearchDomain *", Granted},
		{"s3.DeleteObject", "", "allow s3:* *, deny s3:Delete* *", Denied},
		{"s3.DeleteObject", "", "allow s3:* *, deny s3:Delete* arn:aws:s3:::b/*", Granted},
		{"s3.DeleteObject", "Bucket=b", "allow s3:* *, deny s3:Delete* arn:aws:s3:::b/*", Denied},
		{"s3.DeleteObject", "Bucket=b", "allow s3:* *, deny s3:Delete* arn:aws:s3:::b/audit/*", Granted},
		{"s3.DeleteObject", "", "allow s3:* arn:aws:s3:::${B}/x/*, deny s3:Delete* arn:aws:s3:::${B}/*", Denied},
		{"s3.DeleteObject", "", "allow s3:* arn:aws:s3:::${...}/*, deny s3:Delete* arn:aws:s3:::${...}/*", Granted},
		{"s3.DeleteObject", "", "allow s3:* *, deny ${Action} *", Granted},
		{"ssm.DeleteParameter", "Name=/a/b", "allow ssm:* *, deny ssm:Delete* arn:aws:ssm:*:*:parameter/a/*", Denied},
	} {
		var policy model.Policy
		for text := range strings.SplitSeq(test.statements, ",") {
			policy.Statements = append(policy.Statements, statement(text))
		}
		needs, _ := Needs(operationNamed(test.operation), arguments(test.arguments))
		if got := Decide(&model.Role{Policies: []model.Policy{policy}}, needs[0]).Verdict; got != test.want {
			t.Errorf("%s(%s) under %s: verdict %d, want %d", test.operation, test.arguments, test.statements, got, test.want)
		}
	}
}

// The tables that are written by hand must agree with those that are generated.
func TestWrittenTablesNameWhatExists(t *testing.T) {
	checkActions := func(names string) {
		for name := range strings.FieldsSeq(names) {
			if FindAction(name) == nil {
				t.Errorf("there is no action %s", name)
			}
		}
	}
	checkOperation := func(name string) *api.Operation {
		operation := operationNamed(name)
		if operation == nil || operation.String() != name {
			t.Fatalf("there is no operation %s", name)
		}
		return operation
	}
	for _, table := range []map[string]string{renamedActions, keyActions} {
		for operation, actions := range table {
			checkOperation(operation)
			checkActions(actions)
		}
	}
	for operation, action := range s3Actions() {
		checkOperation("s3." + operation)
		checkActions("s3:" + action)
	}
	for service, actions := range taggingActions {
		checkActions(actions)
		if !slices.Contains(api.Names(), service) {
			t.Errorf("there is no service %s", service)
		}
	}
	for operation := range invokers {
		checkOperation(operation)
	}
	for operation, paths := range passedRoles {
		for path := range strings.FieldsSeq(paths) {
			path = strings.ReplaceAll(strings.Replace(path, ".*.", ".0.", 1), "*", "S3DestinationConfiguration")
			if _, left := checkOperation(operation).Input.At(path); len(left) > 0 {
				t.Errorf("%s takes no %s", operation, path)
			}
		}
	}
	for _, name := range []string{BasicExecution, VPCExecution, Tracing} {
		if policy, _ := Managed(name, source.Span{}); len(policy.Statements) == 0 {
			t.Errorf("there is no policy %s", name)
		}
	}
}

func TestPatternsAgreeWithRegularExpressions(t *testing.T) {
	matches := func(p, text string) bool {
		return regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".", "${N}", "[^/]*").Replace(p) + "$").MatchString(text)
	}
	patterns := rapid.StringMatching(`([ab/*?]|\$\{N\}){0,5}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b, text := patterns.Draw(t, "a"), patterns.Draw(t, "b"), rapid.StringMatching(`[ab/]{0,5}`).Draw(t, "text")
		p, q := parse(a, "N"), parse(b, "N")
		switch {
		case p.overlaps(parse(text)) != matches(a, text), p.overlaps(q) != q.overlaps(p):
			t.Fatal("overlaps is wrong")
		case matches(a, text) && matches(b, text) && !p.overlaps(q):
			t.Fatal("a shared text is missed")
		case p.covers(q) && matches(b, text) && !matches(a, text):
			t.Fatal("covers is wrong")
		}
	})
}

func FuzzDecide(f *testing.F) {
	f.Add("s3:Get*", "arn:${AWS::Partition}:s3:::${B}/*", "${B}")
	f.Add("${", "arn:::::", "{{")
	f.Fuzz(func(_ *testing.T, action, resource, argument string) {
		allow := model.Statement{Actions: []string{action}, Resources: []model.ARN{Expand(resource, func(id string) (model.ARN, bool) {
			return DeclaredARN("AWS::S3::Bucket", "Arn", id)
		})}}
		deny := allow
		deny.Deny = true
		for _, operation := range []string{"s3.GetObject", "ssm.GetParameter", "ecs.ListServices"} {
			needs, _ := Needs(operationNamed(operation), arguments("Bucket="+argument+" Name="+argument))
			Decide(&model.Role{Policies: []model.Policy{{Statements: []model.Statement{allow, deny}}}}, needs[0])
		}
	})
}
