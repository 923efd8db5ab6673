package cdk

import (
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
)

// ResourceClasses can declare a custom resource.
var ResourceClasses = []string{
	jsii.CustomResource, jsii.CfnResource, jsii.CfnCustomResource, jsii.GeneratedCfnCustomResource, jsii.AwsCustomResource,
	jsii.V1CustomResource,
}

var functionClasses = []string{
	jsii.Function, jsii.SingletonFunction, jsii.DockerImageFunction, jsii.CfnFunction, jsii.NodejsFunction, jsii.GoFunction, jsii.PythonFunction,
}

func (c *construct) isCoreProvider() bool {
	return c.class == jsii.CoreProvider || c.class == jsii.CoreProviderBase
}

// IsInstance reports whether a value is a construct of a CDK type, if that is known. It decides
// what an Aspect does to custom resources, their parts and functions.
func (s *Synthesis) IsInstance(st *eval.State, v eval.Value, wanted string) (is, known bool) {
	c := s.constructOf(Snapshot{s: s, state: st, value: v})
	switch {
	case c == nil || !jsii.IsCDK(wanted):
		return false, false
	case jsii.Derives(jsii.Construct, wanted), wanted == c.class:
		return true, true
	case !jsii.IsKnown(c.class):
		// A class that is newer than the table, or a third party's, is still none of these.
		return false, c.class != "" && jsii.IsL1(wanted) && !jsii.IsL1(c.class)
	}
	return jsii.Derives(c.class, wanted), jsii.IsKnown(wanted)
}

// InterfaceOf returns the class whose members a value has: its own, or the one that it was imported as.
func (s *Synthesis) InterfaceOf(v eval.Value) string {
	if h := s.handles[v]; h != nil && h.construct != nil && h.construct.importedAs != "" {
		return h.construct.importedAs
	}
	return s.ClassOf(v)
}
