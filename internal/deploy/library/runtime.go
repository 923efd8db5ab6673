package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

const contextObject = "context"

// reservedVariables are those that Lambda sets and that are the same for every request.
const reservedVariables = `AWS_REGION AWS_DEFAULT_REGION AWS_EXECUTION_ENV AWS_LAMBDA_FUNCTION_NAME AWS_LAMBDA_FUNCTION_VERSION
	AWS_LAMBDA_FUNCTION_MEMORY_SIZE AWS_LAMBDA_LOG_GROUP_NAME AWS_LAMBDA_RUNTIME_API AWS_LAMBDA_INITIALIZATION_TYPE
	AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN LAMBDA_TASK_ROOT LAMBDA_RUNTIME_DIR _HANDLER _X_AMZN_TRACE_ID
	PATH LANG TZ PWD LD_LIBRARY_PATH PYTHONPATH NODE_PATH`

// SetEnvironment gives the program its variables, to which Lambda adds its own.
func (l *Library) SetEnvironment(st *eval.State, variables eval.Object) {
	setting := l.setting()
	variables.Fields = append(slices.Clip(variables.Fields), eval.Field{Name: "AWS_LAMBDA_LOG_STREAM_NAME", Value: l.logStream()})
	for name := range strings.FieldsSeq(reservedVariables) {
		variables.Fields = append(variables.Fields, eval.Field{Name: name, Value: setting})
	}
	l.Environment = l.New(st, variables)
}

func (l *Library) setting() eval.Value { return l.fixed(origin.Setting, "the function's settings") }

func (l *Library) invocationID() eval.Value { return l.fixed(origin.RequestID, "Lambda's request id") }

func (l *Library) problem(span source.Span, message string) {
	l.Log.Problems = append(l.Log.Problems, source.Label{Span: span, Message: message})
}

// newContext returns the context object, given the names of its fields for the log stream and the request id.
func (l *Library) newContext(st *eval.State, stream, request string) eval.Value {
	return l.New(st, eval.Object{Kind: eval.Instance, Path: contextObject, Extra: l.setting(), Fields: []eval.Field{
		{Name: stream, Value: l.logStream()},
		{Name: request, Value: l.invocationID()},
	}})
}

// Serve calls a handler as its Lambda runtime does, and gives or throws what the invocation
// ends with. Span is the handler's place.
func (l *Library) Serve(st *eval.State, handler, event eval.Value, span source.Span) eval.Results {
	l.serving, l.ErrorsAreFaults = true, true
	return l.platform.invoke(l, &eval.Call{Machine: l.Machine, State: st, Span: span}, handler, event)
}
