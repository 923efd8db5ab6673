package rules

import "strings"

// The pages of the platform's documentation that the rules cite.
const (
	userGuide      = "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/"
	resourcePage   = userGuide + "aws-resource-cloudformation-customresource.html"
	responsePage   = userGuide + "crpg-ref-responses.html"
	responseModule = userGuide + "cfn-lambda-function-code-cfnresponsemodule.html"
	providerPage   = "https://docs.aws.amazon.com/cdk/api/v2/docs/aws-cdk-lib.custom_resources-readme.html"
)

// A sample describes a template with one function and one custom resource.
type sample struct {
	runtime    string // python3.13 if empty
	code       string
	settings   string // of the function; a Timeout if empty
	properties string // of the resource, after its token
	framework  bool   // a Provider's function stands in between
	rest       string // further resources and sections
}

// usualProperties leave every rule content.
const usualProperties = `
ServiceTimeout: 120
Revision: 1`

func (s sample) example() Example {
	if s.runtime == "" {
		s.runtime = "python3.13"
	}
	if s.settings == "" {
		s.settings = "\nTimeout: 30"
	}
	if s.properties == "" {
		s.properties = usualProperties
	}
	code := `Resources:
  Handler:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: ` + s.runtime + `
      Handler: index.handler
      Role: !ImportValue handler-role` + indent(s.settings, 6) + `
      Code:
        ZipFile: |` + indent(s.code, 10)
	token := "Handler"
	if s.framework {
		token = "Framework"
		code += `
  Framework: # what the CDK's Provider synthesizes
    Type: AWS::Lambda::Function
    Properties:
      Runtime: nodejs22.x
      Handler: framework.onEvent
      Role: !ImportValue framework-role
      Code: {S3Bucket: assets, S3Key: framework.zip}
      Environment:
        Variables:
          USER_ON_EVENT_FUNCTION_ARN: !GetAtt Handler.Arn`
	}
	code += `
  Setting:
    Type: Custom::Setting
    Properties:
      ServiceToken: !GetAtt ` + token + ".Arn" + indent(s.properties, 6) + s.rest + "\n"
	return Example{Language: "yaml", Code: code}
}

func indent(text string, spaces int) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", spaces))
}

// with returns the example with one piece of it replaced.
func (e Example) with(old, replacement string) Example {
	e.Code = strings.Replace(e.Code, old, replacement, 1)
	return e
}

// soundHandler has no defect; examples put one in.
const soundHandler = `
import boto3, cfnresponse
def handler(event, context):
    status = cfnresponse.SUCCESS
    try:
        ssm = boto3.client("ssm")
        if event["RequestType"] == "Delete":
            ssm.delete_parameters(Names=["/app/mode"])
        else:
            ssm.put_parameter(Name="/app/mode", Value="live", Overwrite=True)
    except Exception:
        status = cfnresponse.FAILED
    cfnresponse.send(event, context, status, {}, "app-mode")`

// echoHandler only answers.
const echoHandler = `
import cfnresponse
def handler(event, context):
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {"Mode": "live"}, "app-mode")`
