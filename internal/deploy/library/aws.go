package library

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// awsPrefix starts the path of an AWS client in every language: "aws:s3".
const awsPrefix = "aws:"

// What stands in a path or a message for a name that is not known.
const (
	unknownService   = "aws"
	unknownOperation = "run"
)

// The payloads of what the SDKs make.
type (
	paginator struct{ operation eval.Value }
	waiter    struct{ name eval.Value }
	// A selection is a boto3 resource or collection.
	selection struct{ identifier eval.Value }
	// A command is one of SDK v3.
	command struct{ input eval.Value }
)

func (p paginator) Contents() eval.Value { return p.operation }
func (w waiter) Contents() eval.Value    { return w.name }
func (s selection) Contents() eval.Value { return s.identifier }
func (c command) Contents() eval.Value   { return c.input }

func (l *Library) awsClient(c *eval.Call, service string) eval.Results {
	service = strings.ToLower(strings.ReplaceAll(service, ".", "-"))
	from := l.Only(l.OriginsOf(c.State, c.Arguments()...), origin.Parameter).Union(l.chosenCredentials(c))
	return c.Return(l.AsResult(c, l.Unknown(eval.Unknown{Path: awsPrefix + service, Traits: eval.Truthy, From: from})))
}

// awsCall performs an operation. Written is the call as the program spells it, such as "s3.wait".
func (l *Library) awsCall(c *eval.Call, written string, operation Operation, args []eval.Value) eval.Results {
	written, operation.Name = strings.TrimSuffix(written, "WithContext"), strings.TrimSuffix(operation.Name, "WithContext")
	if operation.Service == unknownService {
		operation.Service = ""
	}
	if operation.Name == unknownOperation {
		operation.Name = ""
	}
	if c.Named != nil {
		args = []eval.Value{l.New(c.State, eval.Object{Fields: c.Named, Items: c.Args, Extra: c.More})}
	}
	operation.Credentials, operation.Inputs = credentialsOf(l.OriginsOf(c.State, c.Self)), []Input{{c.State.Fork(), args}}
	call := Call{Name: written, Operation: &operation, Channel: AWS, Effect: EffectOf(stdlib.LastOf(written))}
	return l.Deliver(c, func(c *eval.Call) eval.Results { return l.outside(c, call, append(slices.Clip(args), c.Self)) })
}

// directCall performs an operation that the program names itself.
func (l *Library) directCall(c *eval.Call, service, name string, form Form, args []eval.Value) eval.Results {
	return l.awsCall(c, service+"."+name, Operation{Service: service, Name: name, Form: form}, args)
}

// awsMethod calls a method of a client, or of something that a client made.
func awsMethod(l *Library, c *eval.Call) eval.Results {
	path, method := strings.TrimPrefix(c.Callee.Path, awsPrefix), c.Callee.Member
	service := strings.TrimRight(stdlib.RootOf(path), "()[]")
	// The service, and what a boto3 resource was reached through: "s3.Bucket.objects".
	owner := strings.NewReplacer("()", "", "[]", "").Replace(strings.TrimSuffix(path, "."+method))
	derived := func(path string, payload eval.Payload) eval.Results {
		return c.Return(l.Unknown(eval.Unknown{Path: awsPrefix + path, From: l.Inputs(c), Traits: eval.NotNull, Payload: payload}))
	}
	switch method {
	case "":
		return l.directCall(c, service, unknownOperation, Direct, c.Arguments())
	case "get_paginator":
		return derived(owner, paginator{c.Arg(0)})
	case "get_waiter":
		return derived(owner, waiter{c.Arg(0)})
	case "all", "filter", "limit", "page_size", "batch_writer", "pages":
		return derived(owner, selection{c.Arg(0)})
	case "generate_presigned_url", "generate_presigned_post", "generate_db_auth_token", "getSignedUrl", "can_paginate",
		"close", "destroy", "register", "region", "HasMorePages", "Options":
		return pure(l, c)
	case "paginate":
		return l.paginate(c, service)
	case "send":
		return l.sendCommand(c, service)
	}
	_, resource, isNested := strings.Cut(owner, ".")
	operation := Operation{Service: service, Name: method, Resource: resource}
	switch w, isWaiter := eval.PayloadOf[waiter](c.Self); {
	case isNested && l.platform.language.StringMethods[method] != nil:
		return pure(l, c)
	case l.Function.Language == aws.Python && unicode.IsUpper(rune(method[0])):
		return derived(service+"."+method, selection{c.Arg(0)})
	case isWaiter:
		operation.Form = Waiter
		operation.Name, _ = eval.TextOf(w.name)
	case isNested:
		operation.Form = ResourceAction
	}
	return l.awsCall(c, owner+"."+method, operation, c.Arguments())
}

func (l *Library) paginate(c *eval.Call, service string) eval.Results {
	p, _ := eval.PayloadOf[paginator](c.Self)
	name, _ := eval.TextOf(p.operation)
	operation := Operation{Service: service, Name: name, Form: Paginator}
	return l.Lazily(l.awsCall(c, service+"."+cmp.Or(name, "list"), operation, c.Arguments()))
}

func boto3() table {
	client := func(l *Library, c *eval.Call) eval.Results {
		service, ok := eval.TextOf(c.Arg(0, "service_name"))
		if !ok {
			service = unknownService
		}
		return l.awsClient(c, service)
	}
	session := func(l *Library, c *eval.Call) eval.Results {
		return c.Return(l.Unknown(eval.Unknown{Path: "boto3", Traits: eval.Truthy, From: l.Inputs(c).Union(l.chosenCredentials(c))}))
	}
	return table{}.
		With("boto3.", "client resource create_client", client).
		With("", "boto3.Session boto3.session.Session botocore.session.get_session botocore.session.Session", session)
}

// commandPrefix starts the path of an SDK v3 command: "command:PutObject".
const commandPrefix = "command:"

func (l *Library) sendCommand(c *eval.Call, service string) eval.Results {
	return l.Cases(c.State, c.Arg(0), func(st *eval.State, sent eval.Value) eval.Results {
		name, input := unknownOperation, sent
		if built, ok := eval.PayloadOf[command](sent); ok {
			name, input = strings.TrimPrefix(stdlib.PathOf(sent), commandPrefix), built.input
		}
		return l.directCall(c.On(st), service, name, Direct, []eval.Value{input})
	})
}

// nodeSDK calls an export of aws-sdk or of an @aws-sdk package.
func nodeSDK(l *Library, c *eval.Call) eval.Results {
	module, name := stdlib.RootOf(c.Callee.Path), stdlib.LastOf(c.Callee.Path)
	service := strings.TrimPrefix(strings.TrimPrefix(module[strings.LastIndexByte(module, '/')+1:], "client-"), "lib-")
	if module == "aws-sdk" {
		service = stdlib.RootOf(strings.TrimPrefix(c.Callee.Path, "aws-sdk."))
	}
	isClientPackage := strings.Contains(module, "/client") || strings.Contains(module, "/lib-") || module == "aws-sdk"
	switch {
	case !isClientPackage || strings.HasSuffix(name, "Credentials") || name == "Endpoint" || strings.HasSuffix(name, "Exception"):
		return pure(l, c)
	case strings.HasSuffix(name, "Command"):
		return c.Return(l.Unknown(eval.Unknown{
			Path: commandPrefix + strings.TrimSuffix(name, "Command"), Traits: eval.Truthy, From: l.Inputs(c), Payload: command{c.Arg(0)},
		}))
	case strings.HasPrefix(name, "waitUntil"):
		return l.awsCall(c, service+"."+name, Operation{Service: service, Name: strings.TrimPrefix(name, "waitUntil"), Form: Waiter}, c.Arguments())
	case strings.HasPrefix(name, "paginate"):
		return l.awsCall(c, service+"."+name, Operation{Service: service, Name: strings.TrimPrefix(name, "paginate"), Form: Paginator}, c.Arguments())
	case c.New || name == "from":
		return l.awsClient(c, service)
	}
	return pure(l, c)
}

// goSDK calls a function of either AWS SDK for Go.
func goSDK(l *Library, c *eval.Call) eval.Results {
	name := c.Callee.Member
	pkg := strings.TrimSuffix(c.Callee.Path, "."+name)
	service := pkg[strings.LastIndexByte(pkg, '/')+1:]
	switch {
	case service == "aws" && len(c.Args) == 1 && (name != "NewCredentialsCache"):
		return identity(l, c)
	case service == "session" && name == "Must":
		return ignore(l, c)
	case strings.HasPrefix(name, "New") && (strings.Contains(pkg, "/service/") || strings.HasSuffix(pkg, "manager")):
		if strings.HasSuffix(service, "manager") && !strings.Contains(pkg, "/service/"+service) {
			service = "s3"
		}
		results := l.awsClient(c, service)
		if client, ok := results[0].Value.(*eval.Unknown); ok {
			client.From = l.Only(l.Inputs(c), carried).Union(l.chosenCredentials(c))
		}
		return results
	case strings.HasPrefix(name, "Unmarshal") && len(c.Args) == 2:
		c.State.Store(c.Args[1], l.Data(l.Inputs(c)))
	}
	return pure(l, c)
}
