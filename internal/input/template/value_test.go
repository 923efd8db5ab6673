package template

import (
	"fmt"
	"testing"
)

const declarations = `
Parameters:
  Name: {Type: String, Default: x}
  Stage: {Type: String, AllowedValues: [dev, prod]}
  Flag: {Type: String, AllowedValues: ["true", "false"]}
  Ids: {Type: "List<AWS::EC2::Subnet::Id>"}
Mappings:
  Sizes: {dev: {Count: 1, Kind: a}, prod: {Count: 9, Kind: a}}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsDev: !Equals [dev, !Ref Stage]
  IsTest: !Equals [!Ref Stage, test]
  IsX: !Equals [!Ref Name, x]
  IsY: !Equals [!Ref Name, y]
  NotX: !Not [!Condition IsX]
  Never: !Equals [a, b]
  Always: !Or [!Condition IsProd, !Not [!Condition Never]]
  XAndNot: !And [!Condition IsX, !Condition NotX]
  XAndY: !And [!Condition IsX, !Condition IsY]
  XAndProd: !And [!Condition IsX, !Condition IsProd]
  Loop: !Not [!Condition Loop2]
  Loop2: !Or [!Condition Loop, !Condition IsX]
  Spelling: !Equals [yes, "yes"]
Resources:
  Bucket: {Type: AWS::S3::Bucket}
  F: {Type: AWS::Lambda::Function}
  Sam: {Type: AWS::Serverless::Function}
  Live: {Type: AWS::Lambda::Alias, Properties: {FunctionName: !Ref F}}
  Fixed: {Type: AWS::Lambda::Version, Properties: {FunctionName: !Ref F}}
  FCurrentVersion0A1B2C3D0123456789abcdef0123456789abcdef: {Type: AWS::Lambda::Version, Properties: {FunctionName: !Ref F}}
`

func TestValues(t *testing.T) {
	for _, test := range [][2]string{
		{"[1, a, True, off, !Ref AWS::NoValue]", "[1 'a' true false]"},
		{"!Ref Name", "?${Name}<parameter>"},
		{"!Ref Stage", "parameter:Stage('dev'<parameter> 'prod'<parameter>)"},
		{"!Ref Flag", "parameter:Flag(true<parameter> false<parameter>)"},
		{"!Ref Ids", "[...]<parameter>"},
		{"!Sub '${!a}-${Stage}-${AWS::Region}-${Bucket.Arn}'", "?${a}-${Stage}-${AWS::Region}-${Bucket.Arn}<parameter><pseudo><attribute>"},
		{"!Sub ['${a}${a}', {a: !Join ['-', [x, !Ref AWS::NoValue, 1]]}]", "'x-1x-1'"},
		{"!Join [',', !Ref Ids]", "?${...}<parameter>"},
		{"!If [IsProd, 1, !Ref AWS::NoValue]", "IsProd(1 absent)"},
		{"!If [Never, 1, !If [Always, 2, 3]]", "2"},
		{"!FindInMap [Sizes, prod, Count]", "9"},
		{"!FindInMap [Sizes, !Ref Stage, Count]", "parameter:Stage(1 9)<parameter>"},
		{"!FindInMap [Sizes, !Ref Name, Kind]", "'a'<parameter>"},
		{"!FindInMap [Sizes, !Ref Name, Count]", "mapping:Sizes:${Name}(1 9)<parameter>"},
		{"!FindInMap [Sizes, qa, Count, {DefaultValue: 4}]", "4"},
		{"!FindInMap [Other, a, b]", "?"},
		{"!Select [1, !Split ['|', 'a|b']]", "'b'"},
		{"!ImportValue shared", "?${shared}<import>"},
		{"{a: 1, Fn::Transform: {Name: AWS::Include}}", "{a:1 ...}<unread>"},
		{"{Fn::ForEach::X: [X, [a], {'${X}': 1}]}", "{...}<unread>"},
		{"!Mine x", "?<unread>"},
		{"'{{resolve:ssm:/a}}'", "?{{resolve:ssm:/a}}<unread>"},
		{"'{{resolve:ssm-secure:/a}}'", "'{{resolve:ssm-secure:/a}}'"},
		{"[!Ref F, !GetAtt Live.AliasArn, !Ref Sam.Alias]", "[?${F}<identity> ?${Live.AliasArn}<identity> ?${Sam.Alias}<identity>]"},
		{"[!Ref Sam.Version, !Ref Fixed]", "[?${Sam.Version}<current> ?${Fixed}<attribute>]"},
		{"!Base64 {Ref: FCurrentVersion0A1B2C3D0123456789abcdef0123456789abcdef}", "?<current>"},
		{"k/0123456789abcdef0123456789abcdef.zip", "'k/0123456789abcdef0123456789abcdef.zip'<digest>"},
		{"[1764072000481, '2025-01-02T03:04:05Z']", "[1764072000481<time> '2025-01-02T03:04:05Z'<time>]"},
		{"[176407200048, '2012-10-17', ami-1764072000481abcd]", "[176407200048 '2012-10-17' 'ami-1764072000481abcd']"},
	} {
		t.Run(test[0], func(t *testing.T) {
			r := resourceR(t, named(declarations+"  R:\n    Type: Custom::X\n    Properties:\n      V: "+test[0]))
			expect(t, showValue(r.Properties.Get("V")), test[1])
		})
	}
}

func TestOnlyWhatCanBeDeployed(t *testing.T) {
	for condition, deployed := range map[string]bool{
		"IsProd": true, "IsY": true, "NotX": true, "Always": true, "XAndProd": true, "Undeclared": true, "Spelling": true,
		"Never": false, "IsTest": false, "XAndNot": false, "XAndY": false,
	} {
		set := named(declarations + "  R: {Type: Custom::X, Condition: " + condition + "}")
		if got := len(set.Resources) == 1; got != deployed || len(set.Errors) > 0 {
			t.Errorf("%s: deployed is %t, errors %v", condition, got, set.Errors)
		}
	}
}

func TestResourceConditionDecidesIf(t *testing.T) {
	r := resourceR(t, named(declarations+`
  R:
    Type: Custom::X
    Condition: XAndProd
    Properties: {V: [!If [IsX, 1, 0], !If [NotX, 0, 2], !If [IsDev, 0, 3], !If [Loop, 0, 4]]}`))
	expect(t, showValue(r.Properties), "{V:[1 2 3 4]}")
}

func TestProtocolKeys(t *testing.T) {
	for _, test := range [][2]string{
		{"", "absent absent {}"},
		{"Properties: {ServiceToken: t, ServiceTimeout: 5, A: 1}", "'t' 5 {A:1}"},
		{"Properties: {ServiceToken: t, Fn::Transform: {Name: M}}", "'t' ? {...}<unread>"},
		{"Properties: !Transform {Name: M}", "? ? ?<unread>"},
		{"Fn::Transform: {Name: M}", "? ? ?<unread>"},
		{"Properties: !If [IsX, {ServiceToken: a, ServiceTimeout: 1}, {ServiceToken: b, B: 2}]", "IsX('a' 'b') IsX(1 absent) IsX({} {B:2})"},
	} {
		r := resourceR(t, named(declarations+"  R:\n    Type: Custom::X\n    "+test[0]))
		expect(t, fmt.Sprint(showValue(r.Token), " ", showValue(r.Timeout), " ", showValue(r.Properties)), test[1])
	}
}

func TestForEach(t *testing.T) {
	set := named(`
Transform: AWS::LanguageExtensions
Parameters:
  Names: {Type: CommaDelimitedList}
Resources:
  Fn::ForEach::Known:
    - Zone
    - [a.1, b]
    - F&{Zone}: {Type: AWS::Lambda::Function}
      R&{Zone}:
        Type: Custom::X
        Properties:
          ServiceToken: !GetAtt [!Sub "F&{Zone}", Arn]
          Zone: !Ref Zone
  Fn::ForEach::Unknown:
    - Name
    - !Ref Names
    - G${Name}: {Type: AWS::Lambda::Function}
      S${Name}:
        Type: Custom::X
        Properties:
          ServiceToken: !GetAtt [!Sub "G${Name}", Arn]
          Name: !Sub x-${Name}
`)
	expect(t, showAll(set.Inventory), `Ra1 ?${Fa1.Arn}<identity> absent {Zone:'a.1'} direct Fa1 false
Rb ?${Fb.Arn}<identity> absent {Zone:'b'} direct Fb false
S${Name} ?${G${Name}.Arn}<identity> absent {Name:?x-${Name}<parameter>} direct G${Name} false
`)
	if set.Resources[0].SetTimeout != nil {
		t.Error("a resource in a loop offers an edit")
	}
}

func TestOtherResourcesOnDemand(t *testing.T) {
	set := named(declarations + "  Q: {Type: AWS::SQS::Queue, Condition: XAndProd, DependsOn: F, Properties: {QueueName: !Ref Bucket}}\n  R: {Type: Custom::X}")
	template := set.Template(resourceR(t, set).Stack)
	queue := template.Resource("Q")
	expect(t, showValue(queue.Properties()), "{QueueName:?${Bucket}<attribute>}")
	expect(t, template.Condition(queue.Condition()), "And(Equals(${Name}, x), Equals(${Stage}, prod))")
	expect(t, showValue(template.Parameter("Name")), "{Type:'String' Default:'x'}")
	expect(t, queue.Dependencies()[0].ID+" "+queue.Dependencies()[1].ID, "Bucket F")
}
