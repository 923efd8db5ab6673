import { App, Stage, Validations } from 'aws-cdk-lib';
import { PlatformStack } from './lib/platform';
import { ShopStack } from './lib/shop';
import { SiteStack } from './lib/site';

const app = new App();
const prod = new Stage(app, 'Prod');
const platform = new PlatformStack(prod, 'Platform');
const shop = new ShopStack(prod, 'Shop', platform.token);
Validations.of(shop).acknowledge({ id: 'crlint::no-update-trigger', reason: 'these run once' });
const site = new SiteStack(app, 'Site');

app.synth();
