package library

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const httpVerbs = "get post put patch delete head options"

// vendoredRequests is where botocore once kept a copy of requests.
const vendoredRequests = "botocore.vendored.requests"

// The paths of the objects that hold a request until it is sent.
const (
	connectionObject = "connection"
	requestObject    = "requests.Request"
)

func pythonHTTP() table {
	byVerb := func(l *Library, c *eval.Call) eval.Results {
		return l.send(c, httpRequest{eval.String(c.Callee.Member), l.urlFrom(c, c.Arg(0, "url")), l.pythonBody(c, 1), c.Arguments()})
	}
	byMethod := func(l *Library, c *eval.Call) eval.Results {
		return l.send(c, httpRequest{c.Arg(0, "method"), l.urlFrom(c, c.Arg(1, "url")), l.pythonBody(c, 2), c.Arguments()})
	}
	t := table{
		requestObject + ".prepare":       standard(stdlib.Receiver),
		connectionObject + ".putrequest": putRequest,
	}.
		With(connectionObject+".", "endheaders send getresponse", finishRequest).
		With("urllib3.", "request urlopen request_encode_body request_encode_url", byMethod).
		With("", "cfnresponse.http.request cfnresponse.http.urlopen "+connectionObject+".request", byMethod).
		With("", "pycurl.Curl", newCurlHandle).With(curlObject+".", "setopt", setCurlOption).With(curlObject+".", "perform perform_rb perform_rs", performCurl)
	for _, module := range []string{"urllib3.", "urllib3.poolmanager.", "urllib3.connectionpool.", "cfnresponse.urllib3."} {
		t.With(module, "PoolManager ProxyManager HTTPSConnectionPool HTTPConnectionPool connection_from_url connection_from_host proxy_from_url", standard(stdlib.Gives("urllib3")))
	}
	for _, module := range []string{"requests.", "requests.api.", "requests.sessions.", "requests.models.", "httpx.", "aiohttp.", "pip._vendor.requests."} {
		t.With(module, httpVerbs, byVerb).With(module, "request stream", byMethod).
			With(module, "Session session Client AsyncClient ClientSession", standard(stdlib.Gives("requests"))).
			With(module, "Request build_request", newRequest).With(module, "prepare_request", identity).With(module, "send", sendPrepared)
	}
	t["botocore.awsrequest.AWSRequest"], t["botocore.httpsession.URLLib3Session"] = newRequest, standard(stdlib.Gives("requests"))
	for _, module := range []string{"http.client.", "httplib.", "six.moves.http_client.", "urllib3.connection."} {
		t.With(module, "HTTPSConnection HTTPConnection", newConnection)
	}
	for _, module := range []string{"urllib.request.", "urllib2.", "six.moves.urllib.request."} {
		t.With(module, "Request", newURLRequest).With(module, "urlopen urlretrieve", openURL).With(module, "build_opener", standard(stdlib.Gives(module+"OpenerDirector")))
		t.With(module+"OpenerDirector.", "open", openURL)
	}
	return t
}

// urlFrom puts the host or base URL of the client, if that is not a module, before a URL.
func (l *Library) urlFrom(c *eval.Call, url eval.Value) eval.Value {
	if l.OriginsOf(c.State, c.Self) == (eval.Origins{}) {
		return l.OrNothing(url)
	}
	return l.Concat(c.State, c.Self, l.OrNothing(url))
}

// pythonBody returns the body among a call's arguments, which is encoded if it is given as json.
func (l *Library) pythonBody(c *eval.Call, position int) eval.Value {
	if document := c.Keyword("json"); !eval.IsNothing(document) && document != c.More {
		return l.Encoded(c.State, l.Snapshot(c.State, document))
	}
	return c.Arg(position, "data", "body", "content")
}

func (l *Library) heldRequest(st *eval.State, path string, method, url, body eval.Value) eval.Value {
	return l.New(st, eval.Object{Kind: eval.Instance, Path: path, Fields: []eval.Field{
		{Name: "method", Value: l.OrNothing(method)}, {Name: "url", Value: l.OrNothing(url)}, {Name: "body", Value: l.OrNothing(body)},
		{Name: "headers", Value: l.Data(eval.Origins{})},
	}})
}

func newRequest(l *Library, c *eval.Call) eval.Results {
	const dataPosition = 4
	return c.Return(l.heldRequest(c.State, requestObject, c.Arg(0, "method"), l.urlFrom(c, c.Arg(1, "url")), l.pythonBody(c, dataPosition)))
}

func sendPrepared(l *Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Arg(0, "request"), func(st *eval.State, prepared eval.Value) eval.Results {
		if st.Field(prepared, "url") == nil {
			return foreign(l, c.On(st))
		}
		body := stdlib.FirstOf(st.Field(prepared, "data"), st.Field(prepared, "body"))
		return l.send(c.On(st), httpRequest{method: st.Field(prepared, "method"), url: st.Field(prepared, "url"), body: body})
	})
}

func newConnection(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: connectionObject, Fields: []eval.Field{
		{Name: "host", Value: l.OrNothing(c.Arg(0, "host"))},
	}}))
}

// startedField holds the request that putrequest has begun on a connection.
const startedField = "%started"

func putRequest(l *Library, c *eval.Call) eval.Results {
	if connection, ok := c.Self.(eval.Ref); ok {
		c.State.SetField(connection, startedField, l.heldRequest(c.State, requestObject, c.Arg(0, "method"), l.urlFrom(c, c.Arg(1, "url")), nil))
	}
	return c.Return(eval.Null)
}

// finishRequest sends a request that was begun by putrequest, once it has its body or its answer is asked for.
func finishRequest(l *Library, c *eval.Call) eval.Results {
	body := c.Arg(0, "message_body", "data")
	return l.Cases(c.State, c.State.Field(c.Self, startedField), func(st *eval.State, started eval.Value) eval.Results {
		if started == nil || eval.IsNothing(body) && c.Callee.Member != "getresponse" {
			return pure(l, c.On(st))
		}
		st.SetField(c.Self.(eval.Ref), startedField, nil)
		return l.send(c.On(st), httpRequest{method: st.Field(started, "method"), url: st.Field(started, "url"), body: body})
	})
}

func callVendoredRequests(l *Library, c *eval.Call) eval.Results {
	if !l.Function.Layered {
		l.noteProblem(c.Span, "botocore.vendored.requests is an empty stub in every current runtime")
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
