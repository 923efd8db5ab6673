package rules

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

var fragileDelete = &Rule{
	ID:       "fragile-delete",
	Summary:  "After a failed Create, Delete fails on an id that names nothing.",
	Severity: diag.Warning,
	What: doc(`
- **warning**: a direct handler answers a failed Create with a placeholder id, and its Delete cannot succeed unless a
  removing call accepts that id.

Catching the not-found error, looking the thing up first, or checking for the placeholder silences the rule. The
Provider Framework does the last of these for its handlers.`),
	Why: doc(`
A failed Create is followed by a Delete with the id of that failure. If the Delete fails too, the stack is left in
‹ROLLBACK_FAILED›, and someone has to remove it by hand.`),
	Bad:        sample{code: keyHandler}.example().with(`elif kind == "Delete" and key != "none":`, `elif kind == "Delete":`),
	Good:       sample{code: keyHandler}.example(),
	References: []string{providerPage},
	check:      checkFragileDelete,
}

const keyHandler = `
import boto3, cfnresponse
def handler(event, context):
    kind, key = event["RequestType"], event.get("PhysicalResourceId", "none")
    try:
        api = boto3.client("apigateway")
        if kind == "Create":
            key = api.create_api_key(name="app")["id"]
        elif kind == "Delete" and key != "none":
            api.delete_api_key(apiKey=key)
        cfnresponse.send(event, context, cfnresponse.SUCCESS, {}, key)
    except Exception:
        cfnresponse.send(event, context, cfnresponse.FAILED, {}, key)`

func checkFragileDelete(p *pass) {
	if !p.mustRespond() || p.Life.Delete.IsOpenEnded() || p.Resource.RetainedOnDelete {
		return
	}
	life := p.Life
	deleted := life.Delete.Successes()
	if len(deleted) == 0 || slices.ContainsFunc(deleted, func(answer *lifecycle.Answer) bool { return !answer.RemovedByID }) {
		return
	}
	failure := slices.IndexFunc(life.Create.Answers, func(answer *lifecycle.Answer) bool {
		return answer.Status == library.Failed && isPlaceholder(answer.ID, life.Create.Successes())
	})
	removal := slices.IndexFunc(life.Delete.Calls, func(call *lifecycle.Call) bool {
		return call.Effect == library.Removes && call.Sources.Has(origin.PhysicalID) && !slices.Contains(toleratesAbsence, call.Name)
	})
	if failure < 0 || removal < 0 {
		return
	}
	answer, call := life.Create.Answers[failure], life.Delete.Calls[removal]
	p.report(diag.Finding{
		Severity: diag.Warning, Span: call.Span,
		Message: "after a failed Create of " + who + ", Delete passes an id that names nothing to " + call.Name + ", which fails and blocks the rollback",
		Help:    "Treat the not-found error as success, or skip the call for an id that Create did not make.",
		Steps: then(answer.Steps,
			source.Label{Span: answer.Span, Message: "Create answers FAILED; the id is " + answer.ID.String()},
			source.Label{Span: call.Span, Message: "the rollback's Delete passes that id to " + call.Name}),
	})
}

// toleratesAbsence lists calls that succeed when there is nothing to remove.
var toleratesAbsence = []string{
	"s3.delete_object", "s3.deleteObject", "s3.DeleteObject", "s3.delete_objects", "s3.deleteObjects", "s3.DeleteObjects", "s3.Object.delete",
	"dynamodb.delete_item", "dynamodb.Table.delete_item", "dynamodb.deleteItem", "dynamodb.DeleteItem", "dynamodb.delete", "dynamodb.Delete",
	"ec2.delete_key_pair", "ec2.deleteKeyPair", "ec2.DeleteKeyPair",
	"cloudformation.delete_stack", "cloudformation.deleteStack", "cloudformation.DeleteStack",
}

// isPlaceholder reports whether a failed Create's id is of another make than a successful one's.
func isPlaceholder(id lifecycle.ID, successes []*lifecycle.Answer) bool {
	if !id.IsConstant() && !id.Sources.Has(origin.Volatile) {
		return false
	}
	return len(successes) > 0 && !slices.ContainsFunc(successes, func(success *lifecycle.Answer) bool {
		return success.ID.Text == id.Text && slices.Equal(success.ID.Sources, id.Sources)
	})
}
