package aws

import (
	"slices"
	"strings"
)

// TaskRoot is where Lambda unpacks a function's code.
const TaskRoot = "/var/task"

// LayerRoot is where Lambda unpacks a function's layers.
const LayerRoot = "/opt"

// LogStreamVariable holds the name of the log stream, which differs from one instance of a function to the next.
const LogStreamVariable = "AWS_LAMBDA_LOG_STREAM_NAME"

// Variables returns the other environment variables that Lambda always sets for a family of runtimes.
func Variables(family Family) []string {
	all := strings.Fields(`AWS_REGION AWS_DEFAULT_REGION AWS_EXECUTION_ENV AWS_LAMBDA_FUNCTION_NAME AWS_LAMBDA_FUNCTION_VERSION
		AWS_LAMBDA_FUNCTION_MEMORY_SIZE AWS_LAMBDA_LOG_GROUP_NAME AWS_LAMBDA_RUNTIME_API AWS_LAMBDA_INITIALIZATION_TYPE
		AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN LAMBDA_TASK_ROOT LAMBDA_RUNTIME_DIR _HANDLER _X_AMZN_TRACE_ID
		PATH LANG TZ PWD LD_LIBRARY_PATH`)
	switch family {
	case Python:
		return append(all, "PYTHONPATH")
	case Node:
		return append(all, "NODE_PATH")
	default:
		return all
	}
}

// OptionalVariables returns those that Lambda sets for some settings or runtimes, such as tracing and JSON logs.
func OptionalVariables() []string {
	return strings.Fields(`AWS_XRAY_DAEMON_ADDRESS AWS_XRAY_CONTEXT_MISSING _AWS_XRAY_DAEMON_ADDRESS _AWS_XRAY_DAEMON_PORT
		AWS_LAMBDA_LOG_LEVEL AWS_LAMBDA_LOG_FORMAT AWS_LAMBDA_MAX_CONCURRENCY AWS_LAMBDA_METADATA_API AWS_LAMBDA_METADATA_TOKEN
		AWS_ACCESS_KEY AWS_SECRET_KEY AWS_CONTAINER_CREDENTIALS_FULL_URI AWS_CONTAINER_AUTHORIZATION_TOKEN
		NODE_EXTRA_CA_CERTS LC_CTYPE SHLVL`)
}

// pythonPackages are what the Python runtimes add to the standard library: boto3 and the runtime's client, with their dependencies.
var pythonPackages = strings.Fields(`boto3 botocore s3transfer jmespath dateutil urllib3 six awslambdaric simplejson
	snapshot_restore_py pip setuptools pkg_resources`)

// IsPythonRuntimePackage reports whether the Python runtimes have a top-level module that is not a standard one.
func IsPythonRuntimePackage(module string) bool { return slices.Contains(pythonPackages, module) }
