// Package plan works out what deploying one version of some stacks over another does to each
// custom resource: which requests CloudFormation sends, in which order, and why.
//
// [Compare] takes two [Side]s. It pairs their stacks, and then their resources by logical id, or by
// construct path in CDK source. Each resource that is added, removed or updated gets a [Change],
// whose [Event]s are the requests.
//
// Values are compared as expressions, since most are known only at deployment. So a [Difference]
// has a [Certainty]: No, May or Will. A reference differs if what it names is replaced, and for a
// custom resource that is decided by the id that its handler answers this very Update with.
package plan
