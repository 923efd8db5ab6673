package library

import (
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	goRequest     = "net/http.Request"
	retryableHTTP = "github.com/hashicorp/go-retryablehttp."
	restyClient   = "resty:client"
	contextField  = "%context" // of a request
)

func goHTTP() table {
	newRequest := func(first int) behaviour {
		return func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.AsResult(c, l.New(c.State, eval.Object{Kind: eval.Instance, Path: goRequest, Fields: []eval.Field{
				{Name: contextField, Value: l.OrNothing(c.Arg(first - 1))},
				{Name: "Method", Value: l.OrNothing(c.Arg(first))},
				{Name: "URL", Value: l.OrNothing(c.Arg(first + 1))},
				{Name: "Body", Value: l.OrNothing(c.Arg(first + 2))},
				{Name: "Header", Value: l.Data(eval.Origins{})},
			}})))
		}
	}
	byVerb := func(l *Library, c *eval.Call) eval.Results {
		method := eval.String(strings.TrimSuffix(c.Callee.Member, "Form"))
		return l.nilOnError(l.Deliver(c, func(c *eval.Call) eval.Results { return l.send(c, httpRequest{method, c.Arg(0), c.Arg(2), c.Args}) }))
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
		With(goRequest+".", "WithContext Clone", func(l *Library, c *eval.Call) eval.Results {
			return stdlib.ShallowCopy(l.Library, c).Then(func(st *eval.State, request eval.Value) eval.Results {
				return l.SetMember(st, request, eval.String(contextField), l.OrNothing(c.Arg(0))).Giving(request)
			})
		}).
		With("net/http.", "Client.Do DefaultTransport.RoundTrip Transport.RoundTrip", func(l *Library, c *eval.Call) eval.Results {
			return l.nilOnError(sendGoRequest(l, c))
		}).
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
		if golang.HasEnded(l.Library, st, st.Field(sent, contextField)) {
			return l.Deliver(c.On(st), func(c *eval.Call) eval.Results { return golang.FailAsCancelled(l.Library, c) })
		}
		if timeout := st.Field(c.Self, "Timeout"); !eval.IsFalsy(timeout) && golang.IsInstant(timeout) {
			return l.Deliver(c.On(st), func(c *eval.Call) eval.Results {
				l.Blame(c.State, c.Span, nil, "the client's Timeout, which is in nanoseconds, has passed")
				return c.State.Throws(&eval.Exception{})
			})
		}
		part := func(name string) eval.Value { return l.option(st, sent, name) }
		return l.sendFromGo(c.On(st), httpRequest{method: part("Method"), url: part("URL"), body: part("Body")})
	})
}

// sendFromGo sends a request whose body is a reader. A response that cannot be read leaves the request partly analysed.
func (l *Library) sendFromGo(c *eval.Call, request httpRequest) eval.Results {
	return l.Deliver(c, func(c *eval.Call) eval.Results {
		if !l.OriginsOf(c.State, request.url).Has(origin.ResponseURL) {
			return l.send(c, request)
		}
		return l.Cases(c.State, golang.Contents(c.State, request.body), func(st *eval.State, body eval.Value) eval.Results {
			if _, isKnown := eval.TextOf(body); isKnown && st.Object(l.Decoded(st, body)) != nil {
				body = l.Encoded(st, l.Decoded(st, body))
			}
			document := stdlib.FirstOf(documentOf(st.Deref(body)), st.Deref(body))
			if _, isUnknown := document.(*eval.Unknown); isUnknown {
				l.Omit(c.Span, "the body of the response is put together in a way that is not followed")
			}
			sent := request
			sent.body = body
			return l.send(c.On(st), sent)
		})
	})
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
			return golang.Marshal(l.Library, c.State, body, c.Span).Then(func(st *eval.State, document eval.Value) eval.Results {
				return setOnSelf(c.On(st), "body", l.Encoded(st, document))
			})
		}
		return setOnSelf(c, "body", body)
	case "Execute":
		request.method, request.url = c.Arg(0), c.Arg(1)
	case "Get", "Head", "Post", "Put", "Patch", "Delete":
	default:
		return c.Return(c.Self)
	}
	return l.sendFromGo(c, request)
}
