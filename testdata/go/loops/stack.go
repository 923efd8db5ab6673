// Package loops declares resources from tables, in each kind of loop.
package loops

import (
	"os"
	"strconv"
	"strings"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

type seed struct {
	table string
	wait  awscdk.Duration
}

var regions = map[string]float64{"eu": 60, "us": 0}

func Build(scope constructs.Construct) {
	for _, s := range []seed{
		{table: "Users", wait: shared.Wait()},
		{table: "Orders"}, // expect: missing-service-timeout
	} {
		add(scope, s)
	}

	var ids []*string
	for i := 0; i < 2; i++ {
		id := "Shard" + strconv.Itoa(i)
		ids = append(ids, &id)
	}
	for i := range len(ids) {
		awscdk.NewCustomResource(scope, ids[i], &awscdk.CustomResourceProps{
			ServiceToken: shared.Token(), ServiceTimeout: shared.Wait(), Properties: &map[string]any{"Index": i},
		})
	}

	for region, seconds := range regions {
		props := awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &map[string]any{"Region": region}}
		if seconds > 0 {
			props.ServiceTimeout = awscdk.Duration_Seconds(&seconds)
		}
		awscdk.NewCustomResource(scope, jsii.Sprintf("Replica-%s", region), &props) // expect: missing-service-timeout
	}

	for _, team := range strings.Split(os.Getenv("TEAMS"), ",") {
		awscdk.NewCustomResource(scope, jsii.String("Team"+team), &awscdk.CustomResourceProps{ // expect: missing-service-timeout
			ServiceToken: shared.Token(), Properties: &map[string]any{"Team": team},
		})
	}
}

func add(scope constructs.Construct, s seed) {
	awscdk.NewCustomResource(scope, &s.table, &awscdk.CustomResourceProps{
		ServiceToken: shared.Token(), ServiceTimeout: s.wait, Properties: &map[string]any{"Table": s.table},
	})
}
