package explain

import (
	"slices"

	"github.com/fatih/color"

	"github.com/crlint/crlint/internal/aws/iam"
	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/ui/report"
)

// A Permission is an action that a request needs of its function's role.
type Permission struct {
	Action string `json:"action"`
	// Call is the first call that needs it, and Location where that is made.
	Call     string          `json:"call"`
	Location report.Location `json:"location"`
	// Status is "granted", "unordered", "conditional", "missing", "denied", or "unknown" if the role is not wholly in view.
	Status string `json:"status"`
	// Statements are those that grant or deny it; each message is the name of a policy.
	Statements []report.Label `json:"statements"`
}

const (
	granted   = "granted"
	unordered = "unordered"
)

var permissionStatuses = [...]string{
	iam.Undecided: unknown, iam.Granted: granted, iam.NotGranted: "missing", iam.WrongResource: "missing", iam.OneBranch: "conditional", iam.Denied: "denied",
}

// permissions lists what a request needs, with what its handlers need as they load.
func (d describer) permissions(requestType lifecycle.RequestType) []Permission {
	all := []Permission{}
	for _, access := range hazard.Accesses(d.Subject) {
		p := Permission{Action: access.Action.Name, Call: access.Name, Location: d.at(access.Span), Status: permissionStatuses[access.Verdict], Statements: []report.Label{}}
		if access.LatePolicy() != nil && requestType != lifecycle.Update {
			p.Status = unordered
		}
		// The statement that is in place first is the one to name.
		for _, match := range slices.SortedStableFunc(slices.Values(access.Statements), func(a, b iam.Match) int { return int(a.Policy.Order - b.Policy.Order) }) {
			if access.Verdict != iam.WrongResource {
				p.Statements = append(p.Statements, report.Label{Message: match.Policy.Name, Location: d.at(match.Span.Or(match.Policy.Span))})
			}
		}
		isListed := slices.ContainsFunc(all, func(other Permission) bool { return other.Action == p.Action && other.Status == p.Status })
		if !isListed && (access.Request == requestType || access.Request == lifecycle.Import) {
			all = append(all, p)
		}
	}
	return all
}

// A Role is the role of a provider's function.
type Role struct {
	Name     string          `json:"name,omitempty"`
	Location report.Location `json:"location"`
	// Open says why it may allow more than crlint can see.
	Open string `json:"open,omitempty"`
}

func (d describer) role(role *model.Role) *Role {
	if role == nil {
		return nil
	}
	return &Role{role.Name, d.at(role.Span), role.Open}
}

// permissions shows what a request needs, what is amiss first.
func (s *screen) permissions(permissions []Permission) {
	var amiss, others []string
	for _, p := range permissions {
		switch {
		case p.Status == granted:
			others = append(others, p.Action+" ("+s.place(p.Statements[0].Location)+")")
		case p.Status == unknown:
			others = append(others, p.Action)
		case len(p.Statements) > 0:
			amiss = append(amiss, p.Action+" ("+p.Status+", "+s.place(p.Statements[0].Location)+")")
		default:
			amiss = append(amiss, p.Action+" ("+p.Status+")")
		}
	}
	const lead = "needs "
	if text := lead + list(append(amiss, others...), s.width()-len(lead)); len(amiss) > 0 {
		s.wrapped(text, color.FgYellow)
	} else if len(others) > 0 && s.room > 1 {
		s.wrapped(text)
	}
}
