import { CustomResource, Duration, NestedStack, Stack } from 'aws-cdk-lib';
import { Code, Function, Runtime } from 'aws-cdk-lib/aws-lambda';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { Provider } from 'aws-cdk-lib/custom-resources';
import { Construct } from 'constructs';

export class ShopStack extends Stack {
  constructor(scope: Construct, id: string, serviceToken: string) {
    super(scope, id, { stackName: 'shop' });
    const serviceTimeout = Duration.minutes(2);
    new CustomResource(this, 'Currency', { serviceToken, serviceTimeout, properties: { Name: '/shop/currency' } });

    const onEventHandler = new Function(this, 'Greeter', {
      runtime: Runtime.PYTHON_3_13,
      handler: 'index.handler',
      code: Code.fromInline(`
import cfnresponse

def handler(event, context):
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {}, "greeting") # expect: cfn-response-in-framework
`),
    });
    const greeter = new Provider(this, 'Greetings', { onEventHandler });
    const nested = new NestedStack(this, 'Nested');
    new CustomResource(nested, 'Greeting', { serviceToken: greeter.serviceToken }); // expect: missing-service-timeout

    // This one is the author's, though it sits below one of the CDK's constructs.
    const bucket = new Bucket(this, 'Files');
    new CustomResource(bucket, 'Seed', { serviceToken: greeter.serviceToken }); // expect: missing-service-timeout
  }
}
