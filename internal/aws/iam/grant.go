package iam

import (
	"strings"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/model"
)

// MayGrant reports whether a call writes a policy that could meet a need of a role: one of the role's
// own, or that of a key, which allows without any other.
func MayGrant(operation *api.Operation, arguments model.Value, role *model.Role, need Need) bool {
	switch operation.String() {
	case "iam.PutRolePolicy", "iam.AttachRolePolicy":
		return strings.Contains(textOf(arguments.Get("RoleName")), "${"+role.Name+"}")
	case "kms.CreateKey", "kms.PutKeyPolicy":
		return strings.HasPrefix(need.Action.Name, "kms:") && len(need.Action.Forms) > 0 && presenceAt(arguments, "Policy") != absent
	}
	return false
}
