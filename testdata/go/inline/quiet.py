def handler(event, context):
    name = "NAME"
    return {"PhysicalResourceId": name}
