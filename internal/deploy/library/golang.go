package library

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func newGo() *platform {
	subprocesses := table{}.
		With("os/exec.", "Command CommandContext", standard(stdlib.Gives("os/exec.Cmd"))).
		With("os/exec.Cmd.", "Run Output CombinedOutput Start", func(l *Library, c *eval.Call) eval.Results {
			c.Args = []eval.Value{c.Self}
			return deliverSubprocess(l, c)
		})
	return &platform{
		language:  golang.Language(),
		functions: stdlib.JoinTables(subprocesses, goHTTP(), lambdaGo()),
		family: func(path string) behaviour {
			switch {
			case strings.HasPrefix(path, awsPrefix):
				return goMethod
			case strings.HasPrefix(path, "github.com/aws/aws-sdk-go"), strings.HasPrefix(path, "github.com/aws/smithy-go"):
				return goSDK
			case stdlib.RootOf(path) == restyClient:
				return restyMethod
			case stdlib.RootOf(path) == "os/exec", stdlib.RootOf(path) == "net/http":
				return pure
			}
			return nil
		},
		constant: goConstant,
		invoke:   (*Library).invokeGo,
	}
}

func goConstant(l *Library, _ *eval.State, owner eval.Value, name string) eval.Value {
	switch pkg := stdlib.PathOf(owner); {
	case pkg == "net/http" && name == "DefaultClient":
		return l.LibraryValue("net/http.Client")
	case strings.HasPrefix(pkg, "github.com/aws/aws-sdk-go/") && strings.HasPrefix(name, "ErrCode"):
		return eval.String(strings.TrimPrefix(name, "ErrCode"))
	case pkg == cfnPackage && cfnConstants[name] != "":
		return eval.String(cfnConstants[name])
	case pkg == lambdaContextPackage && name == "LogStreamName":
		return l.logStream()
	}
	return nil
}
