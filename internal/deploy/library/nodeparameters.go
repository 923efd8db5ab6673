package library

import (
	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/interp/eval"
)

// The functions of @aws-lambda-powertools/parameters make one call with the function's own role.

func getParameter(l *Library, c *eval.Call) eval.Results {
	input := l.partialInput(c.State, eval.Field{Name: "Name", Value: c.Arg(0)}, eval.Field{Name: "WithDecryption", Value: c.State.Field(c.Arg(1), "decrypt")})
	return l.fetchMember(c, "ssm", "GetParameter", input, "Parameter", "Value")
}

func getSecret(l *Library, c *eval.Call) eval.Results {
	input := l.partialInput(c.State, eval.Field{Name: "SecretId", Value: c.Arg(0)})
	return l.fetchMember(c, "secretsmanager", "GetSecretValue", input, "SecretString")
}

// fetchMember gives the promise of what a path leads to in the result of an operation.
func (l *Library) fetchMember(c *eval.Call, service, name string, input eval.Value, path ...string) eval.Results {
	call, args := l.describeCall(c, request{
		Operation: Operation{Service: service, Name: name, API: api.Find(service).Operation(name)},
		written:   service + "." + name, client: l.newClient(c, service, client{}), parameters: input,
	})
	return l.Deliver(c, func(c *eval.Call) eval.Results {
		return l.outsideCall(c, call, args).Then(func(st *eval.State, result eval.Value) eval.Results {
			from := l.OriginsOf(st, result)
			for _, key := range path {
				from = l.selectPart(from, key)
			}
			return st.Gives(l.Data(from))
		})
	})
}
