package iam

import (
	"slices"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/model"
)

// s3Actions maps each operation of S3 whose action has another name to that name.
var s3Actions = sync.OnceValue(func() map[string]string {
	byOperation := map[string]string{}
	for action, operations := range map[string]string{
		"DeleteObject":                       "DeleteObjects",
		"GetAccelerateConfiguration":         "GetBucketAccelerateConfiguration",
		"GetAnalyticsConfiguration":          "GetBucketAnalyticsConfiguration ListBucketAnalyticsConfigurations",
		"GetBucketNotification":              "GetBucketNotificationConfiguration",
		"GetBucketObjectLockConfiguration":   "GetObjectLockConfiguration",
		"GetBucketPublicAccessBlock":         "GetPublicAccessBlock",
		"GetEncryptionConfiguration":         "GetBucketEncryption",
		"GetIntelligentTieringConfiguration": "GetBucketIntelligentTieringConfiguration ListBucketIntelligentTieringConfigurations",
		"GetInventoryConfiguration":          "GetBucketInventoryConfiguration ListBucketInventoryConfigurations",
		"GetLifecycleConfiguration":          "GetBucketLifecycle GetBucketLifecycleConfiguration",
		"GetMetricsConfiguration":            "GetBucketMetricsConfiguration ListBucketMetricsConfigurations",
		"GetObject":                          "HeadObject SelectObjectContent GetObjectAttributes",
		"GetReplicationConfiguration":        "GetBucketReplication",
		"ListAllMyBuckets":                   "ListBuckets",
		"ListBucket":                         "HeadBucket ListObjects ListObjectsV2",
		"ListBucketMultipartUploads":         "ListMultipartUploads",
		"ListBucketVersions":                 "ListObjectVersions",
		"ListMultipartUploadParts":           "ListParts",
		"PutAccelerateConfiguration":         "PutBucketAccelerateConfiguration",
		"PutAnalyticsConfiguration":          "PutBucketAnalyticsConfiguration DeleteBucketAnalyticsConfiguration",
		"PutBucketCORS":                      "DeleteBucketCors",
		"PutBucketNotification":              "PutBucketNotificationConfiguration",
		"PutBucketObjectLockConfiguration":   "PutObjectLockConfiguration",
		"PutBucketOwnershipControls":         "DeleteBucketOwnershipControls",
		"PutBucketPublicAccessBlock":         "PutPublicAccessBlock DeletePublicAccessBlock",
		"PutBucketTagging":                   "DeleteBucketTagging",
		"PutEncryptionConfiguration":         "PutBucketEncryption DeleteBucketEncryption",
		"PutIntelligentTieringConfiguration": "PutBucketIntelligentTieringConfiguration DeleteBucketIntelligentTieringConfiguration",
		"PutInventoryConfiguration":          "PutBucketInventoryConfiguration DeleteBucketInventoryConfiguration",
		"PutLifecycleConfiguration":          "PutBucketLifecycle PutBucketLifecycleConfiguration DeleteBucketLifecycle",
		"PutMetricsConfiguration":            "PutBucketMetricsConfiguration DeleteBucketMetricsConfiguration",
		"PutObject":                          "CopyObject CreateMultipartUpload UploadPart UploadPartCopy CompleteMultipartUpload",
		"PutReplicationConfiguration":        "PutBucketReplication DeleteBucketReplication",
	} {
		for operation := range strings.FieldsSeq(operations) {
			byOperation[operation] = action
		}
	}
	return byOperation
})

// directoryBucketAction is all that a call on an object in a directory bucket needs.
const directoryBucketAction = "s3express:CreateSession"

// sharedACLs are the canned ACLs that open an object to others. Buckets that have ACLs turned off
// accept some of the rest without a permission.
var sharedACLs = []string{"public-read", "public-read-write", "authenticated-read"}

func s3Needs(operation *api.Operation, arguments model.Value) []Need {
	name, ok := s3Actions()[operation.Name]
	if !ok {
		name = operation.Name
	}
	name = "s3:" + name
	if FindAction(name) == nil {
		return nil
	}
	version := max(presenceAt(arguments, "VersionId"), presenceAt(arguments, "Delete.Objects.*.VersionId"))
	if _, takesVersion := operation.Input.Member("VersionId"); !takesVersion && operation.Name != "DeleteObjects" {
		version = absent
	}
	needs := versionedNeed(name, version)
	if name == "s3:PutObject" {
		if presenceAt(arguments, "Tagging") == present {
			needs = append(needs, newNeed("it passes Tagging", "s3:PutObjectTagging")...)
		}
		if slices.Contains(sharedACLs, arguments.Get("ACL").Text) {
			needs = append(needs, newNeed("it passes ACL", "s3:PutObjectAcl")...)
		}
	}
	for i := range needs {
		needs[i].Target = s3Target(arguments, strings.Contains(name, "Object") && !strings.Contains(name, "Bucket"))
	}
	if _, copies := operation.Input.Member("CopySource"); copies {
		needs = append(needs, newNeed("it reads the source", "s3:GetObject", "s3:GetObjectVersion", directoryBucketAction)...)
	}
	return needs
}

// versionedNeed picks between an action and its twin for versions, such as s3:DeleteObjectVersion.
func versionedNeed(name string, version presence) []Need {
	twin := strings.Replace(name, "Object", "ObjectVersion", 1)
	switch {
	case version == absent || FindAction(twin) == nil:
		return newNeed("", name, directoryBucketAction)
	case version == present:
		return newNeed("it passes VersionId", twin)
	}
	return newNeed("", name, twin, directoryBucketAction)
}

func s3Target(arguments model.Value, isObject bool) model.ARN {
	bucket := textOf(arguments.Get("Bucket"))
	if bucket == model.UnnamedGap || strings.HasPrefix(bucket, "arn:") {
		return model.ARN{}
	}
	target := model.ARN{Text: arnStart + "s3:::" + bucket, Names: gapNames(bucket)}
	if isObject {
		target.Text += "/" + textOf(arguments.Get("Key"))
	}
	return target
}
