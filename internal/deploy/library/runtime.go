package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

const contextObject = "context"

// NodeWithoutCallbacks is the first Node runtime that awaits only what the handler returns.
const NodeWithoutCallbacks = 24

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
	l.environment = l.m.New(st, variables)
}

func (l *Library) setting() eval.Value { return l.fixed(eval.StackFact, "the function's settings") }

func (l *Library) invocationID() eval.Value { return l.fixed(eval.RequestID, "Lambda's request id") }

func (l *Library) problem(span source.Span, message string) {
	l.Log.Problems = append(l.Log.Problems, source.Label{Span: span, Message: message})
}

func (l *Library) newContext(st *eval.State) eval.Value {
	stream, request := "log_stream_name", "aws_request_id"
	if l.Language == ir.JavaScript {
		stream, request = "logStreamName", "awsRequestId"
	}
	return l.m.New(st, eval.Object{Kind: eval.Instance, Path: contextObject, Extra: l.setting(), Fields: []eval.Field{
		{Name: stream, Value: l.logStream()},
		{Name: request, Value: l.invocationID()},
	}})
}

// Invoke calls a handler as its Lambda runtime does, and gives or throws what the invocation
// ends with. Span is the handler's place.
func (l *Library) Invoke(st *eval.State, handler, event eval.Value, span source.Span) eval.Results {
	l.serving = true
	c := &eval.Call{Machine: l.m, State: st, Span: span}
	switch l.Language {
	case ir.Go:
		return l.invokeGo(c, handler, event)
	case ir.JavaScript:
		return l.invokeNode(c, handler, event)
	default:
		c.Args, c.Site = []eval.Value{event, l.newContext(st)}, &ir.Call{}
		return l.m.Apply(handler, c)
	}
}

// The fields of the context that hold how a Node invocation ended.
const (
	invocationResult = "%result"
	invocationError  = "%error"
)

func (l *Library) invokeNode(c *eval.Call, handler, event eval.Value) eval.Results {
	context := l.newContext(c.State)
	callback := &eval.Native{Call: func(c *eval.Call) eval.Results {
		cutsShort := c.State.Field(context, "callbackWaitsForEmptyEventLoop") == eval.False
		return finish(c.State, context, c.Arg(0), c.Arg(1), cutsShort)
	}}
	c.Args = []eval.Value{event, context, callback}
	returned := l.m.Apply(handler, c).Then(l.m.Split).Then(func(st *eval.State, v eval.Value) eval.Results {
		if !st.IsPromise(v) && l.Node < NodeWithoutCallbacks {
			// What foreign code returns may be a promise of the result.
			if _, isUnknown := v.(*eval.Unknown); isUnknown {
				return finish(st, context, nil, v, false)
			}
			return st.Gives(nil)
		}
		return l.m.WhenSettled(st, v, c.Span, func(st *eval.State, rejected bool, v eval.Value) eval.Results {
			if rejected {
				return finish(st, context, &eval.Exception{}, nil, true)
			}
			return finish(st, context, nil, v, true)
		})
	})
	return l.m.Drain(returned).Then(func(st *eval.State, _ eval.Value) eval.Results {
		return l.m.Split(st, st.Field(context, invocationError)).Then(func(st *eval.State, err eval.Value) eval.Results {
			if err != nil && st.Faulted() {
				return st.Throws(err)
			}
			return st.Gives(l.orNothing(st.Field(context, invocationResult)))
		})
	})
}

// finish notes the first outcome of a Node invocation.
func finish(st *eval.State, context, err, result eval.Value, cutsShort bool) eval.Results {
	if cutsShort && !st.Is(eval.Delivered) {
		st.Marks |= eval.CutShort
	}
	ref, ok := context.(eval.Ref)
	switch {
	case !ok || st.Field(ref, invocationResult) != nil || st.Field(ref, invocationError) != nil:
	case !eval.IsNothing(err):
		st.SetField(ref, invocationError, err)
	default:
		st.SetField(ref, invocationResult, firstOf(result, eval.Undefined))
	}
	return st.Gives(eval.Undefined)
}

// endInvocation is context.done, context.succeed and context.fail.
func endInvocation(_ *Library, c *eval.Call) eval.Results {
	if c.Callee.Member == "succeed" {
		return finish(c.State, c.Self, nil, c.Arg(0), true)
	}
	return finish(c.State, c.Self, c.Arg(0), c.Arg(1), true)
}
