package library

import (
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// awsPrefix starts the path of an AWS client in every language: "aws:s3".
const awsPrefix = "aws:"

func (l *Library) awsClient(c *eval.Call, service string) eval.Results {
	service = strings.ToLower(strings.ReplaceAll(service, ".", "-"))
	return c.Return(l.shaped(c, l.m.Unknown(eval.Unknown{
		Path: awsPrefix + service, Traits: eval.Truthy, From: l.m.Without(l.m.OriginsOf(c.State, c.Arguments()...), ^eval.Parameter),
	})))
}

func (l *Library) awsCall(c *eval.Call, service, operation string, args []eval.Value) eval.Results {
	operation = strings.TrimSuffix(operation, "WithContext")
	call := Call{Name: service + "." + operation, Channel: AWS, Effect: effectOfName(operation)}
	if c.Named != nil {
		args = []eval.Value{l.m.New(c.State, eval.Object{Fields: c.Named, Items: c.Args, Extra: c.More})}
	}
	return l.deliver(c, func(c *eval.Call) eval.Results { return l.outside(c, call, append(args, c.Self)) })
}

// awsMethod calls a method of a client, or of something that a client made.
func awsMethod(l *Library, c *eval.Call) eval.Results {
	path, method := strings.TrimPrefix(c.Callee.Path, awsPrefix), c.Callee.Member
	service := strings.TrimRight(rootOf(path), "()[]")
	// What a boto3 resource was reached through is part of a call's name: s3.Bucket.objects.delete.
	owner := strings.NewReplacer("()", "", "[]", "").Replace(strings.TrimSuffix(path, "."+method))
	derived := func(path string) eval.Results {
		return c.Return(l.m.Unknown(eval.Unknown{Path: awsPrefix + path, From: l.inputs(c), Traits: eval.NotNull, Holds: c.Arg(0)}))
	}
	switch method {
	case "":
		return l.awsCall(c, service, "run", c.Arguments())
	case "get_paginator", "get_waiter", "all", "filter", "limit", "page_size", "batch_writer", "pages":
		return derived(owner)
	case "generate_presigned_url", "generate_presigned_post", "generate_db_auth_token", "getSignedUrl", "can_paginate",
		"close", "destroy", "register", "region", "HasMorePages", "Options":
		return pure(l, c)
	case "paginate":
		return l.paginate(c, service)
	case "send":
		return l.sendCommand(c, service)
	}
	switch {
	case strings.Count(path, ".") > 1 && l.language.stringFuncs[method] != nil:
		return pure(l, c)
	case l.Language == ir.Python && unicode.IsUpper(rune(method[0])):
		return derived(service + "." + method)
	}
	return l.awsCall(c, owner, method, c.Arguments())
}

func (l *Library) paginate(c *eval.Call, service string) eval.Results {
	operation := "list"
	if paginator, ok := c.Self.(*eval.Unknown); ok {
		if name, ok := eval.TextOf(paginator.Holds); ok {
			operation = name
		}
	}
	return l.m.Lazily(l.awsCall(c, service, operation, c.Arguments()))
}

func boto3() table {
	client := func(l *Library, c *eval.Call) eval.Results {
		service, ok := eval.TextOf(c.Arg(0, "service_name"))
		if !ok {
			service = "aws"
		}
		return l.awsClient(c, service)
	}
	return table{}.
		with("boto3.", "client resource create_client", client).
		with("", "boto3.Session boto3.session.Session botocore.session.get_session botocore.session.Session", gives("boto3"))
}

// commandPrefix starts the path of an SDK v3 command: "command:PutObject".
const commandPrefix = "command:"

func (l *Library) sendCommand(c *eval.Call, service string) eval.Results {
	return l.m.Cases(c.State, c.Arg(0), func(st *eval.State, command eval.Value) eval.Results {
		operation, args := "run", []eval.Value{command}
		if u, ok := command.(*eval.Unknown); ok && strings.HasPrefix(u.Path, commandPrefix) {
			operation, args = u.Path[len(commandPrefix):], []eval.Value{u.Holds}
		}
		return l.awsCall(c.On(st), service, operation, args)
	})
}

// nodeSDK calls an export of aws-sdk or of an @aws-sdk package.
func nodeSDK(l *Library, c *eval.Call) eval.Results {
	module, name := rootOf(c.Callee.Path), lastOf(c.Callee.Path)
	service := strings.TrimPrefix(strings.TrimPrefix(module[strings.LastIndexByte(module, '/')+1:], "client-"), "lib-")
	if module == "aws-sdk" {
		service = rootOf(strings.TrimPrefix(c.Callee.Path, "aws-sdk."))
	}
	isClientPackage := strings.Contains(module, "/client") || strings.Contains(module, "/lib-") || module == "aws-sdk"
	switch {
	case !isClientPackage || strings.HasSuffix(name, "Credentials") || name == "Endpoint" || strings.HasSuffix(name, "Exception"):
		return pure(l, c)
	case strings.HasSuffix(name, "Command"):
		return c.Return(l.m.Unknown(eval.Unknown{
			Path: commandPrefix + strings.TrimSuffix(name, "Command"), Traits: eval.Truthy, From: l.inputs(c), Holds: c.Arg(0),
		}))
	case strings.HasPrefix(name, "waitUntil"), strings.HasPrefix(name, "paginate"):
		return l.awsCall(c, service, name, c.Arguments())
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
			client.From = l.m.Without(l.inputs(c), ^carried)
		}
		return results
	case strings.HasPrefix(name, "Unmarshal") && len(c.Args) == 2:
		c.State.Store(c.Args[1], l.m.Data(l.inputs(c)))
	}
	return pure(l, c)
}
