package jsii

// The modules that crlint knows more about than their names.
const (
	Core            = "aws-cdk-lib"
	Constructs      = "constructs"
	CustomResources = Core + ".custom_resources"
	Lambda          = Core + ".aws_lambda"
	EC2             = Core + ".aws_ec2"
	IAM             = Core + ".aws_iam"

	// AlphaPrefix starts the name of each module that is published by itself.
	AlphaPrefix = "@aws-cdk/"
	GoAlpha     = AlphaPrefix + "aws-lambda-go-alpha"
	PythonAlpha = AlphaPrefix + "aws-lambda-python-alpha"
)

// The classes of the construct tree itself.
const (
	Construct   = Constructs + ".Construct"
	Node        = Constructs + ".Node"
	App         = Core + ".App"
	Stage       = Core + ".Stage"
	Stack       = Core + ".Stack"
	NestedStack = Core + ".NestedStack"
)

// The classes that can declare a custom resource.
const (
	CustomResource             = Core + ".CustomResource"
	CfnResource                = Core + ".CfnResource"
	CfnCustomResource          = Core + ".CfnCustomResource"
	GeneratedCfnCustomResource = Core + ".aws_cloudformation.CfnCustomResource"
	AwsCustomResource          = CustomResources + ".AwsCustomResource"
	// V1CustomResource is a CustomResource that takes a provider for a token, and capitalises its properties.
	V1CustomResource = Core + ".aws_cloudformation.CustomResource"
)

// The classes of providers.
const (
	Provider         = CustomResources + ".Provider"
	CoreProvider     = Core + ".CustomResourceProvider"
	CoreProviderBase = Core + ".CustomResourceProviderBase"
	Topic            = Core + ".aws_sns.Topic"
)

// The classes of functions, and of what they are made from.
const (
	Function            = Lambda + ".Function"
	SingletonFunction   = Lambda + ".SingletonFunction"
	DockerImageFunction = Lambda + ".DockerImageFunction"
	CfnFunction         = Lambda + ".CfnFunction"
	NodejsFunction      = Core + ".aws_lambda_nodejs.NodejsFunction"
	GoFunction          = GoAlpha + ".GoFunction"
	PythonFunction      = PythonAlpha + ".PythonFunction"
	Version             = Lambda + ".Version"
	Alias               = Lambda + ".Alias"
	Runtime             = Lambda + ".Runtime"

	Asset    = Core + ".aws_s3_assets.Asset"
	Duration = Core + ".Duration"
	Vpc      = EC2 + ".Vpc"
)

// The classes of roles and policies.
const (
	Role          = IAM + ".Role"
	CfnRole       = IAM + ".CfnRole"
	Policy        = IAM + ".Policy"
	ManagedPolicy = IAM + ".ManagedPolicy"
)

// AcknowledgePrefix starts the id of a rule in Validations.acknowledge.
const AcknowledgePrefix = "crlint::"
