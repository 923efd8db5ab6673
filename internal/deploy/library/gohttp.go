package library

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	goRequest     = "net/http.Request"
	retryableHTTP = "github.com/hashicorp/go-retryablehttp."
	restyClient   = "resty:client"
)

func goHTTP() table {
	newRequest := func(first int) behaviour {
		return func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.AsResult(c, l.New(c.State, eval.Object{Kind: eval.Instance, Path: goRequest, Fields: []eval.Field{
				{Name: "Method", Value: l.OrNothing(c.Arg(first))},
				{Name: "URL", Value: l.OrNothing(c.Arg(first + 1))},
				{Name: "Body", Value: l.OrNothing(c.Arg(first + 2))},
				{Name: "Header", Value: l.Data(eval.Origins{})},
			}})))
		}
	}
	byVerb := func(l *Library, c *eval.Call) eval.Results {
		method := eval.String(strings.TrimSuffix(c.Callee.Member, "Form"))
		return l.Deliver(c, func(c *eval.Call) eval.Results { return l.send(c, httpRequest{method, c.Arg(0), c.Arg(2), c.Args}) })
	}
	return table{
		"net/url.Parse":                         parseURL,
		"net/http.NewRequest":                   newRequest(0),
		"net/http.NewRequestWithContext":        newRequest(1),
		"golang.org/x/net/context/ctxhttp.Do":   sendGoRequest,
		retryableHTTP + "NewRequest":            newRequest(0),
		retryableHTTP + "NewRequestWithContext": newRequest(1),
		retryableHTTP + "FromRequest":           identity,
	}.
		With(goRequest+".", "WithContext Clone", standard(stdlib.Receiver)).
		With("net/http.", "Client.Do DefaultTransport.RoundTrip Transport.RoundTrip", sendGoRequest).
		With("net/http.", "Get Head Post PostForm Client.Get Client.Head Client.Post Client.PostForm", byVerb).
		With("", retryableHTTP+"NewClient "+retryableHTTP+"Client.StandardClient net/http.Client.StandardClient", standard(stdlib.Gives("net/http.Client"))).
		With("", "github.com/go-resty/resty/v2.New github.com/go-resty/resty/v2.NewWithClient resty.dev/v3.New", standard(stdlib.Gives(restyClient)))
}

// isGoRequest reports whether a value is an *http.Request, made by NewRequest or as a literal.
func isGoRequest(st *eval.State, v eval.Value) bool {
	o := st.Object(v)
	return o != nil && (o.Path == goRequest || o.Type != nil && o.Type.Name == goRequest)
}

// sendsGoRequest reports whether a call hands a request to some client, whichever package made that.
func sendsGoRequest(c *eval.Call) bool {
	return (c.Callee.Member == "Do" || c.Callee.Member == "RoundTrip") && isGoRequest(c.State, c.Arg(len(c.Args)-1))
}

func sendGoRequest(l *Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Arg(len(c.Args)-1), func(st *eval.State, sent eval.Value) eval.Results {
		part := func(name string) eval.Value { return l.option(st, sent, name) }
		request := httpRequest{method: part("Method"), url: part("URL"), body: bufferContents(st, part("Body"))}
		return l.Deliver(c.On(st), func(c *eval.Call) eval.Results { return l.send(c, request) })
	})
}

// bufferContents returns the text in a buffer that one JSON document was written to, or else the value.
func bufferContents(st *eval.State, body eval.Value) eval.Value {
	if o := st.Object(body); o != nil && len(o.Fields) == 0 {
		if _, isJSON := eval.PayloadOf[stdlib.JSONText](o.Extra); isJSON {
			return o.Extra
		}
	}
	return body
}

// restyMethod calls a method of a resty client or request. Most only set an option, and give their receiver.
func restyMethod(l *Library, c *eval.Call) eval.Results {
	request := httpRequest{method: eval.String(strings.ToUpper(c.Callee.Member)), url: c.Arg(0), body: c.State.Field(c.Self, "body")}
	switch c.Callee.Member {
	case "R", "NewRequest":
		return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: restyClient}))
	case "SetBody":
		body := c.Arg(0)
		if o := c.State.Object(body); o != nil && o.Extra == nil {
			body = l.Encoded(c.State, golang.Marshal(l.Library, c.State, body))
		}
		return setOnSelf(c, "body", bufferContents(c.State, body))
	case "Execute":
		request.method, request.url = c.Arg(0), c.Arg(1)
	case "Get", "Head", "Post", "Put", "Patch", "Delete":
	default:
		return c.Return(c.Self)
	}
	return l.Deliver(c, func(c *eval.Call) eval.Results { return l.send(c, request) })
}
