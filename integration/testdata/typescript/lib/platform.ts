import * as path from 'node:path';
import { Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Runtime } from 'aws-cdk-lib/aws-lambda';
import { NodejsFunction } from 'aws-cdk-lib/aws-lambda-nodejs';
import { Provider } from 'aws-cdk-lib/custom-resources';
import { Construct } from 'constructs';

export class PlatformStack extends Stack {
  readonly token: string;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const onEventHandler = new NodejsFunction(this, 'Settings', {
      entry: path.join(__dirname, '../handlers/settings.ts'),
      runtime: Runtime.NODEJS_22_X,
      timeout: Duration.seconds(30),
      initialPolicy: [new PolicyStatement({ actions: ['ssm:PutParameter', 'ssm:DeleteParameter'], resources: ['*'] })],
    });
    this.token = new Provider(this, 'Provider', { onEventHandler }).serviceToken;
  }
}
