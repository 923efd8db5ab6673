AWSTemplateFormatVersion: "2010-09-09"
Description: Looks up the id of a managed prefix list, which differs from region to region.

Parameters:
  RoleArn:
    Type: String

Resources:
  Finder:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Timeout: 20
      Role: !Ref RoleArn
      Code:
        ZipFile: |
          import boto3
          import cfnresponse

          def handler(event, context):
              name = event["ResourceProperties"]["Name"]
              data = {}
              if event["RequestType"] != "Delete":
                  filters = [{"Name": "prefix-list-name", "Values": [name]}]
                  found = boto3.client("ec2").describe_managed_prefix_lists(Filters=filters)
                  data = {"Id": found["PrefixLists"][0]["PrefixListId"]}
              cfnresponse.send(event, context, cfnresponse.SUCCESS, data, name)

  CloudFrontRanges:
    Type: Custom::PrefixList
    Properties:
      ServiceToken: !GetAtt Finder.Arn
      Name: com.amazonaws.global.cloudfront.origin-facing
      Revision: 1

Outputs:
  PrefixListId:
    Value: !GetAtt CloudFrontRanges.Id
