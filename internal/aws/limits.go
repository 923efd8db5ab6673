package aws

// Limits and defaults, in seconds.
const (
	MaxServiceTimeout      = 3600
	DefaultFunctionTimeout = 3
	MaxFunctionTimeout     = 900

	// DefaultTotalTimeout is how long a Provider polls its isComplete handler.
	DefaultTotalTimeout = 1800
	// DefaultSDKCallTimeout is the timeout of the function behind AwsCustomResource.
	DefaultSDKCallTimeout = 120
	// DefaultCoreProviderTimeout is the timeout of the function of a CustomResourceProvider.
	DefaultCoreProviderTimeout = 900
)

// Limits of a response, in bytes.
const (
	MaxResponseSize   = 4096
	MaxPhysicalIDSize = 1024
)
