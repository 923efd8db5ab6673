package api

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/table"
)

// A CustomResourceCall is the service and action of an AwsCustomResource, as its handler reads them.
type CustomResourceCall struct {
	Package string // what follows "@aws-sdk/client-"
	Command string // the class of the command, without its suffix
	// Both Operation and Misnamed are nil for a service that AWS has retired.
	Service   *Service
	Operation *Operation
	Misnamed  *Misnomer
	// DerivedAction is what AwsCustomResourcePolicy.fromSdkCalls grants. It need not be the action
	// that the operation needs, nor any action.
	DerivedAction string
}

// ForCustomResource normalises the names in an AwsSdkCall as the CDK does.
func ForCustomResource(service, action string) CustomResourceCall {
	call := CustomResourceCall{Package: strings.TrimPrefix(strings.ToLower(service), "@aws-sdk/client-"), Command: action}
	if name, ok := table.Get[string](archive.Table("_packages"), call.Package); ok {
		call.Package, call.Service = name, Find(name)
	} else {
		call.Misnamed = packageMisnomer(strings.TrimPrefix(service, "@aws-sdk/client-"))
	}
	// A row is the prefix of the service's actions, and then the operations whose names end in "Command".
	row, ok := table.Get[[]string](archive.Table("_cdk"), call.Package)
	if !ok {
		row = []string{call.Package}
	}
	switch first := action[:min(len(action), 1)]; {
	case first == strings.ToLower(first):
		call.Command = strings.ToUpper(first) + action[len(first):]
	case !slices.Contains(row[1:], action):
		call.Command = strings.TrimSuffix(action, "Command")
	}
	call.DerivedAction = row[0] + ":" + call.Command
	// The handler looks for the command in any case, but takes no underscores.
	if operation := call.Service.Operation(call.Command); operation != nil && strings.EqualFold(operation.Name, call.Command) {
		call.Operation = operation
	} else if call.Service != nil {
		_, call.Misnamed = call.Service.NodeCommand(call.Command)
		call.Misnamed.Written = action
	}
	return call
}
