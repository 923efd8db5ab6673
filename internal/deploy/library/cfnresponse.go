package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// IsResponseLibrary reports whether a module answers CloudFormation by itself.
func IsResponseLibrary(module string) bool {
	return stdlib.RootOf(module) == "cfnresponse" || stdlib.RootOf(module) == "crhelper" || isNodeResponseModule(module)
}

func isNodeResponseModule(module string) bool {
	return strings.HasPrefix(module[strings.LastIndexByte(module, '/')+1:], "cfn-response")
}

// sendParameters are the parameters of cfnresponse.send; Node's takes the first six.
var sendParameters = []string{"event", "context", "responseStatus", "responseData", "physicalResourceId", "noEcho", "reason"}

// responseModuleMember returns a member of cfnresponse or cfn-response, or nil for a function.
func (l *Library) responseModuleMember(name string) eval.Value {
	switch name {
	case "SUCCESS", "FAILED":
		return eval.String(name)
	case "send", "http", "json", "urllib3":
		return nil
	}
	if l.mayHaveOtherResponseModule() || l.Function.Language != aws.Python {
		return nil
	}
	return eval.NoSuchMember
}

// mayHaveOtherResponseModule reports whether a layer may supply a module of its own under the well-known name.
func (l *Library) mayHaveOtherResponseModule() bool { return l.Function.Layered && !l.Function.Inline }

// sendResponse is cfnresponse.send, and the part of Node's send that it shares.
func sendResponse(l *Library, c *eval.Call) eval.Results {
	arg := func(position int) eval.Value { return c.Arg(position, sendParameters[position]) }
	event, context, status, data, id, noEcho, reason := arg(0), arg(1), arg(2), arg(3), arg(4), arg(5), arg(6)
	st, name := c.State, c.Callee.Path
	hasEvent := l.OriginsOf(st, event).Has(origin.ResponseURL | eval.Unread)
	_, contextIsScalar := context.(*eval.Scalar)
	hasContext := context != nil && (!contextIsScalar || eval.IsNothing(context))
	switch {
	case !hasEvent || !hasContext:
		return st.Crash(eval.MisusedLibrary, c.Span, name+" is called without the event and the context", "TypeError", "KeyError")
	case l.Function.Language != aws.Python:
	case data == nil:
		return st.Crash(eval.Crashed, c.Span, name+" is called without its argument responseData", "TypeError")
	case python.Unencodable(l.Machine, st, status, data, id, reason) != "":
		return python.NotSerializable(c, status, data, id, reason)
	case !l.mayHaveOtherResponseModule():
		for _, named := range c.Named {
			if !slices.Contains(sendParameters, named.Name) {
				return st.Crash(eval.Crashed, c.Span, name+" has no parameter "+named.Name, "TypeError")
			}
		}
	}
	return l.respond(c, reply{via: name, status: status, data: data, id: id, noEcho: noEcho, fallback: l.logStream()}).Giving(l.OrNothing(nil))
}

// sendFromNode is send in cfn-response and its relatives. The one on npm returns nothing.
// The others, and the one that CloudFormation supplies, return a promise.
func sendFromNode(l *Library, c *eval.Call) eval.Results {
	if c.Callee.Path == "cfn-response.send" && !l.Function.Inline && !l.Function.Layered {
		before := c.State.Marks & Delivered
		results := sendResponse(l, c)
		for _, r := range results {
			r.State.Marks = r.State.Marks&^Delivered | before
		}
		return results
	}
	// Bad arguments throw at once in some versions, so a promise must not hide them.
	var thrown eval.Results
	return append(l.Async(c.State, c.Span, func(st *eval.State) eval.Results {
		return sendResponse(l, c.On(st)).Each(func(r eval.Result) eval.Results {
			if r.Exit == eval.Throw {
				thrown = append(thrown, r)
				return nil
			}
			return eval.Results{r}
		})
	}), thrown...)
}
