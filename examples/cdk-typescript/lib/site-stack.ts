import * as path from 'node:path';
import { CustomResource, Duration, Stack } from 'aws-cdk-lib';
import { Runtime } from 'aws-cdk-lib/aws-lambda';
import { NodejsFunction } from 'aws-cdk-lib/aws-lambda-nodejs';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Provider } from 'aws-cdk-lib/custom-resources';
import type { Construct } from 'constructs';

export class SiteStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const bucket = new s3.Bucket(this, 'Site');
    const writer = new NodejsFunction(this, 'Writer', {
      runtime: Runtime.NODEJS_22_X,
      entry: path.join(__dirname, '../lambda/settings.ts'),
      timeout: Duration.seconds(30),
    });
    bucket.grantWrite(writer);
    const provider = new Provider(this, 'Provider', { onEventHandler: writer });

    new CustomResource(this, 'Settings', {
      serviceToken: provider.serviceToken,
      properties: {
        Bucket: bucket.bucketName,
        ApiUrl: 'https://api.example.com/v1',
        HandlerVersion: writer.currentVersion.version,
      },
    });
  }
}
