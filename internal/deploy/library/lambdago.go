package library

import (
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// LambdaGoModule is the module of Lambda's Go runtime.
const LambdaGoModule = "github.com/aws/aws-lambda-go"

const (
	cfnPackage           = LambdaGoModule + "/cfn"
	lambdaContextPackage = LambdaGoModule + "/lambdacontext"
	cfnEvent             = cfnPackage + ".Event"
	cfnResponse          = cfnPackage + ".Response"
	snsEvent             = LambdaGoModule + "/events.SNSEvent"

	// The paths of what LambdaWrap and LambdaWrapSNS return.
	wrappedHandler    = "cfn.LambdaWrap"
	wrappedSNSHandler = "cfn.LambdaWrapSNS"

	// From this version on, LambdaWrap keeps the id instead of using the log stream name.
	lambdaGoKeepsID = "v1.51.2"
)

var cfnConstants = map[string]string{
	"RequestCreate": "Create", "RequestUpdate": "Update", "RequestDelete": "Delete",
	"StatusSuccess": "SUCCESS", "StatusFailed": "FAILED",
}

// lambdaGoTypes describes the structs of aws-lambda-go, which are not loaded.
var lambdaGoTypes = sync.OnceValue(func() map[string]*ir.Type {
	structOf := func(name, names string, nested ...ir.Field) *ir.Type {
		t := &ir.Type{Kind: ir.StructType, Name: name, Fields: nested}
		for field := range strings.FieldsSeq(names) {
			t.Fields = append(t.Fields, ir.Field{Name: field, JSON: strings.Replace(field, "ID", "Id", 1), OmitEmpty: true})
		}
		return t
	}
	record := structOf("", "EventSource", ir.Field{Name: "SNS", JSON: "Sns", Type: structOf("", "Message TopicArn MessageID Subject")})
	return map[string]*ir.Type{
		cfnEvent: structOf(cfnEvent, `RequestType RequestID ResponseURL ResourceType PhysicalResourceID LogicalResourceID StackID
			ResourceProperties OldResourceProperties`),
		cfnResponse: structOf(cfnResponse, "Status RequestID LogicalResourceID StackID PhysicalResourceID Reason NoEcho Data"),
		snsEvent:    structOf(snsEvent, "", ir.Field{Name: "Records", JSON: "Records", Type: &ir.Type{Kind: ir.ListType, Elem: record}}),
	}
})

// NewGoLoader returns a loader for handlers, which knows the structs of aws-lambda-go.
func NewGoLoader(store *source.Store) *golang.Loader {
	loader := golang.NewLoader(store)
	loader.Structs = lambdaGoTypes()
	return loader
}

// WrappedFunction is the payload of a handler that a library made of the program's own function.
type WrappedFunction struct{ Function eval.Value }

// Contents implements eval.Payload.
func (w WrappedFunction) Contents() eval.Value { return w.Function }

func external(name string) *ir.Type { return &ir.Type{Kind: ir.ExternalType, Name: name} }

func lambdaGo() table {
	wrap := func(l *Library, c *eval.Call) eval.Results {
		site := l.Origin(eval.Source{Kind: origin.Setting, Name: wrappedHandler, Span: c.Span})
		return c.Return(l.Unknown(eval.Unknown{Path: "cfn." + c.Callee.Member, Traits: eval.Truthy, Payload: WrappedFunction{c.Arg(0)}, From: site}))
	}
	return table{
		wrappedHandler:    runWrapped,
		wrappedSNSHandler: runWrappedSNS,
		cfnPackage + ".NewResponse": func(l *Library, c *eval.Call) eval.Results {
			fields := []eval.Field{{Name: "url", Value: l.Data(l.Only(l.Inputs(c), origin.ResponseURL))}, {Name: "Data", Value: eval.Null}}
			for _, name := range []string{"RequestID", "LogicalResourceID", "StackID"} {
				fields = append(fields, eval.Field{Name: name, Value: stdlib.FirstOf(c.State.Field(c.Arg(0), name), l.Unread(eval.Origins{}))})
			}
			return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Type: external(cfnResponse), Fields: fields}))
		},
		cfnResponse + ".Send": func(l *Library, c *eval.Call) eval.Results {
			if o := c.State.Object(c.Self); o != nil && o.Extra == nil && o.Get("url") == nil {
				c.State.Fail(eval.Fault{Kind: eval.MisusedLibrary, Span: c.Span, What: "only a response from cfn.NewResponse knows where to be sent"})
				return c.Return(&eval.Exception{})
			}
			return golang.Marshal(l.Library, c.State, c.Self, c.Span).Then(func(st *eval.State, document eval.Value) eval.Results {
				return l.respondWith(c.On(st), "cfn.Response.Send", document)
			}).Giving(eval.Null)
		},
		lambdaContextPackage + ".FromContext": func(l *Library, c *eval.Call) eval.Results {
			id := eval.Field{Name: "AwsRequestID", Value: l.invocationID()}
			context := l.New(c.State, eval.Object{Kind: eval.Instance, Fields: []eval.Field{id}, Extra: l.setting()})
			return c.Return(l.NewList(c.State, context, eval.True))
		},
		LambdaGoModule + "/lambda.NewHandler": identity,
	}.
		With(cfnPackage+".", "RequestType StatusType", identity).
		With(cfnPackage+".", "LambdaWrap LambdaWrapSNS", wrap).
		With(LambdaGoModule+"/lambda.", "Start StartWithOptions StartHandler StartHandlerFunc", startRuntime(0)).
		With(LambdaGoModule+"/lambda.", "StartWithContext", startRuntime(1))
}

// startRuntime never returns: the runtime takes over, and calls the handler for each request.
func startRuntime(position int) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		return eval.Results{{State: c.State, Value: c.Arg(position), Exit: eval.Halt}}
	}
}

func runWrapped(l *Library, c *eval.Call) eval.Results {
	event := c.Arg(1)
	keepsID := !semver.IsValid(l.Function.LambdaGo) || semver.Compare(l.Function.LambdaGo, lambdaGoKeepsID) >= 0
	answer := func(st *eval.State, status, id, data eval.Value) eval.Results {
		var fallback eval.Value // an old version leaves the id of a failure empty
		if keepsID {
			fallback = stdlib.FirstOf(st.Field(event, "PhysicalResourceID"), st.Field(event, "RequestID"))
		} else if !isFailed(status) {
			fallback = l.logStream()
		}
		return l.respond(c.On(st), reply{via: wrappedHandler, status: status, id: id, data: data, fallback: fallback}).Then(func(st *eval.State, _ eval.Value) eval.Results {
			return st.Gives(l.NewList(st, eval.String(""), eval.Null))
		})
	}
	// The response is the wrapper's doing, so it is placed where the function was wrapped.
	for _, site := range l.Sources(c.Callee.From) {
		c.Span = site.Span.Or(c.Span)
	}
	return l.Invoke(c.State, c.Span, c.Callee.Payload.Contents(), c.Args...).Then(l.Split).Each(func(r eval.Result) eval.Results {
		list := r.State.Object(r.Value)
		switch {
		case r.Exit == eval.Throw:
			return answer(r.State, eval.String("FAILED"), nil, nil)
		case r.Exit != eval.Normal:
			return eval.Results{r}
		case list == nil || len(list.Items) != 3:
			return answer(r.State, l.Unread(eval.Origins{}), l.Unread(eval.Origins{}), l.Unread(eval.Origins{}))
		}
		return l.Split(r.State, list.Items[2]).Then(func(st *eval.State, err eval.Value) eval.Results {
			if golang.IsError(st, err) || st.Object(err) != nil {
				if !st.Faulted() {
					l.Blame(st, c.Span, err, "an error is returned")
				}
				return answer(st, eval.String("FAILED"), list.Items[0], list.Items[1])
			}
			return answer(st, eval.String("SUCCESS"), list.Items[0], list.Items[1])
		})
	})
}

func runWrappedSNS(l *Library, c *eval.Call) eval.Results {
	st := c.State
	records := st.Object(st.Field(c.Arg(1), "Records"))
	if records == nil || len(records.Items) != 1 {
		return foreign(l, c)
	}
	request := l.Decoded(st, st.Field(st.Field(records.Items[0], "SNS"), "Message"))
	return golang.Unmarshal(l.Library, st, request, external(cfnEvent), c.Span).Then(func(st *eval.State, event eval.Value) eval.Results {
		call := c.On(st)
		call.Args = []eval.Value{c.Arg(0), event}
		return runWrapped(l, call)
	})
}
