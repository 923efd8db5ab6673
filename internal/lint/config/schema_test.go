package config

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/crlint/crlint/internal/rules"
)

// TestSchema holds the schema that editors use to the parser: they know the same keys and rules,
// and agree on every value that is tried under every key.
func TestSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../../crlint.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	keys := slices.Sorted(maps.Keys((&parser{}).keys()))
	if got := slices.Sorted(maps.Keys(schema.Properties)); !slices.Equal(got, keys) {
		t.Errorf("the schema has the keys %v, the parser %v", got, keys)
	}
	var ids, listed []string
	for _, rule := range rules.All() {
		ids = append(ids, rule.ID)
	}
	for _, id := range schema.Properties["severity"].PropertyNames.Ref.Enum.Values {
		listed = append(listed, id.(string))
	}
	if slices.Sort(ids); !slices.Equal(listed, ids) {
		t.Errorf("the schema lists the rules %v, want %v", listed, ids)
	}

	version1, err := os.ReadFile("testdata/version1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	documents := []string{string(version1), "", "other: 1", "[]", "version: 1", "version: 2", "strict: true"}
	values := append(Formats(), "error", "warning", "note", "never", "physical-id-churn", "a/b", `""`, "null",
		"[]", "[physical-id-churn]", "[a, b]", "[[a]]", "{}", "{a: b}", "{physical-id-churn: note}", "{physical-id-churn: never}", "{a: [b]}")
	for _, key := range keys {
		for _, value := range values {
			documents = append(documents, key+": "+value)
		}
	}
	for _, document := range documents {
		var decoded any
		if err := yaml.Unmarshal([]byte(document), &decoded); err != nil {
			t.Fatal(err)
		}
		_, parseErr := load(t, document, ids)
		if schemaErr := schema.Validate(decoded); (parseErr == nil) != (schemaErr == nil) {
			t.Errorf("%q: the parser says %v, the schema %v", document, parseErr, schemaErr)
		}
	}
}
