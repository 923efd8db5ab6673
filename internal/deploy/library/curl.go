package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

var (
	curlCommand = lazy.NewRegexp(`(?:^|[\s/;&|])curl\s`)
	curlMethod  = lazy.NewRegexp(`\s(?:-[A-Za-z]*X\s*|--request[\s=]+)['"]?([A-Z]+)`)
	curlUpload  = lazy.NewRegexp(`\s(?:-[A-Za-z]*T|--upload-file)\s`)
	curlData    = lazy.NewRegexp(`(?:^|\s)(?:-[A-Za-z]*d|--data(?:-binary|-raw|-ascii)?|--json)(?:\s|$)`)
)

// orCurl is a subprocess, unless it has curl call the response URL. Then it is the response.
func orCurl(run behaviour) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		st, command := c.State, c.Arg(0, "args", "cmd", "command")
		words := []eval.Value{command}
		if list := st.Object(command); list != nil {
			words = list.Items
		}
		line := l.literalLine(st, words)
		if !curlCommand.MatchString(line) || !l.OriginsOf(st, command).Has(origin.ResponseURL) {
			return run(l, c)
		}
		request := httpRequest{method: l.Data(eval.Origins{}), url: l.Data(l.OriginsOf(st, command)), body: l.Unread(eval.Origins{})}
		switch named := curlMethod.FindStringSubmatch(line); {
		case named != nil:
			request.method = eval.String(named[1])
		case curlUpload.MatchString(line):
			request.method = eval.String("PUT")
		case curlData.MatchString(line) && !strings.Contains(line, "-X") && !strings.Contains(line, "--request"):
			request.method = eval.String("POST")
		}
		for _, v := range append(slices.Clip(words), c.Keyword("input")) {
			if _, isJSON := eval.PayloadOf[stdlib.JSONText](st.Resolve(v)); isJSON {
				request.body = v
			}
		}
		return l.send(c, request)
	}
}

// literalLine joins the words of a command, with eval.Gap for what is not known.
func (l *Library) literalLine(st *eval.State, words []eval.Value) string {
	var spaced []eval.Value
	for _, word := range words {
		spaced = append(spaced, l.OrNothing(word), eval.String(" "))
	}
	if u, isUnknown := l.Concat(st, spaced...).(*eval.Unknown); isUnknown {
		return u.Text
	}
	line, _ := eval.TextOf(l.Concat(st, spaced...))
	return line
}

// curlObject is the path of a handle of pycurl, whose fields are its options.
const curlObject = "pycurl.Curl()"

func newCurlHandle(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: curlObject}))
}

func setCurlOption(l *Library, c *eval.Call) eval.Results {
	return l.SetMember(c.State, c.Self, eval.String("%"+stdlib.LastOf(stdlib.PathOf(c.Arg(0)))), l.OrNothing(c.Arg(1))).Giving(eval.Null)
}

func performCurl(l *Library, c *eval.Call) eval.Results {
	option := func(name string) eval.Value { return c.State.Field(c.Self, "%"+name) }
	request := httpRequest{method: option("CUSTOMREQUEST"), url: l.OrNothing(option("URL")), body: option("POSTFIELDS")}
	switch {
	case option("UPLOAD") != nil || option("PUT") != nil:
		request.method, request.body = stdlib.FirstOf(request.method, eval.String("PUT")), l.Unread(eval.Origins{})
	case request.body != nil:
		request.method = stdlib.FirstOf(request.method, eval.String("POST"))
	default:
		request.method = stdlib.FirstOf(request.method, eval.String("GET"))
	}
	return l.send(c, request)
}
