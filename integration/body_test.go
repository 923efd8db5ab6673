//go:build integration

package integration

import (
	"encoding/json"
	"slices"

	"github.com/crlint/crlint/integration/lambdatest"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
)

// bodyAllows reports whether a response that arrived has just the predicted flaws, and at least the predicted size.
func bodyAllows(predicted *lifecycle.Answer, got lambdatest.Response) bool {
	if got.ByFramework {
		return len(got.Body) >= predicted.LeastSize
	}
	var flaws []string
	for _, flaw := range predicted.Flaws {
		switch flaw.Kind {
		case library.WrongStatus:
			flaws = append(flaws, "Status")
		case library.DataNotObject:
			flaws = append(flaws, "Data")
		default:
			flaws = append(flaws, flaw.Field)
		}
	}
	slices.Sort(flaws)
	return predicted.IsDelivered() && len(got.Body) >= predicted.LeastSize && slices.Equal(flaws, flawedFields(got.Body))
}

// flawedFields returns, in order, the fields of a response that break CloudFormation's rules.
func flawedFields(body []byte) []string {
	var fields map[string]any
	_ = json.Unmarshal(body, &fields) // what is no object has no fields
	var flawed []string
	if _, isObject := fields["Data"].(map[string]any); !isObject && fields["Data"] != nil && fields["Data"] != "" {
		flawed = append(flawed, "Data")
	}
	for _, name := range []string{"LogicalResourceId", "PhysicalResourceId", "RequestId", "StackId"} {
		switch fields[name].(type) {
		case nil, []any, map[string]any:
			flawed = append(flawed, name)
		case string:
			if fields[name] == "" {
				flawed = append(flawed, name)
			}
		}
	}
	if fields["Status"] != "SUCCESS" && fields["Status"] != "FAILED" {
		flawed = append(flawed, "Status")
	}
	return flawed
}

// allowsContradiction reports whether responses of both statuses, where there are such, were predicted.
func (p prediction) allowsContradiction(o lambdatest.Outcome) bool {
	says := func(status string) bool {
		return slices.ContainsFunc(o.Responses, func(r lambdatest.Response) bool { return r.Answer().Status == status })
	}
	isAfterSuccess := o.Responses[0].Answer().Status == "SUCCESS" // a watchdog or a late error is no contradiction
	return p.behindFramework || isAfterSuccess || !says("SUCCESS") || len(p.request.Contradictions) > 0
}
