import boto3

sns = boto3.client("sns")


def handler(event, context):
    if event["RequestType"] != "Delete":
        sns.publish(TopicArn="arn:aws:sns:eu-west-1:111122223333:changes", Message=event["LogicalResourceId"])
    return {"PhysicalResourceId": "notice"}
