// Package registry collects what plugins declare.
package registry

import (
	"github.com/aws/constructs-go/constructs/v10"
)

var All []func(constructs.Construct)
