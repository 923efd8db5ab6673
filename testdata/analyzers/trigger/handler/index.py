import boto3


def handler(event, context):
    if event["RequestType"] != "Delete":
        boto3.client("ssm").put_parameter(Name="/app/motd", Value="hello", Overwrite=True)
