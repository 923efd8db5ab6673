package rules

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
)

var missingServiceTimeout = &Rule{
	ID:       "missing-service-timeout",
	Summary:  "A lost response blocks the stack for an hour.",
	Severity: diag.Warning,
	What: doc(`
- **warning**: a custom resource of yours has no effective ‹ServiceTimeout›. The help gives a value that covers the
  handler's timeout, a Provider's ‹totalTimeout› and crhelper's pause on Delete, and ‹--fix› writes it where that is safe.
- **note**, once for each stack of an assembly: resources that libraries made have none. The help gives an Aspect.

Any spelling that reaches the template counts: the field, a key in the properties, an override, a setter or an Aspect.
The function's own ‹Timeout› does not.`),
	Why: doc(`
CloudFormation cannot tell a slow handler from a dead one. It waits for ‹ServiceTimeout›, which is 3600 seconds unless
you set it, and often waits again on rollback. Setting it changes the resource's properties, so it may send the first
Update that the handler has ever seen.`),
	Bad:        sample{code: echoHandler, properties: "\nRevision: 1"}.example(),
	Good:       sample{code: echoHandler}.example(),
	References: []string{resourcePage},
	check:      checkServiceTimeout,
}

const (
	// timeoutMargin allows for a cold start, and for Lambda's queue of asynchronous events.
	timeoutMargin = 60
	timeoutStep   = 30
	// cdkWithTimeoutProp is the first CDK whose constructs take serviceTimeout.
	cdkWithTimeoutProp = "v2.174.0"
)

// LibraryAspect sets ServiceTimeout on the custom resources of a stack that have none.
const LibraryAspect = `cdk.Aspects.of(stack).add({
  visit(node) {
    if (!cdk.CfnResource.isCfnResource(node)) return;
    const isCustom = /^Custom::|^AWS::CloudFormation::CustomResource$/.test(node.cfnResourceType);
    const set = { ...node["cfnProperties"], ...node["rawOverrides"].Properties };
    if (isCustom && !set.ServiceTimeout && !set.serviceTimeout) node.addPropertyOverride("ServiceTimeout", 1200);
  },
});`

func checkServiceTimeout(p *pass) {
	resource := p.Resource
	isAbsent := slices.ContainsFunc(resource.Timeout.Alternatives(), func(v model.Value) bool { return v.Kind == model.Absent })
	switch {
	case !isAbsent && !isDurationInMap(resource):
		return
	case resource.Library && resource.Stack.Notation == model.Assembly:
		p.report(diag.Finding{
			Severity: diag.Note, Span: resource.Stack.Span,
			Message: "custom resources that libraries add to " + resource.Stack.Name + " have no ServiceTimeout",
			Help: "This Aspect sets one. Add it to each stack; raise the value for slow providers such as EKS. " +
				"It does not reach cross-region references.\n" + LibraryAspect,
		})
		return
	case resource.Library:
		return
	}
	finding := diag.Finding{
		Severity: diag.Warning, Span: resource.TimeoutOmittedAt,
		Message: who + " has no ServiceTimeout, so a lost response blocks the stack for an hour",
	}
	longest, known := hazard.LongestRun(p.Subject)
	seconds := min((longest+timeoutMargin+timeoutStep-1)/timeoutStep*timeoutStep, aws.MaxServiceTimeout)
	if known {
		finding.Help = fmt.Sprintf("%s: a request can take %d s, and the rest is margin.", timeoutSpelling(resource, fmt.Sprint(seconds)), longest)
	} else {
		finding.Help = timeoutSpelling(resource, "<seconds>") + ", a little over the longest that the provider can take to answer."
	}
	finding.Help = mendFirst(p.Subject) + misplacedTimeout(resource) + finding.Help

	switch failure := updateWouldFail(p.Subject); {
	case p.Life == nil && resource.SDKCalls == nil || p.Unseen != nil:
		finding.FixWithheld = "the handler is out of view, and adding a property may send it an Update"
	case failure != "":
		finding.FixWithheld = "adding a property may send an Update, which would " + failure
	case !known:
		finding.FixWithheld = "the response comes after the function has ended, so no safe value is known"
	case resource.SetTimeout != nil:
		if edits := resource.SetTimeout(seconds); len(edits) > 0 {
			finding.Fix = &diag.Fix{Message: fmt.Sprintf("Set ServiceTimeout to %d seconds", seconds), Edits: edits}
		}
	}
	p.report(finding)
}

// isDurationInMap reports whether a Go Duration was put into the properties, where it is
// synthesized as an object.
func isDurationInMap(resource *model.Resource) bool {
	return resource.Stack.Notation == model.GoSource && resource.Timeout.Kind == model.Map
}

func misplacedTimeout(resource *model.Resource) string {
	if isDurationInMap(resource) {
		return "A Duration in Properties does not become a number of seconds.\n"
	}
	for _, field := range resource.Properties.Fields {
		if strings.EqualFold(field.Name, "ServiceTimeout") {
			return "The key " + field.Name + " has no effect, as the name is case-sensitive.\n"
		}
	}
	return ""
}

func timeoutSpelling(resource *model.Resource, seconds string) string {
	version := resource.Stack.CDKVersion
	isOld := version != "" && semver.Compare("v"+strings.TrimPrefix(version, "v"), cdkWithTimeoutProp) < 0
	switch notation := resource.Stack.Notation; {
	case notation == model.Template:
		return "Add `ServiceTimeout: " + seconds + "` to its Properties"
	case isOld && resource.SDKCalls != nil:
		return "This CDK has no serviceTimeout prop; on the default child's default child, override the property `ServiceTimeout` with " + seconds
	case isOld:
		return "This CDK has no serviceTimeout prop; add `\"ServiceTimeout\": " + seconds + "` to its Properties"
	case notation == model.GoSource:
		return "Set `ServiceTimeout: awscdk.Duration_Seconds(jsii.Number(" + seconds + "))`"
	}
	return "Set `serviceTimeout: Duration.seconds(" + seconds + ")`"
}
