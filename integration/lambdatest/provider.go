// Package lambdatest runs custom resource handlers for real, on this machine.
//
// A handler runs under the client that Lambda itself uses (awslambdaric, aws-lambda-ric or
// aws-lambda-go), with the real SDKs and response libraries, and behind the CDK's own framework
// handler if it has a Provider. Only the other ends are stand-ins, all on the loopback interface:
//
//   - Lambda's runtime API hands out invocations, and ends them at the function's timeout.
//   - The response URL keeps what is PUT to it before the invocation ends.
//   - AWS answers each operation with a sample of its output, or with an error that the test asks for.
//   - Any other host answers 200 with an empty JSON object.
//
// The files in launch turn a handler's connections to those stand-ins, and shorten Python's
// sleeps. A handler finds no programs on its PATH. None of that is a sandbox: run only code that
// belongs to the tests. `.ci/run tools` installs the runtimes.
package lambdatest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
	"time"
)

// A Provider is what answers for a custom resource.
type Provider struct {
	Function
	Framework bool // the function is the onEvent handler of a CDK Provider
	Topic     bool // requests arrive through SNS
	// AWS, if set, answers the AWS calls that are not told to fail, in place of the samples.
	// It may be a reverse proxy to moto.
	AWS http.Handler
}

// An UnrunnableError says why a handler cannot be run here, through no fault of its own.
type UnrunnableError struct{ Reason string }

func (e *UnrunnableError) Error() string { return "it cannot be run for real: " + e.Reason }

// A Deployment is a provider that is ready for requests. It takes them one at a time.
type Deployment struct {
	provider  Provider
	handler   *deployedFunction
	framework *deployedFunction // or nil
	requests  int
}

// Deploy prepares a provider, which lasts until the test ends. The error may be an *UnrunnableError.
func Deploy(t testing.TB, provider Provider) (*Deployment, error) {
	t.Helper()
	handler, err := deployFunction(t, provider.Function, provider.AWS)
	if err != nil {
		return nil, err
	}
	d := &Deployment{provider: provider, handler: handler}
	if provider.Framework {
		if d.framework, err = deployFunction(t, frameworkFunction(t, handler.Timeout), nil); err != nil {
			return nil, err
		}
		d.framework.network.callee, handler.isBehindFramework = handler, true
	}
	return d, nil
}

func frameworkFunction(t testing.TB, handlerTimeout time.Duration) Function {
	return Function{
		Runtime: "nodejs22.x", Handler: "framework.onEvent", Timeout: handlerTimeout + 2*startLimit,
		Dir:         tool(t, filepath.FromSlash("npm/node_modules/aws-cdk-lib/custom-resources/lib/provider-framework/runtime")),
		Environment: map[string]string{"USER_ON_EVENT_FUNCTION_ARN": functionARN},
	}
}

// Send makes a request, and returns when the invocation has ended. As in Lambda, the process of
// one request serves the next if it is still alive.
func (d *Deployment) Send(t testing.TB, request Request) Outcome {
	t.Helper()
	d.requests++
	x := &exchange{request: request, outcome: Outcome{RequestID: fmt.Sprintf("the-request-%d", d.requests)}}
	event := request.event(x.outcome.RequestID)
	if d.provider.Topic {
		event = notification(t, event)
	}
	first := d.handler
	if d.framework != nil {
		first = d.framework
	}
	if _, err := first.invoke(x, encode(t, event)); err != nil {
		t.Fatal(err)
	}
	return x.result()
}

// Cool ends the handler's process, so that the next request meets a cold start and a new log stream.
func (d *Deployment) Cool() { d.handler.stop() }

func encode(t testing.TB, document map[string]any) []byte {
	t.Helper()
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
