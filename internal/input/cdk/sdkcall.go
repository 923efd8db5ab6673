package cdk

import (
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/model"
)

// installFlag is the setting of cdk.json that gives installLatestAwsSdk its default.
const installFlag = "@aws-cdk/customresources:installLatestAwsSdkDefault"

func (b *builder) sdkCalls(props Snapshot) *model.SDKCalls {
	calls := &model.SDKCalls{
		Create: b.sdkCall(props.field("onCreate")), Update: b.sdkCall(props.field("onUpdate")), Delete: b.sdkCall(props.field("onDelete")),
		InstallsLatest: b.value(props.field("installLatestAwsSdk")),
	}
	if props.field("onCreate").isUnset() {
		calls.Create = calls.Update
	}
	if calls.InstallsLatest.Kind == model.Absent {
		calls.InstallsLatest = model.Value{Kind: model.Unknown, Span: props.span}
		if installs, isSet := b.Context[installFlag]; isSet {
			calls.InstallsLatest = model.Value{Kind: model.Bool, Text: strconv.FormatBool(installs), Span: props.span}
		}
	}
	return calls
}

func (b *builder) sdkCall(d Snapshot) *model.SDKCall {
	if d.isUnset() {
		return nil
	}
	call := &model.SDKCall{
		Parameters: b.value(d.field("parameters")), OutputPaths: b.value(d.field("outputPaths")),
		IgnoredErrors: b.value(d.field("ignoreErrorCodesMatching")), AssumesRole: !d.field("assumedRoleArn").isUnset(), Span: d.span,
	}
	call.Service, _ = d.field("service").Text()
	call.Action, _ = d.field("action").Text()
	const idClass = jsii.CustomResources + ".PhysicalResourceId"
	switch id := d.field("physicalResourceId"); {
	case id.handle().is(idClass, "of"):
		call.ID = b.value(id.handle().arg(0))
	case id.handle().is(idClass, "fromResponse"):
		call.IDFromResponse = id.handle().arg(0).Pattern()
	default:
		call.ID = b.value(id)
	}
	for parameter := range call.Parameters.All() {
		call.UsesID = call.UsesID || strings.Contains(parameter.Text, aws.PhysicalIDReference)
	}
	return call
}
