package library

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func goHTTP() table {
	newRequest := func(first int) behaviour {
		return func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.AsResult(c, l.New(c.State, eval.Object{Kind: eval.Instance, Path: "net/http.Request", Fields: []eval.Field{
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
		"net/url.Parse":                  parseURL,
		"net/http.NewRequest":            newRequest(0),
		"net/http.NewRequestWithContext": newRequest(1),
		"net/http.Request.WithContext":   standard(stdlib.Receiver),
		"net/http.Client.Do": stdlib.Splitting(func(l *Library, c *eval.Call) eval.Results {
			part := func(name string) eval.Value { return l.option(c.State, c.Arg(0), name) }
			request := httpRequest{method: part("Method"), url: part("URL"), body: part("Body")}
			return l.Deliver(c, func(c *eval.Call) eval.Results { return l.send(c, request) })
		}),
	}.With("net/http.", "Get Head Post PostForm Client.Get Client.Head Client.Post Client.PostForm", byVerb)
}
