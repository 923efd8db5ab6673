// Package plugin registers itself when it is loaded.
package plugin

import (
	"example.com/cases/roots/registry"
	"example.com/cases/shared"
	. "github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func init() {
	registry.All = append(registry.All, func(scope constructs.Construct) {
		NewCustomResource(scope, jsii.String("Plugin"), &CustomResourceProps{ // expect: missing-service-timeout
			ServiceToken: shared.Token(),
			Properties:   &map[string]any{"Kind": "plugin"},
		})
	})
}
