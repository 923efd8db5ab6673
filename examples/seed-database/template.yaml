AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Creates a table and fills it with the plans that customers can choose.

Resources:
  PlansTable:
    Type: AWS::Serverless::SimpleTable

  Seeder:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: seeder/
      Handler: index.handler
      Runtime: nodejs22.x
      Timeout: 60
      Policies:
        - DynamoDBWritePolicy:
            TableName: !Ref PlansTable

  Plans:
    Type: Custom::Plans
    Properties:
      ServiceToken: !GetAtt Seeder.Arn
      ServiceTimeout: 120
      Table: !Ref PlansTable
      Revision: 3
