package lambdatest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"sync"
	"testing"
)

// Where the function is said to be.
const (
	Region  = "eu-west-1"
	Account = "123456789012"
	StackID = "arn:aws:cloudformation:" + Region + ":" + Account + ":stack/the-stack/00000000-0000-0000-0000-000000000000"

	functionName = "the-function"
	functionARN  = "arn:aws:lambda:" + Region + ":" + Account + ":function:" + functionName
	responseHost = "cloudformation-custom-resource-response-euwest1.s3-eu-west-1.amazonaws.com"
)

// A Request is one of CloudFormation's.
type Request struct {
	Type       string // "Create", "Update" or "Delete"
	PhysicalID string // for Update and Delete
	// Properties are sent as they are, so write numbers and booleans as strings.
	Properties map[string]any
	// OldProperties are for Update; nil means the same.
	OldProperties map[string]any
	// Fails, if set, picks the calls that fail: an AWS call with ErrorCode, and any other with a
	// broken connection.
	Fails     func(Call) bool
	ErrorCode string // AccessDenied if empty
}

func (r Request) event(requestID string) map[string]any {
	withToken := func(properties map[string]any) map[string]any {
		all := map[string]any{"ServiceToken": functionARN}
		maps.Copy(all, properties)
		return all
	}
	event := map[string]any{
		"RequestType": r.Type, "RequestId": requestID, "StackId": StackID, "ServiceToken": functionARN,
		"ResponseURL":  "https://" + responseHost + "/" + requestID + "?X-Amz-Signature=signed",
		"ResourceType": "Custom::Thing", "LogicalResourceId": "Thing", "ResourceProperties": withToken(r.Properties),
	}
	if r.Type != "Create" {
		event["PhysicalResourceId"] = r.PhysicalID
	}
	switch {
	case r.Type != "Update":
	case r.OldProperties != nil:
		event["OldResourceProperties"] = withToken(r.OldProperties)
	default:
		event["OldResourceProperties"] = withToken(r.Properties)
	}
	return event
}

func (r Request) errorCode() string { return cmp.Or(r.ErrorCode, "AccessDenied") }

func notification(t testing.TB, event map[string]any) map[string]any {
	return map[string]any{"Records": []map[string]any{{
		"EventSource": "aws:sns", "EventVersion": "1.0",
		"Sns": map[string]string{
			"Type": "Notification", "MessageId": "the-message", "Timestamp": "2026-01-01T00:00:00.000Z",
			"TopicArn": "arn:aws:sns:" + Region + ":" + Account + ":the-topic", "Message": string(encode(t, event)),
		},
	}}}
}

// An Outcome is what a request led to.
type Outcome struct {
	RequestID string
	// Responses are in order of arrival. CloudFormation waits in vain if there are none.
	Responses []Response
	Calls     []Call // the handler's, not the framework's
	// Invocation is the handler's. It is zero if the framework answered without one.
	Invocation Invocation
	Log        string // what the functions printed
}

// A Response is a PUT to the response URL.
type Response struct {
	Body        []byte
	Header      http.Header
	IsChunked   bool // it has no Content-Length
	ByFramework bool
}

// An Answer is a decoded Response.
type Answer struct {
	Status, Reason, PhysicalResourceID string
	Data                               map[string]any
}

// Answer decodes the body, minding the case of its keys. What is missing or malformed is empty.
func (r Response) Answer() Answer {
	var fields map[string]any
	if json.Unmarshal(r.Body, &fields) != nil {
		return Answer{}
	}
	var answer Answer
	answer.Status, _ = fields["Status"].(string)
	answer.Reason, _ = fields["Reason"].(string)
	answer.PhysicalResourceID, _ = fields["PhysicalResourceId"].(string)
	answer.Data, _ = fields["Data"].(map[string]any)
	return answer
}

// A Call is a request that the handler made, other than its response.
type Call struct {
	Service   string // botocore's name for it, or HTTP
	Operation string // "DeleteQueue", or the HTTP method
	URL       string
	Body      []byte
}

// HTTP is the Service of a call that is not to AWS.
const HTTP = "HTTP"

func (c Call) String() string { return c.Service + " " + c.Operation }

// An Invocation is one run of a function.
type Invocation struct {
	ID, LogStream string
	End           End
	Payload       []byte // the result, or the runtime's account of the error
}

// An End is how an invocation ended.
type End string

// The ends.
const (
	Returned  End = "returned"
	Threw     End = "threw"
	Exited    End = "exited"
	TimedOut  End = "timed out"
	NotLoaded End = "did not load"
)

// An exchange gathers the outcome of a request that is under way.
type exchange struct {
	request Request

	mu      sync.Mutex
	outcome Outcome
}

func (x *exchange) record(change func(*Outcome)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.outcome)
}

func (x *exchange) result() Outcome {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.outcome
}
