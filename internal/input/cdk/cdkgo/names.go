package cdkgo

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/golang"
)

const (
	corePackage = "github.com/aws/aws-cdk-go/awscdk/v2"
	jsiiPackage = "github.com/aws/jsii-runtime-go"
)

// The classes that get special treatment. A CDK name is written with its package's name, which
// cdkName derives from the import path, so nothing of the user's can be taken for one.
const (
	appClass         = "awscdk.App"
	stageClass       = "awscdk.Stage"
	stackClass       = "awscdk.Stack"
	nestedStackClass = "awscdk.NestedStack"

	customResourceClass    = "awscdk.CustomResource"
	cfnResourceClass       = "awscdk.CfnResource"
	cfnCustomResourceClass = "awscdk.CfnCustomResource"
	generatedResourceClass = "awscloudformation.CfnCustomResource"
	sdkResourceClass       = "customresources.AwsCustomResource"

	providerClass         = "customresources.Provider"
	coreProviderClass     = "awscdk.CustomResourceProvider"
	coreProviderBaseClass = "awscdk.CustomResourceProviderBase"

	functionClass       = "awslambda.Function"
	singletonClass      = "awslambda.SingletonFunction"
	imageFunctionClass  = "awslambda.DockerImageFunction"
	cfnFunctionClass    = "awslambda.CfnFunction"
	nodeFunctionClass   = "awslambdanodejs.NodejsFunction"
	goFunctionClass     = "awscdklambdagoalpha.GoFunction"
	pythonFunctionClass = "awscdklambdapythonalpha.PythonFunction"
	versionClass        = "awslambda.Version"
	aliasClass          = "awslambda.Alias"

	assetClass = "awss3assets.Asset"
	topicClass = "awssns.Topic"
	vpcClass   = "awsec2.Vpc"
)

// resourceClasses can declare a custom resource.
var resourceClasses = []string{customResourceClass, cfnResourceClass, cfnCustomResourceClass, generatedResourceClass, sdkResourceClass}

var functionClasses = []string{
	functionClass, singletonClass, imageFunctionClass, cfnFunctionClass, nodeFunctionClass, goFunctionClass, pythonFunctionClass,
}

// isCDK reports whether an import path is in the CDK or in the constructs library under it.
func isCDK(importPath string) bool {
	return strings.HasPrefix(importPath, "github.com/aws/aws-cdk-go/") || strings.HasPrefix(importPath, "github.com/aws/constructs-go/")
}

// isNag reports whether an import path is in cdk-nag, which reads constructs and changes no property.
func isNag(importPath string) bool {
	return strings.HasPrefix(importPath, "github.com/cdklabs/cdk-nag-go/")
}

// cdkName returns the short name of a member of a CDK package, or "" for any other package.
func cdkName(importPath, member string) string {
	if !isCDK(importPath) {
		return ""
	}
	return golang.LikelyName(importPath) + "." + member
}

// cdkTypeName is cdkName for the "import/path.Name" of a type.
func cdkTypeName(qualified string) string {
	dot := strings.LastIndexByte(qualified, '.')
	return cdkName(qualified[:max(dot, 0)], qualified[dot+1:])
}

// constructedClass returns the class that a function such as awscdk.NewStack_Override constructs, or "".
func constructedClass(function string) (class string, overrides bool) {
	pkg, name, found := strings.Cut(function, ".New")
	if !found {
		return "", false
	}
	name, overrides = strings.CutSuffix(name, "_Override")
	return pkg + "." + name, overrides
}
