import { DeleteObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';

interface Request {
  RequestType: 'Create' | 'Update' | 'Delete';
  RequestId: string;
  ResourceProperties: { Bucket: string; ApiUrl: string };
}

const s3 = new S3Client({});

export async function handler(event: Request): Promise<{ PhysicalResourceId?: string }> {
  const { Bucket, ApiUrl } = event.ResourceProperties;
  if (event.RequestType === 'Delete') {
    await s3.send(new DeleteObjectCommand({ Bucket, Key: 'settings.json' }));
    return {};
  }
  await s3.send(new PutObjectCommand({ Bucket, Key: 'settings.json', Body: JSON.stringify({ ApiUrl }) }));
  return { PhysicalResourceId: event.RequestId };
}
