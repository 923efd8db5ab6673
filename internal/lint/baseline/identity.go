package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// wholeDeclaration is the Code of a finding about a resource as a whole.
const wholeDeclaration = "declaration"

// An Identity names one defect on one resource. It holds no line and no message, so it outlasts
// edits elsewhere in the file and new releases. Changing how it is made needs a new Version.
type Identity struct {
	File     string `json:"file"`               // that declares the resource
	Resource string `json:"resource,omitempty"` // its construct path, or else its id
	Rule     string `json:"rule"`
	Code     string `json:"code"` // a digest of the code at fault, or "declaration"
}

// Identify returns the identity of a finding on each of its resources, or its own if it has none.
// Paths are relative to root.
func Identify(finding diag.Finding, root string) []Identity {
	own := Identity{File: paths.Rel(root, finding.Span.Path()), Rule: finding.Rule, Code: digest(finding.Span)}
	// Other edits to a declaration, --fix among them, do not make a finding about the whole of it new.
	if slices.ContainsFunc(finding.Resources, func(r *model.Resource) bool { return r.Span == finding.Span }) {
		own.Code = wholeDeclaration
	}
	if len(finding.Resources) == 0 {
		return []Identity{own}
	}
	all := make([]Identity, len(finding.Resources))
	for i, resource := range finding.Resources {
		all[i] = own.on(resource, root)
	}
	return all
}

func (id Identity) on(resource *model.Resource, root string) Identity {
	// The construct path is the same whether or not an assembly supplied a logical id.
	id.Resource = cmp.Or(resource.Path, resource.ID)
	if resource.Span.IsValid() {
		id.File = paths.Rel(root, resource.Span.Path())
	}
	return id
}

// digest sums up the first line of a span, apart from its white space.
func digest(span source.Span) string {
	text := span.Text()
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), "")))
	return hex.EncodeToString(sum[:8])
}

func (id Identity) compare(other Identity) int {
	return cmp.Or(cmp.Compare(id.File, other.File), cmp.Compare(id.Resource, other.Resource),
		cmp.Compare(id.Rule, other.Rule), cmp.Compare(id.Code, other.Code))
}
