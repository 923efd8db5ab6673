AWSTemplateFormatVersion: "2010-09-09"
Description: Writes the settings of a web site into its bucket.

Parameters:
  ApiUrl:
    Type: String
  RoleArn:
    Type: String

Resources:
  SiteBucket:
    Type: AWS::S3::Bucket

  SettingsWriter:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Timeout: 30
      Role: !Ref RoleArn
      Code:
        ZipFile: |
          import json
          import boto3
          import cfnresponse

          s3 = boto3.client("s3")

          def handler(event, context):
              try:
                  props = event["ResourceProperties"]
                  if event["RequestType"] == "Delete":
                      s3.delete_object(Bucket=props["Bucket"], Key="settings.json")
                  else:
                      body = json.dumps({"apiUrl": props["ApiUrl"]})
                      s3.put_object(Bucket=props["Bucket"], Key="settings.json", Body=body)
                  cfnresponse.send(event, context, cfnresponse.SUCCESS, {})
              except Exception as error:
                  print(error)
                  cfnresponse.send(event, context, cfnresponse.FAILED, {})

  SiteSettings:
    Type: Custom::SiteSettings
    Properties:
      ServiceToken: !GetAtt SettingsWriter.Arn
      ServiceTimeout: 90
      Bucket: !Ref SiteBucket
      ApiUrl: !Ref ApiUrl
      Revision: 1
