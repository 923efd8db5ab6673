// Package triggers has values that follow the handler's code, and others that only seem to.
package triggers

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"math/rand"
	"os"
	"path/filepath"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3assets"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func hashTree(dir string) string {
	hash := sha256.New()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(hash, file)
		return err
	})
	if err != nil {
		panic(err)
	}
	return hex.EncodeToString(hash.Sum(nil))[:12]
}

func Build(scope constructs.Construct) {
	fn := shared.Python(scope, "Fn", "harmless")
	token := shared.Serve(fn)
	declare := func(id string, value any) {
		awscdk.NewCustomResource(scope, &id, &awscdk.CustomResourceProps{
			ServiceToken: token, ServiceTimeout: shared.Wait(), Properties: &map[string]any{"Code": value},
		})
	}
	asset := awss3assets.NewAsset(scope, jsii.String("Sql"), &awss3assets.AssetProps{Path: jsii.String("shared/harmless")})
	declare("Key", asset.S3ObjectKey())
	declare("Tree", hashTree("shared/harmless"))
	declare("Joined", awscdk.Fn_Join(jsii.String(":"), &[]*string{fn.FunctionName(), fn.CurrentVersion().Version()}))
	declare("Drawn", rand.Intn(1000))
	declare("Commit", os.Getenv("COMMIT"))

	alias := awslambda.NewAlias(scope, jsii.String("Live"), &awslambda.AliasProps{AliasName: jsii.String("live"), Version: fn.CurrentVersion()})
	declare("Alias", alias.FunctionArn())                              // expect: no-update-trigger
	declare("Unqualified", fn.CurrentVersion().Lambda().FunctionArn()) // expect: no-update-trigger

	pinned := awslambda.NewFunction(scope, jsii.String("Pinned"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_13(), Handler: jsii.String("index.handler"), Timeout: awscdk.Duration_Minutes(jsii.Number(1)),
		Code: awslambda.Code_FromAsset(jsii.String("shared/harmless"), &awss3assets.AssetOptions{AssetHash: jsii.String("v1")}),
	})
	token = shared.Serve(pinned)
	declare("PinnedVersion", pinned.CurrentVersion().Version()) // expect: no-update-trigger
}
