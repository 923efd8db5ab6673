// Package spellings has ways of writing a timeout that look alike and are not.
package spellings

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

type settings struct {
	Name    string `json:"Name"`
	Timeout int    `json:"ServiceTimeout"`
}

var newResource = awscdk.NewCustomResource

func cfnOf(c constructs.IConstruct) awscdk.CfnResource {
	return c.Node().DefaultChild().(awscdk.CfnResource)
}

func Build(scope constructs.Construct) {
	declare := func(id string, properties map[string]any) awscdk.CustomResource {
		properties["Name"] = id
		return newResource(scope, &id, &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &properties})
	}
	declare("NilValue", map[string]any{"ServiceTimeout": nil})                                                                    // expect: missing-service-timeout
	declare("Nested", map[string]any{"Config": map[string]any{"ServiceTimeout": 60}})                                             // expect: missing-service-timeout
	cfnOf(declare("Outside", map[string]any{})).AddOverride(jsii.String("ServiceTimeout"), 60)                                    // expect: missing-service-timeout
	cfnOf(declare("OtherKey", map[string]any{})).AddPropertyOverride(jsii.String("Timeout"), 60)                                  // expect: missing-service-timeout
	cfnOf(declare("Dropped", map[string]any{"ServiceTimeout": 60})).AddDeletionOverride(jsii.String("Properties.ServiceTimeout")) // expect: missing-service-timeout
	declare("Computed", map[string]any{"Service" + strings.TrimSpace(" Timeout"): 60})
	declare("Parameter", map[string]any{"ServiceTimeout": awscdk.NewCfnParameter(scope, jsii.String("Wait"), nil).ValueAsString()})

	late := map[string]any{}
	declare("Late", late) // expect: missing-service-timeout
	late["ServiceTimeout"] = 60

	var viaJSON map[string]any
	raw, _ := json.Marshal(settings{"json", 60})
	_ = json.Unmarshal(raw, &viaJSON)
	declare("ViaJSON", viaJSON)

	cased := map[string]any{}
	for key, value := range map[string]any{"serviceTimeout": 60} {
		cased[strings.ToUpper(key[:1])+key[1:]] = value
	}
	declare("Cased", cased)

	sorted, all := map[string]any{}, map[string]any{"ServiceTimeout": 60}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		sorted[key] = all[key]
	}
	declare("Sorted", sorted)

	defer cfnOf(declare("Deferred", map[string]any{})).AddPropertyOverride(jsii.String("ServiceTimeout"), 60)

	byName := map[string]awscdk.CustomResource{"a": declare("ByName", map[string]any{})}
	cfnOf(byName[os.Getenv("PICK")]).AddPropertyOverride(jsii.String("ServiceTimeout"), 60)

	const patience = 3 * time.Minute
	for id, wait := range map[string]awscdk.Duration{
		"Parsed":    awscdk.Duration_Parse(jsii.String("PT2M30S")),
		"Converted": awscdk.Duration_Seconds(jsii.Number(patience.Seconds())),
	} {
		newResource(scope, &id, &awscdk.CustomResourceProps{ServiceToken: shared.Token(), ServiceTimeout: wait, Properties: &map[string]any{"Name": id}})
	}

	seconds := awscdk.NewCfnParameter(scope, jsii.String("Seconds"), &awscdk.CfnParameterProps{Type: jsii.String("Number")})
	newResource(scope, jsii.String("FromToken"), &awscdk.CustomResourceProps{
		ServiceToken: shared.Token(), ServiceTimeout: awscdk.Duration_Seconds(seconds.ValueAsNumber()), Properties: &map[string]any{"Name": "token"},
	})
}
