// Resources are reached through interfaces, registries and callbacks; dead code is left alone.
package main

import (
	"errors"
	"log"
	"os"

	_ "example.com/cases/roots/plugin"
	"example.com/cases/roots/registry"
	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

const legacy = false

type component interface{ Add(constructs.Construct) }

type cache struct{ wait awscdk.Duration }

func (c cache) Add(scope constructs.Construct) {
	awscdk.NewCustomResource(scope, jsii.String("Cache"), &awscdk.CustomResourceProps{
		ServiceToken: shared.Token(), ServiceTimeout: c.wait, Properties: &map[string]any{"Size": 2},
	})
}

func addLegacy(scope constructs.Construct) {
	awscdk.NewCustomResource(scope, jsii.String("Legacy"), &awscdk.CustomResourceProps{ServiceToken: shared.Token()})
}

func run() error {
	app := awscdk.NewApp(nil)
	stack := awscdk.NewStack(app, jsii.String("Roots"), nil)
	for _, c := range []component{cache{shared.Wait()}} {
		c.Add(stack)
	}
	for _, build := range registry.All {
		build(stack)
	}
	if legacy {
		addLegacy(stack)
	}
	props := &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &map[string]any{"Kind": "staged"}}
	switch os.Getenv("STAGE") {
	case "prod":
		props.ServiceTimeout = shared.Wait()
	case "":
		return errors.New("STAGE is not set")
	}
	awscdk.NewCustomResource(stack, jsii.String("OnlyInProd"), props) // expect: missing-service-timeout
	app.Synth(nil)
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
