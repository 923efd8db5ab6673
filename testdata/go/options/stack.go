// Package options builds props through functional options, a builder, copies and generics.
package options

import (
	"maps"
	"sync"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
)

type option func(*awscdk.CustomResourceProps)

func withWait(seconds float64) option {
	return func(p *awscdk.CustomResourceProps) { p.ServiceTimeout = awscdk.Duration_Seconds(&seconds) }
}

func declare(scope constructs.Construct, id string, options ...option) {
	props := &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &map[string]any{"Name": id}}
	for _, apply := range options {
		apply(props)
	}
	awscdk.NewCustomResource(scope, &id, props)
}

type builder struct {
	awscdk.CustomResourceProps
	scope constructs.Construct
}

// within has a value receiver, so it leaves the builder that it is called on alone.
func (b builder) within(wait awscdk.Duration) builder {
	b.ServiceTimeout = wait
	return b
}

func (b builder) build(id string) { awscdk.NewCustomResource(b.scope, &id, &b.CustomResourceProps) }

func ptr[T any](v T) *T { return &v }

func orElse[T comparable](v, fallback T) T {
	var zero T
	if v == zero {
		return fallback
	}
	return v
}

func Build(scope constructs.Construct) {
	declare(scope, "With", withWait(90))
	declare(scope, "Without") // expect: missing-service-timeout

	base := builder{scope: scope}
	base.ServiceToken, base.Properties = shared.Token(), &map[string]any{"Kind": "built"}
	base.within(shared.Wait()).build("Built")
	base.build("Base") // expect: missing-service-timeout

	merged := map[string]any{"Kind": "merged"}
	maps.Copy(merged, map[string]any{"ServiceTimeout": ptr(45)})
	awscdk.NewCustomResource(scope, ptr("Merged"), &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &merged})

	delete(merged, "ServiceTimeout")
	awscdk.NewCustomResource(scope, ptr("Deleted"), &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &merged}) // expect: missing-service-timeout

	awscdk.NewCustomResource(scope, ptr("Defaulted"), &awscdk.CustomResourceProps{
		ServiceToken: shared.Token(), ServiceTimeout: orElse(nil, shared.Wait()), Properties: &merged,
	})

	var once sync.Once
	once.Do(func() { declare(scope, "Once", withWait(30)) })
}
