package serverless

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// What the framework supplies where the configuration is silent.
const (
	defaultTimeout = "6"
	defaultRoleID  = "IamRoleLambdaExecution"
)

// packagers are the plugins that are known to leave the functions' role alone.
var packagers = []string{
	"serverless-bundle", "serverless-dotenv-plugin", "serverless-esbuild", "serverless-offline", "serverless-plugin-typescript",
	"serverless-prune-plugin", "serverless-pseudo-parameters", "serverless-python-requirements", "serverless-webpack",
}

// A converter makes the resources that the framework generates.
type converter struct {
	*resolver
	provider *tree.Node
	plugins  []string
	at       source.Span // of the service's name
}

func (c converter) generatedResources() *tree.Node {
	resources := record(c.at, "", nil)
	var functions []tree.Field
	for _, section := range c.resolve(c.root.Get("functions")).Elements() {
		if isRecord(section) {
			functions = append(functions, section.Fields...)
		}
	}
	role := c.defaultRole(functions)
	set(resources, defaultRoleID, role)
	for _, function := range functions {
		at := function.Key.Span
		resource := record(at, "Type", text(at, aws.FunctionType))
		set(resource, "Properties", c.properties(function, role != nil))
		resources.Fields = append(resources.Fields, tree.Field{Key: text(at, logicalID(function.Key.Text)), Value: resource})
	}
	return resources
}

func logicalID(name string) string {
	name = strings.NewReplacer("-", "Dash", "_", "Underscore").Replace(name)
	first := min(len(name), 1)
	return strings.ToUpper(name[:first]) + name[first:] + "LambdaFunction"
}

func (c converter) properties(function tree.Field, hasDefaultRole bool) *tree.Node {
	own, at := function.Value, function.Key.Span
	if !isRecord(own) || !isRecord(c.provider) {
		return unknown(at)
	}
	setting := func(name string) *tree.Node { return cmp.Or(own.Get(name), c.provider.Get(name)) }
	properties := record(at, "Code", c.code(own, at))
	set(properties, "FunctionName", cmp.Or(own.Get("name"), c.defaultName(function.Key)))
	set(properties, "Timeout", cmp.Or(setting("timeout"), &tree.Node{Kind: tree.Number, Text: defaultTimeout, Span: at}))
	set(properties, "Layers", setting("layers"))
	set(properties, "Events", own.Get("events")) // as in SAM; it tells that others call the function
	set(properties, "Role", c.roleOf(own, hasDefaultRole))
	if own.Get("image") == nil {
		set(properties, "Handler", own.Get("handler"))
		// The default is a version of Node.js that depends on the framework's.
		set(properties, "Runtime", cmp.Or(setting("runtime"), join(at, text(at, "nodejs"), unknown(at))))
	} else if command := own.Get("image", "command"); command != nil {
		set(properties, "ImageConfig", record(at, "Command", command))
	}
	variables := merge(c.provider.Get("environment"), own.Get("environment"))
	if shared := c.provider.Get("environment"); shared != nil && !isRecord(shared) || c.hasPluginOutside(packagers) || slices.Contains(c.plugins, "serverless-dotenv-plugin") {
		variables = merge(record(at, "Fn::Transform", text(at, "")), variables) // there may be more
	}
	if variables != nil {
		set(properties, "Environment", record(at, "Variables", variables))
	}
	if subnets := setting("vpc").Get("subnetIds"); subnets != nil {
		config := record(at, "SubnetIds", subnets)
		set(config, "SecurityGroupIds", setting("vpc").Get("securityGroupIds"))
		set(properties, "VpcConfig", config)
	}
	return properties
}

func (c converter) hasPluginOutside(known []string) bool {
	return slices.ContainsFunc(c.plugins, func(plugin string) bool { return !slices.Contains(known, plugin) })
}

func (c converter) defaultName(key *tree.Node) *tree.Node {
	service := c.resolve(c.root.Get("service"))
	return join(key.Span, cmp.Or(service.Get("name"), service), text(key.Span, "-"), unknown(key.Span), text(key.Span, "-"+key.Text))
}

// code says where a function's package is: an artifact, an image, or the service's directory.
func (c converter) code(own *tree.Node, at source.Span) *tree.Node {
	if image := own.Get("image"); image != nil {
		name := cmp.Or(image.Get("uri"), image.Get("name"), image)
		if built := c.provider.Get("ecr", "images", name.Scalar()); built.Get("path") != nil {
			name = text(built.Span, path.Join(built.Get("path").Scalar(), cmp.Or(built.Get("file").Scalar(), "Dockerfile")))
		}
		return record(at, "ImageUri", name)
	}
	return cmp.Or(own.Get("package", "artifact"), c.resolve(c.root.Get("package", "artifact")), own.Get("module"), text(at, "."))
}

func (c converter) roleOf(own *tree.Node, hasDefaultRole bool) *tree.Node {
	role := cmp.Or(own.Get("role"), c.sharedRole())
	switch {
	case role == nil && hasDefaultRole:
		return record(own.Span, "Fn::GetAtt", text(own.Span, defaultRoleID+".Arn"))
	case role == nil:
		return unknown(own.Span)
	case role.IsScalar() && !strings.HasPrefix(role.Text, "arn:"):
		return record(role.Span, "Fn::GetAtt", text(role.Span, role.Text+".Arn"))
	}
	return role
}

// sharedRole returns the role that the provider section names for all functions, or nil.
func (c converter) sharedRole() *tree.Node {
	if role := c.provider.Get("iam", "role"); role != nil && !isRecord(role) {
		return role
	}
	return c.provider.Get("role")
}

// defaultRole returns the role that the framework makes. It is nil if an event or a plugin may add to it.
func (c converter) defaultRole(functions []tree.Field) *tree.Node {
	hasGrants := func(function tree.Field) bool {
		return !isRecord(function.Value) || slices.ContainsFunc([]string{"events", "destinations", "onError", "kmsKeyArn", "fileSystemConfig", "tracing"},
			func(key string) bool { return function.Value.Get(key) != nil })
	}
	if iam := c.provider.Get("iam"); !isRecord(c.provider) || iam != nil && !isRecord(iam) || c.sharedRole() != nil ||
		c.provider.Get("tracing") != nil || c.provider.Get("kmsKeyArn") != nil || c.hasPluginOutside(packagers) || slices.ContainsFunc(functions, hasGrants) {
		return nil
	}
	at, settings := c.at, c.provider.Get("iam", "role")
	allow := func(action string) *tree.Node {
		statement := record(at, "Effect", text(at, "Allow"))
		set(statement, "Action", text(at, action))
		return statement
	}
	trust := allow("sts:AssumeRole")
	set(trust, "Principal", record(at, "Service", text(at, "lambda.amazonaws.com")))
	managed := list(at, text(at, "arn:aws:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole")) // logs, and network interfaces
	managed.Items = append(managed.Items, cmp.Or(settings.Get("managedPolicies"), c.provider.Get("iamManagedPolicies")).Elements()...)
	properties := record(at, "AssumeRolePolicyDocument", record(at, "Statement", list(at, trust)))
	set(properties, "ManagedPolicyArns", managed)
	if statements := cmp.Or(settings.Get("statements"), c.provider.Get("iamRoleStatements")); statements != nil {
		set(properties, "Policies", list(statements.Span, record(statements.Span, "PolicyDocument", record(statements.Span, "Statement", statements))))
	}
	role := record(at, "Type", text(at, "AWS::IAM::Role"))
	set(role, "Properties", properties)
	return role
}
