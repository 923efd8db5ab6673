package template

import "testing"

func TestHasTopLevelResources(t *testing.T) {
	for text, want := range map[string]bool{
		`{"Description": "d", "Resources": {"A": {`:       true,
		`{"Mappings": {"Regions": {"a": `:                 true,
		"# c\nResources:\n  A:\n":                         true,
		"AWSTemplateFormatVersion: x\nMappings:\n":        true,
		`{"StackResources": [{"Type": "Custom::A"}]}`:     false,
		`{"StackResources": [{"Type": "Cus`:               false,
		`{"Resources": [{"Type": "Custom::A"}]}`:          false,
		`{"Description": "d", "Body": {"Resources": {}}}`: false,
		`[{"Resources": {}}]`:                             false,
		"Resources:\n- Type: Custom::A\n":                 false,
		"StackResources:\n  A: Custom::A\n":               false,
	} {
		if got := HasTopLevelResources(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
