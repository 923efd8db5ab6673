import { DeleteParameterCommand, PutParameterCommand, SSMClient } from '@aws-sdk/client-ssm';

interface Event {
  RequestType: string;
  ResourceProperties: { Name: string };
}

const ssm = new SSMClient({});

export async function handler(event: Event): Promise<object> {
  const { Name } = event.ResourceProperties;
  if (event.RequestType === 'Delete') {
    await ssm.send(new DeleteParameterCommand({ Name }));
    return {};
  }
  await ssm.send(new PutParameterCommand({ Name, Value: 'EUR', Overwrite: true }));
  return { PhysicalResourceId: `setting-${Date.now()}` }; // expect: physical-id-churn
}
