package rules

import "slices"

// sharedCauses are groups of rules that one fault can fit. Only one of them reports it, and which
// one can change from release to release.
var sharedCauses = [][]string{
	{
		"cfn-response-in-framework", "handler-cannot-load", "response-not-awaited", "malformed-response", "unhandled-error",
		"missing-response", "request-always-fails",
	},
	{"physical-id-churn", "fragile-update"},
	{"physical-id-churn", "malformed-response"},
	{"fragile-delete", "request-always-fails", "invalid-sdk-call", "stringified-property", "missing-permission"},
}

// ShareCauses reports whether a fault that one rule reports could have been given to the other.
func ShareCauses(a, b string) bool {
	return slices.ContainsFunc(sharedCauses, func(group []string) bool { return slices.Contains(group, a) && slices.Contains(group, b) })
}

// laterRules came after the first release, and report some faults that its rules did.
var laterRules = []string{"malformed-response", "request-always-fails", "fragile-update", "invalid-sdk-call", "missing-permission"}

// TookOver reports whether a rule has faults that an earlier one used to report, so that a suppression of that one may mean them.
func TookOver(rule, earlier string) bool {
	return slices.Contains(laterRules, rule) && !slices.Contains(laterRules, earlier) && ShareCauses(rule, earlier)
}
