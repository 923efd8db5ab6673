package cdk

import (
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

func (s *Synthesis) lambdaMethod(c Call, of *construct) eval.Value {
	function := of.lambda()
	if function == nil {
		return nil
	}
	switch c.Member {
	case "currentVersion":
		return s.add(function, &construct{class: jsii.Version, id: exported(c.Member), name: function.name, function: function}).value
	case "latestVersion", "addAlias":
		return s.add(function, &construct{class: jsii.Alias, id: exported(c.Member), name: function.name, function: function}).value
	case "lambda":
		return function.value
	case "addEnvironment":
		function.override(c.Snapshot(1), "Properties", "Environment", "Variables", c.Snapshot(0).Pattern())
		return of.value
	case "addLayers":
		function.override(c.Snapshot(0), "Properties", "Layers")
	case "addEventSource":
		s.addEventSource(function, c.Snapshot(0))
	case "timeout":
		return function.props.field(c.Member).one()
	case "version", "functionArn", "functionName", "edgeArn", "qualifier", "aliasName", "attrArn", "ref":
		if version := of.props.field("version").one(); of.class == jsii.Alias && c.Member == "version" && version != nil {
			return version
		}
		return s.token(tokenSource{kind: versionKind(of), name: function.name, attribute: exported(c.Member), construct: function}, c.Span)
	}
	return nil
}

// versionKind says whether the name of a function, version or alias follows the code.
func versionKind(of *construct) model.RefKind {
	switch {
	case of.class != jsii.Version || of.id != "CurrentVersion" || of.parent != of.function:
		return model.FunctionIdentity
	case isPinned(assetOptionsOf(of.function).field("assetHash")):
		return model.PinnedVersion
	}
	return model.CurrentVersion
}

// isPinned reports whether a custom asset hash stays the same when the files change.
func isPinned(hash Snapshot) bool {
	_, isKnown := hash.Text()
	return isKnown && !hash.Origins().Has(eval.FileContent)
}

// assetOptionsOf returns the struct that can pin the hash of an asset, or of a function's code.
func assetOptionsOf(c *construct) Snapshot {
	switch code := c.props.field("code").handle(); {
	case c.lambda() == nil:
		return c.props
	case code.class == "":
		return c.props.field("bundling")
	default:
		return code.arg(len(code.args) - 1)
	}
}

func (s *Synthesis) addEventSource(function *construct, events Snapshot) {
	if h := events.handle(); h.is(jsii.Core+".aws_lambda_event_sources.SnsEventSource", "") {
		if topic := s.constructOf(h.arg(0)); topic != nil {
			topic.subscribers = append(topic.subscribers, function)
		}
	}
}
