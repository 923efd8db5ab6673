package template

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
)

// What the CDK's providers look like in a template.
const (
	frameworkHandler = "framework.onEvent"
	onEventVariable  = "USER_ON_EVENT_FUNCTION_ARN"
	wrapperHandler   = "__entrypoint__.handler"
	coreHandlerID    = "CustomResourceProviderHandler"
	sdkCallerID      = "AWS679f53fac002430cb0da5b7982bd2287"
)

// hasCDKMarks reports whether the CDK synthesized the template. It never writes a tag, so a
// template that has one was pasted from its output and is now kept by hand.
func (t *Template) hasCDKMarks() bool {
	if t.root.Style == tree.Block && (strings.Contains(t.File.Content, ": !Ref ") || strings.Contains(t.File.Content, ": !GetAtt ")) {
		return false
	}
	if strings.Contains(t.parameters["BootstrapVersion"].Get("Default").Scalar(), "cdk-bootstrap") {
		return true
	}
	return slices.ContainsFunc(t.resources, func(r *Resource) bool {
		return r.Type == "AWS::CDK::Metadata" || r.node.Get("Metadata", "aws:cdk:path") != nil
	})
}

// cdkVersion reads the library's version from the list of constructs that the CDK reports.
func (t *Template) cdkVersion() string {
	metadata := t.byID["CDKMetadata"]
	if metadata == nil {
		return ""
	}
	packed := strings.TrimPrefix(metadata.property("Analytics").Scalar(), "v2:deflate64:")
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return ""
	}
	const enough = 256 // the library comes first
	start, _ := io.ReadAll(io.LimitReader(reader, enough))
	version, _, found := strings.Cut(strings.ReplaceAll(string(start), "{", ""), "!aws-cdk-lib")
	if !found || !consistsOf(version, func(r rune) bool { return isDigit(r) || r == '.' }) {
		return ""
	}
	return version
}

// constructPath returns the path of the construct that the user wrote, if the template tells.
func (r *Resource) constructPath() string {
	own := strings.TrimSuffix(r.node.Get("Metadata", "aws:cdk:path").Scalar(), "/Default")
	if r.callsSDK() {
		return strings.TrimSuffix(own, "/Resource")
	}
	return own
}

// isCurrentVersionID recognises the logical id of currentVersion, which ends in a hash of the function.
func isCurrentVersionID(id string) bool {
	const hashLength = 32
	return len(id) > hashLength && consistsOf(id[len(id)-hashLength:], isLowerHex)
}

// hasPathHash recognises a logical id that the CDK made from a construct path.
func hasPathHash(id string) bool {
	const hashLength = 8
	return len(id) > hashLength && consistsOf(id[len(id)-hashLength:], isUpperHex)
}

func (r *Resource) isFramework() bool {
	return r.property("Handler").Scalar() == frameworkHandler && r.variable(onEventVariable) != nil
}

func (r *Resource) providerKind() model.ProviderKind {
	switch {
	case strings.HasPrefix(r.ID, sdkCallerID):
		return model.SDKCaller
	case r.property("Handler").Scalar() == wrapperHandler:
		return model.Core
	case strings.Contains(r.ID, coreHandlerID) && hasPathHash(r.ID):
		return model.CoreUnwrapped
	}
	return model.Direct
}

// totalTimeout reads a Provider's totalTimeout from the retry policy of its waiter.
func (r *Resource) totalTimeout() model.Value {
	for _, waiter := range r.referenced(r.variable("WAITER_STATE_MACHINE_ARN")) {
		node := waiter.property("DefinitionString")
		definition := waiter.scope().pattern(node)
		interval, attempts := numberAfter(definition, `"IntervalSeconds"`), numberAfter(definition, `"MaxAttempts"`)
		if interval > 0 && attempts > 0 {
			return model.Value{Kind: model.Number, Text: strconv.Itoa(interval * attempts), Span: node.Span}
		}
	}
	return unread(r.Span)
}

func numberAfter(text, key string) int {
	_, rest, _ := strings.Cut(text, key)
	rest = strings.TrimLeft(rest, ": ")
	n, _ := strconv.Atoi(strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, isDigit)))
	return n
}

// stagedAsset finds an asset that the CDK staged: through the assembly if there is one, else
// beside the template.
func (r *Resource) stagedAsset(key string) (string, *model.Unseen) {
	t := r.template
	declared := r.node.Get("Metadata", "aws:asset:path").Scalar()
	if t.unit.Assets != nil {
		return t.unit.Assets.Locate(filepath.Dir(t.File.Path), key, declared)
	}
	names := []string{declared}
	if stem := strings.TrimSuffix(path.Base(key), ".zip"); hasDigest(stem) {
		asset := aws.AssetPrefix + stem
		names = append(names, asset, asset+".zip", "../"+asset, "../"+asset+".zip")
	}
	for _, name := range names {
		if isLocalPath(name) {
			if _, err := t.set.store.Stat(t.localPath(name)); err == nil {
				return t.localPath(name), nil
			}
		}
	}
	return "", nil
}

// recogniseCDK marks AwsCustomResource and the resources that the CDK makes for its own constructs.
func (r *Resource) recogniseCDK(resource *model.Resource) {
	first := resource.Providers[0]
	if first.Kind == model.SDKCaller || r.callsSDK() {
		resource.SDKCalls = r.sdkCalls()
		for _, provider := range resource.Providers {
			provider.Kind, provider.Library, provider.Unseen = model.SDKCaller, true, nil
		}
	}
	handlerID := ""
	if first.Handler != nil {
		handlerID = first.Handler.ID
	}
	if (r.template.synthesized || hasPathHash(r.ID) || hasPathHash(handlerID)) && r.isCDKOwn(handlerID) {
		resource.Library = true
		for _, provider := range resource.Providers {
			provider.Library = true
		}
	}
}

func (r *Resource) isCDKOwn(handlerID string) bool {
	// Users pick these type names too, so the handler must be the CDK's as well.
	servedBy := func(prefix string) bool { return handlerID == "" || strings.HasPrefix(handlerID, prefix) }
	switch name := strings.TrimPrefix(r.Type, aws.CustomTypePrefix); name {
	case "Trigger":
		return servedBy("AWSCDKTrigger")
	case "LogRetention":
		return servedBy("LogRetentionaae0aa3c")
	case "S3BucketNotifications":
		return servedBy("BucketNotificationsHandler")
	case "S3AutoDeleteObjects", "CDKBucketDeployment", "CrossRegionExportWriter", "CrossRegionExportReader",
		"VpcRestrictDefaultSG", "DynamoDBReplica", "DescribeCognitoUserPoolClient", "CloudwatchLogResourcePolicy",
		"CrossAccountZoneDelegation", "CrossRegionStringParameterReader", "DeleteExistingRecordSet",
		"ECRAutoDeleteImages", "ElasticsearchAccessPolicy", "OpenSearchAccessPolicy", "GluePartitionIndex",
		"S3ObjectCopy", "SyntheticsAutoDeleteUnderlyingResources", "UserPoolCloudFrontDomainName":
		return true
	default:
		return strings.HasPrefix(name, "AWSCDK") || strings.Contains(r.ID, "CertificateRequestorResource") || r.isCDKCall()
	}
}

// cdkCalls are the plain AwsCustomResources of aws-cdk-lib: a part of the logical id, and one of the call.
var cdkCalls = []struct{ id, call string }{
	{"EnableDns", "VpcEndpointService"}, // VpcEndpointServiceDomainName makes three
	{"GetNames", "VpcEndpointService"},
	{"StartVerification", "VpcEndpointService"},
	{"CustomResource", `"Name":"group-name","Values":["GlobalAccelerator"]`}, // EndpointGroup.connectionsPeer
	{"DeploymentConfig", `"computePlatform":"Lambda"`},                       // CustomLambdaDeploymentConfig
}

// isCDKCall recognises the AwsCustomResources that the CDK makes under the default type.
func (r *Resource) isCDKCall() bool {
	if r.Type != aws.SDKCallType {
		return false
	}
	call := r.scope().pattern(r.property("Create"))
	return slices.ContainsFunc(cdkCalls, func(own struct{ id, call string }) bool {
		return strings.Contains(r.ID, own.id) && strings.Contains(call, own.call)
	})
}
