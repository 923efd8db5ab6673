package api

import (
	"slices"
	"testing"
)

func TestEachSDKsSpellingFindsTheService(t *testing.T) {
	for spelling, want := range map[string]string{
		"stepfunctions": "stepfunctions", "sfn": "stepfunctions", "StepFunctions": "stepfunctions",
		"cloudwatch-logs": "logs", "CloudWatchLogs": "logs", "elasticloadbalancingv2": "elbv2", "ELBv2": "elbv2",
		"CognitoIdentityServiceProvider": "cognito-idp", "cognitoidentityprovider": "cognito-idp", "ES": "es",
		"cloudwatch-events": "events", "eventbridge": "events", "configservice": "config", "IotData": "iot-data",
		"runtime.sagemaker": "sagemaker-runtime", "route-53": "route53",
	} {
		if got := Find(spelling); got == nil || got.Name != want {
			t.Errorf("Find(%q) = %v, want %s", spelling, got, want)
		}
	}
	if got := Find("ParameterStore").Operation("GetParameter"); got != nil {
		t.Errorf("found %v in a service that does not exist", got)
	}
}

func TestOperation(t *testing.T) {
	list := Find("s3").Operation("listObjectsV2")
	if list != Find("S3").Operation("list_objects_v2") || list.String() != "s3.ListObjectsV2" || !slices.Contains(list.Listings, "Contents") {
		t.Errorf("ListObjectsV2 is %+v", list)
	}
	if bucket, _ := list.Input.Member("Bucket"); !bucket.Required || bucket.Kind() != String {
		t.Errorf("Bucket is %+v", bucket)
	}
	if token, ok := Find("efs").Operation("CreateFileSystem").Input.Member("CreationToken"); !ok || token.Required {
		t.Errorf("the SDK fills in an idempotency token, but it is %+v", token)
	}
	if got := Find("lambda").Waiter("FunctionUpdatedV2"); got.Name != "GetFunction" {
		t.Errorf("the waiter polls %v", got)
	}
	if got := Find("s3").Resource("Bucket").Members["objects"]; got.Kind != Collection || got.Operation != "ListObjects" {
		t.Errorf("Bucket.objects is %+v", got)
	}
}

func TestPathsIntoAnOutput(t *testing.T) {
	for _, test := range []struct {
		service, operation, path string
		left                     []string
	}{
		{"ec2", "DescribeInstances", "Reservations.0.Instances.0.InstanceId", nil},
		{"ec2", "DescribeInstances", "Reservations.Instances", []string{"Instances"}},
		{"ssm", "GetParameter", "Parameter.Value.Text", []string{"Text"}},
		{"eks", "DescribeCluster", "cluster.tags.kubernetes.io/role", nil},
		{"organizations", "DeletePolicy", "Policy.Id", []string{"Policy", "Id"}},
	} {
		if _, left := Find(test.service).Operation(test.operation).Output.At(test.path); !slices.Equal(left, test.left) {
			t.Errorf("%s leaves %q, want %q", test.path, left, test.left)
		}
	}
}

func TestForCustomResource(t *testing.T) {
	for _, test := range []struct{ service, action, operation, derived string }{
		{"SSM", "getParameter", "ssm.GetParameter", "ssm:GetParameter"},
		{"@aws-sdk/client-cloudwatch-logs", "PutRetentionPolicyCommand", "logs.PutRetentionPolicy", "logs:PutRetentionPolicy"},
		{"ssm", "SendCommand", "ssm.SendCommand", "ssm:SendCommand"},
		{"Lambda", "invoke", "lambda.Invoke", "lambda:Invoke"},
		{"RDS", "describeDbInstances", "rds.DescribeDBInstances", "rds:DescribeDbInstances"},
		{"SSM", "get_parameter", "", "ssm:Get_parameter"},
		{"logs", "putRetentionPolicy", "", "logs:PutRetentionPolicy"},
		{"", "", "", ":"},
	} {
		call, operation := ForCustomResource(test.service, test.action), ""
		if call.Operation != nil {
			operation = call.Operation.String()
		}
		if operation != test.operation || call.DerivedAction != test.derived {
			t.Errorf("%s %s is %q with %s", test.service, test.action, operation, call.DerivedAction)
		}
	}
}

func TestEveryRowDecodes(t *testing.T) {
	for _, name := range Names() {
		service := Find(name)
		if service.Name != name {
			t.Errorf("%s is found as %s", name, service.Name)
		}
		for _, method := range service.Methods() {
			operation := service.Operation(method)
			if operation.Method != method || service.Operation(operation.Name) != operation {
				t.Errorf("%v is the method %s", operation, method)
			}
			operation.Input.Members()
		}
	}
}

func TestNear(t *testing.T) {
	for written, want := range map[string]string{
		"getParamter": "get_parameter", "GetParameter": "get_parameter", "put_parameter_value": "put_parameter",
		"get_parameters_path": "get_parameters_by_path", "fetch_setting": "",
	} {
		if got := Near(written, Find("ssm").Methods()); got != want {
			t.Errorf("Near(%q) = %q, want %q", written, got, want)
		}
	}
}
