package template

import (
	"strings"
	"testing"
)

func TestSetTimeout(t *testing.T) {
	const head = "Resources:\n  R:\n    Type: Custom::X\n    Properties:"
	const anchors = "a: &token t\nb: &common {ServiceToken: t}\n"
	// « and » enclose what the edit must add.
	for _, want := range []string{
		head + "\n       ServiceToken: t # why«\n       ServiceTimeout: 60»\n       A: 1\n",
		head + "\n      A: 1\n      'ServiceToken':\n        Fn::GetAtt:\n        - F\n        - Arn«\n      'ServiceTimeout': 60»",
		head + "\n      «ServiceTimeout: 60\n      »ServiceToken: >\n        t",
		strings.ReplaceAll(head+"\n      ServiceToken: t«\n      ServiceTimeout: 60»\n", "\n", "\r\n"),
		head + " {ServiceToken: !GetAtt F.Arn«, ServiceTimeout: 60», A: 1}",
		anchors + head + " &unused\n      «ServiceTimeout: 60\n      »<<: *common\n",
		anchors + head + " {«ServiceTimeout: 60, »ServiceToken: *token}",
		`{"Resources":{"R":{"Type":"Custom::X","Properties":{"ServiceToken":{"Ref":"T"}«, "ServiceTimeout":60»}}}}`,
		"{\"Resources\": {\"R\": {\"Type\": \"Custom::X\", \"Properties\": {\r\n\t\"ServiceToken\" : \"t\"«,\r\n\t\"ServiceTimeout\" : 60»,\r\n\t\"A\": 1}}}}",
	} {
		before, rest, _ := strings.Cut(want, "«")
		added, after, _ := strings.Cut(rest, "»")
		r := resourceR(t, named(before+after))
		if r.SetTimeout == nil {
			t.Errorf("no edit for %q", want)
			continue
		}
		fixed := apply(before+after, r.SetTimeout(60)[0])
		expect(t, fixed, before+added+after)
		if r = resourceR(t, named(fixed)); r.Timeout.Text != "60" || r.SetTimeout != nil {
			t.Errorf("the edit did not take in %q", fixed)
		}
	}
	for _, content := range []string{
		head + " &p {ServiceToken: t}\n  Other: {Type: AWS::S3::Bucket, Properties: *p}",
		anchors + head + " *common",
		"Resources:\n  Base: &r {Type: Custom::X, Properties: {ServiceToken: t}}\n  R: {<<: *r}",
		head + " {ServiceToken: t, ServiceTimeout: !Ref AWS::NoValue}",
		head + " !If [C, {ServiceToken: a}, {ServiceToken: b}]",
		head + " {A: 1}",
	} {
		if resourceR(t, named(content)).SetTimeout != nil {
			t.Errorf("an edit is offered for %q", content)
		}
	}
}
