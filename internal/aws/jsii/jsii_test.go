package jsii

import (
	"slices"
	"testing"
)

func TestNamedClassesAreInTheTable(t *testing.T) {
	for _, class := range []string{
		App, Stage, Stack, NestedStack, CustomResource, CfnResource, CfnCustomResource, GeneratedCfnCustomResource, AwsCustomResource,
		Provider, CoreProvider, CoreProviderBase, Topic, Function, SingletonFunction, DockerImageFunction, CfnFunction, NodejsFunction,
		GoFunction, PythonFunction, Version, Alias, Asset, Vpc,
	} {
		if !Derives(class, Construct) {
			t.Errorf("%s is no construct", class)
		}
	}
	if Derives(Duration, Construct) || Derives(SingletonFunction, Function) || IsKnown(Core+".NewerThanTheTable") {
		t.Error("a class has an ancestor that it lacks in the CDK")
	}
}

func TestMembersAreInherited(t *testing.T) {
	if member, ok := FindMember(PythonFunction, "addEnvironment"); !ok || !slices.Equal(member.Params, []string{"key", "value", PropsParam}) {
		t.Errorf("addEnvironment = %+v, %v", member, ok)
	}
	if member, _ := FindMember(NodejsFunction, "role"); member.Method || !member.Construct {
		t.Errorf("role = %+v, want a property that is a construct", member)
	}
	if got := Module("awslambda"); got != Lambda {
		t.Errorf("Module = %q", got)
	}
}
