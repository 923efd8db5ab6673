import { DynamoDBClient, PutItemCommand } from "@aws-sdk/client-dynamodb";

const dynamodb = new DynamoDBClient();

export async function handler(event) {
  if (event.RequestType === "Delete") {
    return; // The rows go with the table.
  }
  try {
    for (const plan of ["free", "team", "enterprise"]) {
      const row = { TableName: event.ResourceProperties.Table, Item: { id: { S: plan } } };
      await dynamodb.send(new PutItemCommand(row));
    }
    await respond(event, "SUCCESS");
  } catch (error) {
    await respond(event, "FAILED", error.message);
  }
}

async function respond(event, status, reason) {
  const body = JSON.stringify({
    Status: status,
    Reason: reason,
    PhysicalResourceId: "plans",
    StackId: event.StackId,
    RequestId: event.RequestId,
    LogicalResourceId: event.LogicalResourceId,
  });
  await fetch(event.ResponseURL, { method: "PUT", body });
}
