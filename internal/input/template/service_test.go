package template

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const service = `service: shop
provider:
  name: aws
  runtime: ${self:custom.runtime}
  stage: dev
  environment: {TABLE: "${self:service}-items", STAGE: "${self:provider.stage}"}
custom: ${file(settings.yml)}
functions:
  seed-table_now:
    handler: fns/seed.handler
    environment: {TABLE: own}
resources:
  - ${file(./resources.yml)}
  - extensions:
      SeedDashtableUnderscorenowLambdaFunction: {Properties: {Layers: [a]}}
`

func serviceWith(value string) files {
	return files{
		"serverless.yml": service,
		"settings.yml":   "runtime: python3.13\nsizes: {dev: 1}\nlist: [a, b]\nkey: ${self:custom.name}\nname: dev\nloop: ${self:custom.loop}${self:custom.loop}\n",
		"resources.yml": "Resources:\n  R:\n    Type: Custom::X\n    Properties:\n" +
			"      ServiceToken: !GetAtt SeedDashtableUnderscorenowLambdaFunction.Arn\n      A: " + value + "\n",
	}
}

func TestServiceFunction(t *testing.T) {
	set := search(t, serviceWith("1"))
	r := resourceR(t, set)
	expect(t, showProviders(r), "direct SeedDashtableUnderscorenowLambdaFunction")
	f := r.Providers[0].Handler
	expect(t, fmt.Sprint(len(set.Resources), " ", filepath.Base(r.Span.Path()), " ", f.Span.Position(), " ", f.Runtime.Text, " ", f.Handler.Text, " ", f.Timeout.Text, " ", f.HasLayers),
		"1 resources.yml {9 3} python3.13 fns/seed.handler 6 true")
	expect(t, showValue(f.Environment), "{TABLE:'own' STAGE:?<unread>}")
	expect(t, f.Code.Dir, filepath.Dir(r.Span.Path()))
	edit := r.SetTimeout(60)[0]
	if edited := apply(edit.Span.File.Content, edit); !strings.Contains(edited, "Function.Arn\n      ServiceTimeout: 60\n") {
		t.Errorf("the fix gives\n%s", edited)
	}
}

func TestServiceVariables(t *testing.T) {
	for written, want := range map[string]string{
		"${self:service}-items":                   "'shop-items'",
		"${self:custom.sizes.${self:custom.key}}": "1",
		"${self:custom.list.1}":                   "'b'",
		"${self:custom.list}":                     "['a' 'b']",
		"${self:custom.none, 'x,y'}":              "'x,y'",
		"${file(settings.yml):sizes.dev}":         "1",
		"${opt:stage, 'dev'}":                     "?<unread>",
		"${self:custom.sizes.${sls:stage}}":       "?<unread>",
		"${file(secrets.js):key}":                 "?<unread>",
		"a-${env:USER}":                           "?a-${...}<unread>",
		"${self:custom.loop}":                     "?${...}${...}<unread>",
		"${name} in ${AWS::Region}":               "'${name} in ${AWS::Region}'",
		"!Sub ${self:service}-${AWS::Region}":     "?shop-${AWS::Region}<pseudo>",
		"!Sub ${opt:stage}-${AWS::Region}":        "?${...}-${AWS::Region}<unread><pseudo>",
	} {
		got := showValue(resourceR(t, search(t, serviceWith(written))).Properties.Get("A"))
		if got != want {
			t.Errorf("%s is %s, want %s", written, got, want)
		}
	}
}

func TestServiceResourcesOutOfView(t *testing.T) {
	set := search(t, files{"serverless.yml": "service: x\nprovider: {name: aws}\nresources:\n  - ${file(${opt:stage}.yml)}\n"})
	if len(set.Unread) != 1 || set.Unread[0].Line != 4 {
		t.Errorf("unread: %v", set.Unread)
	}
}

func FuzzService(f *testing.F) {
	f.Add(service + "  - Resources: {R: {Type: Custom::X, Properties: {A: '${self:provider.name, 1}', B: !Sub ['${self:a}', {}]}}}\n")
	f.Add("service: x\nprovider: ${self:provider}\nfunctions: {f: {image: {name: a}}, g: null}\nresources: ${self:resources.a}\n")
	f.Add("service: x\nprovider: {}\nresources: text")
	f.Fuzz(func(t *testing.T, content string) {
		set := named(content)
		if all := showAll(set.Inventory); strings.Contains(all, "internal error") {
			t.Fatal(all)
		}
		for _, r := range set.Resources {
			for _, span := range spansOf(r) {
				if !liesInFile(span) {
					t.Fatalf("%s has a span outside the file", r.ID)
				}
			}
		}
	})
}
