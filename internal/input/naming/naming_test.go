package naming

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"SeedDBTable":                      "seed db table",
		"${Prefix}seed_table-v1.2.3":       "seed table",
		"%%SOLUTION%%-s3-copy-{{ stage }}": "s3 copy",
		"seed-3f9a2c1-latest":              "seed",
		"defaced":                          "defaced",
	} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("%s has the words %q, want %q", name, got, want)
		}
	}
}

func TestOfProvider(t *testing.T) {
	for name, want := range map[string]string{"SeedTableLambdaArn": "seedtable", "seed-table-service-token": "seedtable", "ServiceToken": "", "FunctionArn": ""} {
		if got := OfProvider(name); got != want {
			t.Errorf("%s means %q, want %q", name, got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		pattern, text string
		want          bool
	}{
		{"seed.zip", "seed.zip", true}, {"seed.zip", "seed-1.zip", false}, {"${Stage}-seed-%%V%%.zip", "prod-seed-1.zip", true},
		{"${Stage}-seed", "prod-seeds", false}, {"ab${X}ba", "aba", false},
	} {
		if got := Matches(test.pattern, test.text); got != test.want {
			t.Errorf("Matches(%q, %q) = %t", test.pattern, test.text, got)
		}
	}
}
