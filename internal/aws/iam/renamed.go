package iam

// prefixes holds the services whose actions do not start with the name that their requests are signed for.
var prefixes = map[string]string{
	"cloudcontrol":             "cloudformation",
	"cloudwatch":               "cloudwatch",
	"iot-data":                 "iot",
	"iotsecuretunneling":       "iot",
	"resourcegroupstaggingapi": "tag",
}

// needNothing lists the signed operations that no policy has to allow.
var needNothing = []string{"sts.GetCallerIdentity", "sts.GetSessionToken", "dynamodb.DescribeEndpoints"}

// renamedActions holds the operations, other than S3's, whose action has another name. Where
// several are listed, any may do.
var renamedActions = map[string]string{
	"accessanalyzer.GetFindingV2":              "access-analyzer:GetFinding",
	"accessanalyzer.ListFindingsV2":            "access-analyzer:ListFindings",
	"apigatewaymanagementapi.DeleteConnection": "execute-api:ManageConnections",
	"apigatewaymanagementapi.GetConnection":    "execute-api:ManageConnections",
	"apigatewaymanagementapi.PostToConnection": "execute-api:ManageConnections",
	"bedrock-runtime.Converse":                 "bedrock:InvokeModel",
	"bedrock-runtime.ConverseStream":           "bedrock:InvokeModelWithResponseStream",
	"budgets.CreateBudget":                     "budgets:ModifyBudget",
	"budgets.DeleteBudget":                     "budgets:ModifyBudget",
	"budgets.DescribeBudget":                   "budgets:ViewBudget",
	"budgets.DescribeBudgets":                  "budgets:ViewBudget",
	"budgets.UpdateBudget":                     "budgets:ModifyBudget",
	"cloudfront.CreateDistributionWithTags":    "cloudfront:CreateDistribution",
	"kms.ReEncrypt":                            "kms:ReEncryptFrom",
	"lambda.GetLayerVersionByArn":              "lambda:GetLayerVersion",
	"lambda.Invoke":                            "lambda:InvokeFunction",
	"lambda.InvokeAsync":                       "lambda:InvokeFunction lambda:InvokeAsync",
	"lambda.InvokeWithResponseStream":          "lambda:InvokeFunction",
	"logs.ListTagsForResource":                 "logs:ListTagsForResource logs:ListTagsLogGroup",
	"logs.ListTagsLogGroup":                    "logs:ListTagsLogGroup logs:ListTagsForResource",
	"logs.TagLogGroup":                         "logs:TagLogGroup logs:TagResource",
	"logs.TagResource":                         "logs:TagResource logs:TagLogGroup",
	"logs.UntagLogGroup":                       "logs:UntagLogGroup logs:UntagResource",
	"logs.UntagResource":                       "logs:UntagResource logs:UntagLogGroup",
	"ses.SendRawEmail":                         "ses:SendRawEmail ses:SendEmail",
	"sesv2.SendBulkEmail":                      "ses:SendBulkEmail ses:SendBulkTemplatedEmail",
	"sesv2.SendEmail":                          "ses:SendEmail ses:SendRawEmail ses:SendTemplatedEmail",
	"sns.PublishBatch":                         "sns:Publish",
	"sqs.ChangeMessageVisibilityBatch":         "sqs:ChangeMessageVisibility",
	"sqs.DeleteMessageBatch":                   "sqs:DeleteMessage",
	"sqs.SendMessageBatch":                     "sqs:SendMessage",
	"s3control.DeletePublicAccessBlock":        "s3:PutAccountPublicAccessBlock",
	"s3control.GetPublicAccessBlock":           "s3:GetAccountPublicAccessBlock",
	"s3control.PutPublicAccessBlock":           "s3:PutAccountPublicAccessBlock",
	"timestream-query.Query":                   "timestream:Select timestream:SelectValues",
}
