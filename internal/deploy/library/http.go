package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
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
		return l.outside(c.On(st), call, append([]eval.Value{request.url, request.body}, request.others...))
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

const httpVerbs = "get post put patch delete head options"

// vendoredRequests is where botocore once kept a copy of requests.
const vendoredRequests = "botocore.vendored.requests"

func pythonHTTP() table {
	byVerb := func(l *Library, c *eval.Call) eval.Results {
		return l.send(c, httpRequest{eval.String(c.Callee.Member), c.Arg(0, "url"), c.Arg(1, "data", "json", "content"), c.Arguments()})
	}
	byMethod := func(l *Library, c *eval.Call) eval.Results {
		url := l.Concat(c.State, c.Self, l.OrNothing(c.Arg(1, "url")))
		return l.send(c, httpRequest{c.Arg(0, "method"), url, c.Arg(2, "body", "data", "json"), c.Arguments()})
	}
	t := table{}.
		With("urllib3.", "request urlopen request_encode_body request_encode_url", byMethod).
		With("urllib3.", "PoolManager ProxyManager HTTPSConnectionPool HTTPConnectionPool connection_from_url poolmanager.PoolManager", standard(stdlib.Gives("urllib3"))).
		With("", "cfnresponse.http.request connection.request", byMethod)
	for _, module := range []string{"requests.", "httpx."} {
		t.With(module, httpVerbs, byVerb).With(module, "request", byMethod).With(module, "Session session Client", standard(stdlib.Gives("requests")))
	}
	for _, module := range []string{"http.client.", "httplib."} {
		t.With(module, "HTTPSConnection HTTPConnection", standard(stdlib.Gives("connection")))
	}
	for _, module := range []string{"urllib.request.", "urllib2.", "six.moves.urllib.request."} {
		t.With(module, "Request", newURLRequest).With(module, "urlopen urlretrieve open", openURL).With(module, "build_opener", standard(stdlib.Gives("urllib.request")))
	}
	return t
}

func callVendoredRequests(l *Library, c *eval.Call) eval.Results {
	if !l.Function.Layered {
		l.problem(c.Span, "botocore.vendored.requests is an empty stub in every current runtime")
	}
	if b := l.platform.functions["requests"+strings.TrimPrefix(c.Callee.Path, vendoredRequests)]; b != nil {
		return b(l, c)
	}
	return pure(l, c)
}

func newURLRequest(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: "urllib.Request", Fields: []eval.Field{
		{Name: "full_url", Value: l.OrNothing(c.Arg(0, "url"))},
		{Name: "data", Value: l.OrNothing(c.Arg(1, "data"))},
		{Name: "method", Value: l.OrNothing(c.Arg(5, "method"))},
	}}))
}

func openURL(l *Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Arg(0, "url", "fullurl"), func(st *eval.State, target eval.Value) eval.Results {
		request := httpRequest{url: target, method: st.Field(target, "method"), body: st.Field(target, "data")}
		if url := st.Field(target, "full_url"); url != nil {
			request.url = url
		}
		if c.Callee.Member != "urlretrieve" {
			request.body = stdlib.FirstOf(c.Arg(1, "data"), request.body)
		}
		method := st.Gives(request.method)
		switch override := st.Field(target, "get_method"); {
		case override != nil:
			method = l.Invoke(st, c.Span, override)
		case eval.IsNothing(request.method) && request.body == nil:
			method = st.Gives(eval.String("GET"))
		case eval.IsNothing(request.method):
			method = st.Gives(eval.String("POST"))
		}
		return method.Then(func(st *eval.State, method eval.Value) eval.Results {
			request.method = method
			return l.send(c.On(st), request)
		})
	})
}
