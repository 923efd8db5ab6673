package assembly

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

func TestResourcesLandOnTheApp(t *testing.T) {
	kinds := [...]string{"unseen", "direct", "topic", "framework", "core", "unwrapped", "sdk"}
	for name, want := range map[string]string{
		"stage-and-nested": `
Prod/Shop/ErrorQuery at lib/shop-stack.js:9 in Prod/Shop of CDK 2.278.0, framework at lib/backend.js:17
Prod/Shop/Monitoring/SlowQuery at lib/monitoring-stack.js:7 in Prod/Shop/Monitoring of CDK 2.278.0, framework at lib/backend.js:17
Prod/Shop/Monitoring/Overview at lib/monitoring-stack.js:12 in Prod/Shop/Monitoring of CDK 2.278.0, framework at lib/backend.js:17
`,
		"no-metadata": `
Bastion/Login/EC2-Key-Pair-bastion at app.js:27 in Bastion of CDK 2.278.0, direct, library
Bastion/Host/Resource at app.js:14 in Bastion of CDK 2.278.0, core at app.js:9
Bastion/Address at app.js:33 in Bastion of CDK 2.278.0, unseen
Bastion/Range at app.js:39 in Bastion of CDK 2.278.0, unseen
`,
		"old-sdk-calls": `
Settings/PublishTopic at app.js:19 in Settings of CDK 2.173.4, sdk
Settings/LatestImage at app.js:31 in Settings of CDK 2.173.4, sdk
Settings/SignInAlias at app.js:43 in Settings of CDK 2.173.4, sdk
`,
		"go-app": `
Ledger/Accounts at stacks/ledger.go:30 in Ledger of CDK 2.277.0, framework at stacks/ledger.go:26
Ledger/Periods at stacks/ledger.go:38 in Ledger of CDK 2.277.0, framework at stacks/ledger.go:26
Ledger/Taxes/Rates at stacks/taxes.go:12 in Ledger of CDK 2.277.0, framework at stacks/ledger.go:26
`,
	} {
		t.Run(name, func(t *testing.T) {
			s := copyOf(t, name)
			a := s.load()
			got := "\n"
			for _, r := range a.Resources {
				p := r.Providers[0]
				got += fmt.Sprintf("%s at %s in %s of CDK %s, %s", r.Path, s.where(r.Span), r.Stack.Name, r.Stack.CDKVersion, kinds[p.Kind])
				if r.Library {
					got += ", library"
				} else if p.Handler != nil && !p.Library {
					got += " at " + s.where(p.Span)
				}
				got += "\n"
				if !strings.HasSuffix(r.Related[0].Span.Path(), ".template.json") {
					t.Errorf("%s is not related to its template", r.ID)
				}
			}
			s.expect(got, want)
			s.expect(fmt.Sprint(a.Errors, a.Notices), "[] []")
		})
	}
}

func TestLibraryResources(t *testing.T) {
	for _, removed := range [][]string{nil, {"tree.json"}, {"Site.metadata.json", "Edge.metadata.json"}} {
		s := copyOf(t, "library-only")
		for _, name := range removed {
			s.must(os.Remove(s.path("cdk.out/" + name)))
		}
		a := s.load()
		s.expect(fmt.Sprint(len(a.Resources)), "6")
		for _, r := range a.Resources {
			if !r.Library || !r.Providers[0].Library {
				t.Errorf("without %v, %s or its provider is the author's", removed, r.ID)
			}
		}
	}
}

func TestWhoMadeAResource(t *testing.T) {
	const keyPair, trace = "LoginEC2KeyPairbastion2C71D4E3", `"...aws-cdk-lib, new KeyPair in cdk-ec2-key-pair..."`
	const metadata, tree = "cdk.out/Bastion.metadata.json", "cdk.out/tree.json"
	for name, test := range map[string]struct {
		change  func(sample)
		library bool
	}{
		"a library that jsii does not know": {func(s sample) { s.replace(tree, "cdk-ec2-key-pair.KeyPair", "constructs.Construct") }, true},
		"no creation stack":                 {func(s sample) { s.replace(metadata, "aws:cdk:creationStack", "other") }, true},
		"the author's, under a library's":   {func(s sample) { s.replace(metadata, trace, `"...new CustomResource2 in aws-cdk-lib..."`) }, false},
		"the library's own repository": {func(s sample) {
			s.replace(metadata, "aws:cdk:creationStack", "other")
			s.write("package.json", `{"name": "cdk-ec2-key-pair"}`)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := copyOf(t, "no-metadata")
			test.change(s)
			s.expect(fmt.Sprint(s.resource(s.load(), keyPair).Library), fmt.Sprint(test.library))
		})
	}
}

func TestAcknowledge(t *testing.T) {
	s := copyOf(t, "no-metadata")
	a := s.load()
	got := s.resource(a, "Address").Suppressions[0]
	s.expect(fmt.Sprint(got.Rule, " at ", s.where(got.Span), " ", got.Reason[:8], " ", s.resource(a, "Range").Suppressions), "missing-service-timeout at app.js:34 a person []")

	s.replace("cdk.out/Bastion.metadata.json", `"/Bastion/Address":`, `"/":`)
	a = s.load()
	if s.resource(a, "Address").Suppressions[0] != s.resource(a, "Range").Suppressions[0] {
		t.Error("the resources below a construct do not share its suppression")
	}
}

func TestFrames(t *testing.T) {
	for text, want := range map[string]frame{
		"new S (/a b/lib/s.ts:16:5)":           {"new S", "/a b/lib/s.ts", 16, 5},
		`    at f (C:\Users\x (1)\app.js:3:1)`: {"f", "C:/Users/x (1)/app.js", 3, 1},
		"file:///a%20b/app.mjs:2:7":            {"", "/a b/app.mjs", 2, 7},
		"__init__ (/a/stack.py:12)":            {"__init__", "/a/stack.py", 12, 0},
	} {
		if got, ok := parseFrame(text); !ok || got != want {
			t.Errorf("%s gives %v", text, got)
		}
	}
	for _, text := range []string{"...node internals...", "Array.forEach (:)", "(no user code in 10 frames)"} {
		if got, ok := parseFrame(text); ok {
			t.Errorf("%s gives %v", text, got)
		}
	}
}

const pricesAsset = "cdk.out/asset.57a5*"

func TestHandlerIsTheCommittedFile(t *testing.T) {
	s := copyOf(t, "provider-handlers")
	s.replace("handlers/prices/index.py", "\n", "\r\n")
	s.expect(s.entryOf(s.load(), "PriceList", "index.py", "import").Path(), s.path("handlers/prices/index.py"))

	asset := s.path(pricesAsset)
	var packed strings.Builder
	writer := zip.NewWriter(&packed)
	s.must(writer.AddFS(os.DirFS(asset)))
	s.must(writer.Close())
	s.must(os.RemoveAll(asset))
	s.write(asset+".zip", packed.String())
	s.replace("cdk.out/Orders.assets.json", filepath.Base(asset), filepath.Base(asset)+".zip")
	s.expect(s.entryOf(s.load(), "PriceList", "index.py", "import").Path(), s.path("handlers/prices/index.py"))
}

func TestRelocate(t *testing.T) {
	const typeScript = "import { send } from './send';\n\nexport async function handler(event: Event): Promise<void> {\n  await send(event, 'SUCCESS' as Status);\n}\n"
	const bundle = "\"use strict\";\nvar __export = 1;\n\n// src/report.ts\nasync function handler(event) {\n  await send2(event, \"SUCCESS\");\n}\n"
	for name, test := range map[string][2]string{
		"bundle":   {bundle, "src/report.ts:4"},
		"minified": {"var h=async e=>{await send2(e)}", "app.js:11"},
	} {
		t.Run(name, func(t *testing.T) {
			s := copyOf(t, "is-complete")
			s.write("src/report.ts", typeScript)
			s.write(s.path("cdk.out/asset.ecf9*/index.js"), test[0])
			a := s.load()
			staged := s.entryOf(a, "ReleaseNotice", "index.js", "await send2")
			finding := diag.Finding{Span: staged, Resources: []*model.Resource{s.resource(a, "ReleaseNotice")}}
			a.Relocate(&finding)
			s.expect(s.where(finding.Span), test[1])
			s.expect(s.where(finding.Related[0].Span), s.where(staged))
		})
	}
	t.Run("compiled in place", func(t *testing.T) {
		s := copyOf(t, "is-complete")
		s.write("lambda/notify/index.ts", typeScript)
		s.write("lambda/notify/index.js", bundle)
		s.write(s.path("cdk.out/asset.ecf9*/index.js"), bundle)
		a := s.load()
		finding := diag.Finding{Span: s.entryOf(a, "ReleaseNotice", "index.js", "await send2")}
		a.Relocate(&finding)
		s.expect(s.where(finding.Span), "lambda/notify/index.ts:4")
	})
	t.Run("inline code", func(t *testing.T) {
		s := copyOf(t, "is-complete")
		s.write("lambda/hello.js", "exports.handler = () => {};\n")
		s.replace("cdk.out/Builds.template.json", `"S3Key": "ecf9`, `"ZipFile": "exports.handler = () => {};\n", "S3Key": "`)
		s.expect(s.where(s.resource(s.load(), "ReleaseNotice").Providers[0].Handler.Code.Inline.Span(0, 1)), "lambda/hello.js:1")

		s.must(os.Remove(s.path("lambda/hello.js")))
		s.write("app.js", s.read("app.js")+"const code = `exports.handler = () => {};\n`;\n")
		span := s.resource(s.load(), "ReleaseNotice").Providers[0].Handler.Code.Inline.Span(0, len("exports"))
		s.expect(fmt.Sprint(filepath.Base(span.Path()), span.Position().Column, span.Text()), "app.js15exports")
	})
	t.Run("property", func(t *testing.T) {
		s := copyOf(t, "is-complete")
		a := s.load()
		r := s.resource(a, "ImageBuild")
		finding := diag.Finding{Span: r.Timeout.Span, Resources: []*model.Resource{s.resource(a, "DocsBuild"), r}}
		a.Relocate(&finding)
		s.expect(s.where(finding.Span), s.where(r.Span))
	})
	t.Run("another input's", func(t *testing.T) {
		s := copyOf(t, "is-complete")
		elsewhere := source.Span{File: source.NewFile(s.path("app.js"), nil)}
		finding := diag.Finding{Span: elsewhere}
		if s.load().Relocate(&finding); finding.Span != elsewhere || len(finding.Related) > 0 {
			t.Error("it was moved")
		}
	})
}

func TestOutdated(t *testing.T) {
	s := copyOf(t, "provider-handlers")
	touch := func(name string) { s.must(os.Chtimes(s.path(name), time.Now(), time.Now())) }
	for _, name := range []string{"node_modules/x/index.js", "test/app.test.js", "README.md"} {
		s.write(name, "")
		touch(name)
	}
	s.expect(fmt.Sprint(s.load().Outdated), "false")

	s.write("handlers/prices/index.py", "# one more line\n"+s.read("handlers/prices/index.py"))
	touch("handlers/prices/index.py")
	a := s.load()
	s.expect(fmt.Sprint(a.Outdated, a.Notices), "true [this assembly is outdated: handlers/prices/index.py changed after it was synthesized]")
	finding := diag.Finding{Span: s.entryOf(a, "PriceList", "index.py", "import boto3")}
	line := finding.Span.Position().Line
	a.Relocate(&finding)
	s.expect(s.where(finding.Span), fmt.Sprint("handlers/prices/index.py:", line+1))
}

func TestDamage(t *testing.T) {
	const stage = "cdk.out/assembly-Prod/"
	const template, assets = stage + "ProdPlatform*.template.json", stage + "ProdPlatform*.assets.json"
	remove := func(pattern string) func(sample) { return func(s sample) { s.must(os.RemoveAll(s.path(pattern))) } }
	replace := func(pattern, old, replacement string) func(sample) {
		return func(s sample) { s.replace(pattern, old, replacement) }
	}
	for name, test := range map[string]struct {
		damage    func(sample)
		resources int
		want      string
	}{
		"missing manifest":        {remove("cdk.out/manifest.json"), 0, "error: no such file"},
		"broken manifest":         {replace(stage+"manifest.json", `"artifacts": {`, `"artifacts": [{`), 0, "error: "},
		"missing template":        {remove(template), 3, `error: the template "ProdPlatformE645C080.template.json" is missing`},
		"broken template":         {replace(template, `"Resources":`, `"Resources" ]`), 3, "error: invalid JSON"},
		"missing nested template": {remove(stage + "*.nested.template.json"), 1, "error: the template of the nested stack"},
		"broken tree":             {replace("cdk.out/tree.json", `"tree":`, `"tree"`), 3, "error: invalid JSON"},
		"missing asset":           {remove("cdk.out/asset.fa5a*"), 3, "is missing from the assembly"},
		"asset outside":           {replace(assets, `"../asset.fa5a`, `"../../functions/fa5a`), 3, "is outside the assembly"},
		"template outside":        {replace(stage+"manifest.json", `"ProdPlatformE645C080.template.json"`, `"../../cdk.json"`), 3, `error: the template "../../cdk.json" is outside`},
		"Stage in itself":         {replace("cdk.out/manifest.json", `"directoryName": "assembly-Prod"`, `"directoryName": "."`), 0, "error: the assembly lists itself"},
		"next schema":             {replace("cdk.out/manifest.json", `"55.0.0"`, `"56.0.0"`), 3, "notice: the assembly's schema version 56.0.0 is newer"},
		"distant schema":          {replace("cdk.out/manifest.json", `"55.0.0"`, `"99.0.0"`), 3, "error: the assembly's schema version 99.0.0 is newer"},
		"link that leaves": {func(s sample) {
			asset := s.path("cdk.out/asset.fa5a*")
			s.must(os.RemoveAll(asset))
			if os.Symlink(s.path("functions/queries"), asset) != nil {
				s.Skip("no symbolic links here")
			}
		}, 3, "is a link that leaves the assembly"},
	} {
		t.Run(name, func(t *testing.T) {
			s := copyOf(t, "stage-and-nested")
			test.damage(s)
			a := s.load()
			var got []string
			for _, err := range a.Errors {
				got = append(got, "error: "+err.Message)
			}
			for _, notice := range a.Notices {
				got = append(got, "notice: "+notice.Message)
			}
			for _, r := range a.Resources {
				if f := r.Providers[0].Handler; f != nil && f.Code.Unseen != nil {
					got = append(got, f.Code.Unseen.Reason)
				}
			}
			if !Is(source.NewStore(), a.Dir) || len(slices.Compact(got)) != 1 || !strings.Contains(got[0], test.want) || len(a.Resources) != test.resources {
				t.Errorf("got %d resources and %q", len(a.Resources), got)
			}
		})
	}
}

func TestStageAlone(t *testing.T) {
	s := copyOf(t, "stage-and-nested")
	a := Load(source.NewStore(), s.path("cdk.out/assembly-Prod"))
	s.expect(s.entryOf(a, "Overview", "dashboards.py", "import").Path(), s.path("functions/dashboards/dashboards.py"))
}

func TestIs(t *testing.T) {
	s := copyOf(t, "go-app")
	s.write("web/manifest.json", `{"name": "site", "version": "1", "artifacts": []}`)
	s.write("a.snapshot/manifest.json", s.read("cdk.out/manifest.json"))
	s.expect(fmt.Sprint(Is(source.NewStore(), s.dir), Is(source.NewStore(), s.path("web")), Is(source.NewStore(), s.path("cdk.out")), Is(source.NewStore(), s.path("a.snapshot"))), "false false true true")
}
