package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
)

// HasNoProperties reports whether a resource certainly has none but its token and its timeout, so that nothing sends it an Update.
func HasNoProperties(resource *model.Resource) bool {
	names, known := propertyNames(resource)
	return known && len(names) == 0
}

// propertyNames returns the properties that a resource can have, and whether those are all.
func propertyNames(resource *model.Resource) (names []string, known bool) {
	for _, properties := range resource.Properties.Alternatives() {
		if properties.Kind == model.Unknown || properties.Open {
			return nil, false
		}
		for _, field := range properties.Fields {
			if field.Value.Kind != model.Absent && !slices.Contains(names, field.Name) {
				names = append(names, field.Name)
			}
		}
	}
	return names, resource.SDKCalls == nil
}

// NamesTarget reports whether a property is one value by which each destructive call of Delete names
// its target. A new value then means a new target, and removing the old one is right. A list does not
// count, as the old list and the new one can share items.
func NamesTarget(s *lifecycle.Subject, property string) bool {
	if s.Life == nil || slices.ContainsFunc(s.Resource.Properties.Get(property).Alternatives(), mayHoldSeveral) {
		return false
	}
	damage := Damage(s.Life)
	return len(damage) > 0 && !slices.ContainsFunc(damage, func(call *lifecycle.Call) bool { return !call.Sources.HasProperty(property) })
}

func mayHoldSeveral(v model.Value) bool {
	return v.Kind == model.List || v.Kind == model.Map || v.IsScalar() && slices.Contains([]byte(v.Text), ',')
}

// OnlyNamesTarget returns the properties of a resource, and whether each one NamesTarget. Then a
// churning id does no harm until someone adds another.
func OnlyNamesTarget(s *lifecycle.Subject) (properties []string, ok bool) {
	properties, known := propertyNames(s.Resource)
	return properties, known && !slices.ContainsFunc(properties, func(name string) bool { return !NamesTarget(s, name) })
}
