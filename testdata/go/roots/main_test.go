package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func helper(scope constructs.Construct) {
	awscdk.NewCustomResource(scope, jsii.String("InTest"), &awscdk.CustomResourceProps{ServiceToken: jsii.String("token")})
}
