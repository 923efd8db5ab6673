// Package hazard judges what a handler does. Each judgement is a function of a lifecycle.Subject, or
// of a part of one, and returns evidence but no message. The rules, crlint diff and crlint explain
// share them.
//
//   - Whether Update gives a new id, and what the Delete that follows destroys: [ChurnOf], [Damage].
//   - What would run the handler again: [Trigger], [HiddenParameters].
//   - What CloudFormation hears: [Outcomes], [CertainFailures].
//   - What one request does to the next: [FailedRollback], [RepeatedCreate], [OrphanOf].
//   - Which AWS calls are made, and what they need of the role: [APICalls], [Accesses].
//   - How long it takes: [LongestRun].
//
// An AwsCustomResource has no handler of the user's. Its calls are declared, and judged as an [SDKCall].
package hazard
