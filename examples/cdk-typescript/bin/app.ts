import { App } from 'aws-cdk-lib';
import { SiteStack } from '../lib/site-stack';

new SiteStack(new App(), 'Site');
