package iam

import (
	"slices"

	"github.com/crlint/crlint/internal/model"
)

// A Verdict says whether a role meets a need.
type Verdict int

// The verdicts.
const (
	Undecided     Verdict = iota // nothing in view grants it, and the role is open
	Granted                      // by each of Decision.Statements
	NotGranted                   // no statement allows the action
	WrongResource                // Decision.Statements allow it, but on no resource that it takes
	OneBranch                    // Decision.Statements grant it, but all on the same side of a condition
	Denied                       // by Decision.Statements
)

// A Decision is a verdict and the statements that it rests on.
type Decision struct {
	Verdict    Verdict
	Statements []Match
}

// A Match is a statement of a policy.
type Match struct {
	Policy *model.Policy
	*model.Statement
}

// Decide holds a need against a role. The conditions of an Allow are taken to hold, and those of a Deny not to.
func Decide(role *model.Role, need Need) Decision {
	if role == nil {
		return Decision{}
	}
	var grants, misplaced, denials []Match
	for i := range role.Policies {
		policy := &role.Policies[i]
		for j := range policy.Statements {
			match := Match{policy, &policy.Statements[j]}
			switch {
			case match.Deny:
				denials = append(denials, match)
			case need.isGrantedBy(match.Statement):
				grants = append(grants, match)
			case mayConcern(match.Statement, need.Action):
				misplaced = append(misplaced, match)
			}
		}
	}
	if role.IsOpen() && len(grants) == 0 {
		return Decision{}
	}
	for _, denial := range denials {
		if need.isDeniedBy(denial.Statement, grants, role.IsOpen()) {
			return Decision{Denied, []Match{denial}}
		}
	}
	switch {
	case len(grants) == 0 && len(misplaced) > 0:
		return Decision{WrongResource, misplaced}
	case len(grants) == 0:
		return Decision{Verdict: NotGranted}
	case !role.IsOpen() && shareBranch(grants):
		return Decision{OneBranch, grants}
	}
	return Decision{Granted, grants}
}

// shareBranch reports whether statements are all deployed on one side of one condition. Those under
// different conditions are taken to cover every case between them.
func shareBranch(matches []Match) bool {
	return !slices.ContainsFunc(matches, func(m Match) bool { return m.When == nil || !sameBranch(m.When, matches[0].When) })
}

// concerns reports whether a statement may be about an action, and whether it must be.
func concerns(statement *model.Statement, action *Action) (may, must bool) {
	for _, written := range statement.Actions {
		mayMatch, mustMatch := matchesAction(written, action.Name)
		may, must = may || mayMatch, must || mustMatch
	}
	if statement.NotAction {
		return !must, !may
	}
	return may, must
}

func mayConcern(statement *model.Statement, action *Action) bool {
	may, _ := concerns(statement, action)
	return may
}

func (n Need) actions() []*Action { return append([]*Action{n.Action}, n.alternatives...) }

func (n Need) isGrantedBy(statement *model.Statement) bool {
	return slices.ContainsFunc(n.actions(), func(action *Action) bool {
		takes := func(resource model.ARN) bool { return action.takes(resource, n.Target.Names) }
		return mayConcern(statement, action) && (n.anyResource || statement.NotResource || slices.ContainsFunc(statement.Resources, takes))
	})
}

// isDeniedBy reports whether a Deny is certain to apply: to the call's target, or to all that is granted.
func (n Need) isDeniedBy(denial *model.Statement, grants []Match, isOpen bool) bool {
	if denial.HasCondition || denial.When != nil || denial.NotResource {
		return false
	}
	for _, action := range n.actions() {
		isPossible := action == n.Action || slices.ContainsFunc(grants, func(grant Match) bool { return mayConcern(grant.Statement, action) })
		if _, must := concerns(denial, action); isPossible && !must {
			return false
		}
	}
	isDenied := func(resource model.ARN) bool {
		return slices.ContainsFunc(denial.Resources, func(denied model.ARN) bool {
			return denied.Text == "*" || parseARN(denied.Text).covers(parseARN(resource.Text))
		})
	}
	if isDenied(n.Target) {
		return true
	}
	escapes := func(resource model.ARN) bool { return n.Action.takes(resource, n.Target.Names) && !isDenied(resource) }
	return len(grants) > 0 && !isOpen && !n.anyResource && !slices.ContainsFunc(grants, func(grant Match) bool {
		return grant.NotResource || slices.ContainsFunc(grant.Resources, escapes)
	})
}
