package library

import (
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// The paths of Node's ClientRequest and IncomingMessage.
const (
	clientRequest   = "http.ClientRequest"
	incomingMessage = "http.IncomingMessage"
)

func nodeHTTP() table {
	t := table{
		clientRequest + ".write": writeRequest,
		clientRequest + ".end":   endRequest,
	}.
		With("", "http.request https.request http.get https.get", newClientRequest).
		With(clientRequest+".", "on once addListener", listenToRequest).
		With(incomingMessage+".", "on once addListener", listenToResponse).
		With(incomingMessage+".", "setEncoding resume destroy", standard(stdlib.Receiver)).
		With(incomingMessage+".", "pipe", foreign).
		With("", "fetch node-fetch undici.fetch undici.request got", fetch).
		With("", "axios axios.request", axiosRequest).
		With("", "axios.create", standard(stdlib.Gives("axios"))).
		With("", "URL url.URL url.parse", parseURL)
	return t.With("axios.", httpVerbs, sendByVerb).With("got.", httpVerbs, sendByVerb)
}

func newClientRequest(l *Library, c *eval.Call) eval.Results {
	st := c.State
	request := eval.Object{Kind: eval.Instance, Path: clientRequest}
	method := eval.Value(eval.String("GET"))
	var target []eval.Value
	for _, arg := range c.Args {
		if eval.IsFunction(st.Resolve(arg)) {
			request.Fields = append(request.Fields, eval.Field{Name: "%response", Value: arg})
			continue
		}
		options := l.View(st, arg)
		if options == nil {
			target = append(target, arg)
			continue
		}
		method = stdlib.FirstOf(options.Get("method"), method)
		target = append(target, options.Extra, options.Get("hostname"), options.Get("host"), options.Get("path"))
	}
	url := l.Data(l.OriginsOf(st, target...))
	request.Fields = append(request.Fields, eval.Field{Name: "%url", Value: url}, eval.Field{Name: "%method", Value: method})
	call := *c
	call.Self, call.Args = l.New(st, request), nil
	if c.Callee.Member == "get" {
		return endRequest(l, &call)
	}
	return c.Return(call.Self)
}

// writeRequest puts the body on the wire, so a response can arrive although end is never called.
func writeRequest(l *Library, c *eval.Call) eval.Results {
	setOnSelf(c, "body", c.Arg(0))
	if !l.OriginsOf(c.State, c.State.Field(c.Self, "%url")).Has(origin.ResponseURL) {
		return c.Return(eval.True)
	}
	request := httpRequest{method: c.State.Field(c.Self, "%method"), url: c.State.Field(c.Self, "%url"), body: c.Arg(0)}
	return l.Later(c.State, func() eval.Results { return l.respondOver(c, request) })
}

// endRequest sends the request. A listener that is added later hears the outcome then.
func endRequest(l *Library, c *eval.Call) eval.Results {
	self, ok := c.Self.(eval.Ref)
	if !ok {
		return foreign(l, c)
	}
	request := httpRequest{method: c.State.Field(self, "%method"), url: c.State.Field(self, "%url"), body: c.State.Field(self, "body")}
	var whenSent eval.Value
	for _, arg := range c.Args {
		if eval.IsFunction(arg) {
			whenSent = arg
		} else if request.body == nil {
			request.body = arg
		}
	}
	return l.Later(c.State, func() eval.Results {
		return l.send(c, request).Each(func(r eval.Result) eval.Results {
			event, v := "error", r.Value
			if r.Exit == eval.Normal {
				event, v = "response", l.New(r.State, eval.Object{Kind: eval.Instance, Path: incomingMessage, Extra: r.Value})
			}
			r.State.SetField(self, "%got "+event, v)
			r.State.SetField(self, "%delivered", eval.Bool(r.State.Is(Delivered)))
			listeners := []eval.Value{r.State.Field(self, "%"+event)}
			if r.Exit == eval.Normal {
				listeners = append(listeners, whenSent, r.State.Field(self, "%finish"))
			}
			results := r.State.Gives(nil)
			for _, listener := range listeners {
				results = results.Then(func(st *eval.State, _ eval.Value) eval.Results { return l.Notify(c.On(st), listener, v) })
			}
			return results
		})
	}).Giving(self)
}

func listenToRequest(l *Library, c *eval.Call) eval.Results {
	name, _ := eval.TextOf(c.Arg(0))
	event := name
	if name == "close" || name == "finish" {
		name, event = "finish", "response"
	}
	outcome := c.State.Field(c.Self, "%got "+event)
	if outcome == nil {
		return setOnSelf(c, "%"+name, c.Arg(1))
	}
	return l.Later(c.State, func() eval.Results {
		if c.State.Field(c.Self, "%delivered") == eval.True {
			c.State.Marks |= Delivered
		}
		return l.Notify(c, c.Arg(1), outcome)
	}).Giving(c.Self)
}

func listenToResponse(l *Library, c *eval.Call) eval.Results {
	switch event, _ := eval.TextOf(c.Arg(0)); event {
	case "data", "end", "close":
		chunk := l.Data(l.OriginsOf(c.State, c.Self))
		return l.Later(c.State, func() eval.Results { return l.Notify(c, c.Arg(1), chunk) }).Giving(c.Self)
	}
	return c.Return(c.Self)
}

func (l *Library) sendAsync(c *eval.Call, request httpRequest) eval.Results {
	request.method = stdlib.FirstOf(request.method, eval.String("GET"))
	return l.Async(c.State, c.Span, func(st *eval.State) eval.Results { return l.send(c.On(st), request) })
}

// option reads a key of an options object; it is unknown if the options are.
func (l *Library) option(st *eval.State, options eval.Value, name string) eval.Value {
	if o := l.View(st, options); o != nil {
		return stdlib.FirstOf(o.Get(name), o.Extra)
	}
	return options
}

func fetch(l *Library, c *eval.Call) eval.Results {
	st, options := c.State, c.Arg(1)
	return l.sendAsync(c, httpRequest{l.option(st, options, "method"), c.Arg(0), l.option(st, options, "body"), c.Args})
}

func axiosRequest(l *Library, c *eval.Call) eval.Results {
	st, options := c.State, c.Arg(len(c.Args)-1)
	url := c.Arg(0)
	if len(c.Args) == 1 {
		url = l.option(st, options, "url")
	}
	return l.sendAsync(c, httpRequest{l.option(st, options, "method"), url, l.option(st, options, "data"), c.Args})
}

func sendByVerb(l *Library, c *eval.Call) eval.Results {
	body := c.Arg(1)
	if stdlib.RootOf(c.Callee.Path) == "got" {
		body = stdlib.FirstOf(l.option(c.State, body, "body"), l.option(c.State, body, "json"))
	}
	return l.sendAsync(c, httpRequest{eval.String(c.Callee.Member), c.Arg(0), body, c.Args})
}
