import { CustomResource, Duration, Fn, NestedStack, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, Source } from 'aws-cdk-lib/aws-s3-deployment';
import { Construct } from 'constructs';

export class SiteStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const emptied = { autoDeleteObjects: true, removalPolicy: RemovalPolicy.DESTROY };
    const destinationBucket = new Bucket(this, 'Pages', emptied);
    new BucketDeployment(this, 'Upload', { destinationBucket, sources: [Source.data('index.html', 'hello')] });
    new Bucket(new NestedStack(this, 'Archive'), 'Logs', emptied);
    new CustomResource(this, 'Address', { serviceToken: Fn.importValue('ipam'), serviceTimeout: Duration.seconds(77) });
  }
}
