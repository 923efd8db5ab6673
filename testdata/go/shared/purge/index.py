import boto3

ssm = boto3.client("ssm")


def handler(event, context):
    if event["RequestType"] == "Delete":
        ssm.delete_parameter(Name="/app/banner")
        return {}
    ssm.put_parameter(Name="/app/banner", Value="on", Type="String", Overwrite=True)
    return {"PhysicalResourceId": context.log_stream_name}
