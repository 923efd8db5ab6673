package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
)

// An httpRequest is a request in any client library.
type httpRequest struct {
	method, url, body eval.Value
	others            []eval.Value // headers and the like
}

// send makes an HTTP request, which is the response if it goes to the response URL.
func (l *Library) send(c *eval.Call, request httpRequest) eval.Results {
	if l.OriginsOf(c.State, request.url).Has(origin.ResponseURL) {
		// That the PUT itself can fail is nothing that a handler could mend.
		return l.respondOver(c, request).Giving(l.Unknown(eval.Unknown{Traits: eval.Truthy}))
	}
	return l.Cases(c.State, request.method, func(st *eval.State, v eval.Value) eval.Results {
		method, _ := eval.TextOf(st.Deref(v))
		call := Call{Name: "HTTP " + strings.ToUpper(method), Channel: HTTP, Effect: Runs}
		switch call.Name {
		case "HTTP GET", "HTTP HEAD", "HTTP OPTIONS":
			call.Effect = Reads
		case "HTTP DELETE":
			call.Effect = Removes
		case "HTTP PUT", "HTTP PATCH":
			call.Effect = Configures
		case "HTTP POST":
		default:
			call.Name = "an HTTP request"
		}
		return l.outsideCall(c.On(st), call, append([]eval.Value{request.url, request.body}, request.others...))
	})
}

const sampleResponseHost = "cloudformation-custom-resource-response-useast1.s3.us-east-1.amazonaws.com"

// SampleResponseURL has the form of every response URL, so that a handler's checks of it can be decided.
const SampleResponseURL = "https://" + sampleResponseHost + "/request?X-Amz-Signature=0"

// parseURL gives an object, since Node handlers add their request options to it.
func parseURL(l *Library, c *eval.Call) eval.Results {
	from := l.OriginsOf(c.State, c.Args...)
	url := eval.Object{Kind: eval.Instance, Extra: l.Unknown(eval.Unknown{From: from, Traits: eval.Truthy})}
	if l.Function.Language == aws.Node {
		url.Kind = eval.Dict
	}
	if text, _ := eval.TextOf(c.Arg(0)); text == SampleResponseURL {
		parts := map[aws.Family][]string{
			aws.Python: {"scheme", "https", "netloc", sampleResponseHost, "hostname", sampleResponseHost},
			aws.Node:   {"protocol", "https:", "host", sampleResponseHost, "hostname", sampleResponseHost},
			aws.Go:     {"Scheme", "https", "Host", sampleResponseHost},
		}
		for part := range slices.Chunk(parts[l.Function.Language], 2) {
			url.Fields = append(url.Fields, eval.Field{Name: part[0], Value: eval.String(part[1]).With(from)})
		}
	}
	return c.Return(l.AsResult(c, l.New(c.State, url)))
}
