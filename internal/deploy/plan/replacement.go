package plan

import (
	"strings"
	"sync"
)

// replacing lists, after each type, the properties that CloudFormation cannot change in place: the
// create-only ones of the type's schema. One that ends in ? replaces the resource in some cases
// only. After = comes the value that an absent one has.
const replacing = `
AWS::ApiGateway::ApiKey GenerateDistinctId Name Value
AWS::ApiGateway::Deployment DeploymentCanarySettings RestApiId
AWS::ApiGateway::DomainName DomainName
AWS::ApiGateway::RestApi
AWS::ApiGateway::Stage RestApiId StageName
AWS::ApiGatewayV2::Api ProtocolType
AWS::ApiGatewayV2::Stage ApiId StageName
AWS::AppSync::GraphQLApi
AWS::AutoScaling::AutoScalingGroup AutoScalingGroupName InstanceId LaunchConfigurationName? LaunchTemplate? MixedInstancesPolicy?
	VPCZoneIdentifier?
AWS::CertificateManager::Certificate CertificateAuthorityArn DomainName DomainValidationOptions KeyAlgorithm
	SubjectAlternativeNames ValidationMethod
AWS::CloudFront::Distribution
AWS::CloudWatch::Alarm AlarmName
AWS::CodeBuild::Project Name
AWS::CodePipeline::Pipeline Name
AWS::Cognito::IdentityPool
AWS::Cognito::UserPool
AWS::Cognito::UserPoolClient GenerateSecret UserPoolId
AWS::Cognito::UserPoolDomain Domain UserPoolId
AWS::DynamoDB::GlobalTable TableName GlobalTableSourceArn? KeySchema? LocalSecondaryIndexes?
AWS::DynamoDB::Table ImportSourceSpecification TableName KeySchema?
AWS::EC2::EIP Address IpamPoolId NetworkBorderGroup TransferAddress
AWS::EC2::Instance AvailabilityZone CpuOptions ElasticGpuSpecifications ElasticInferenceAccelerators EnclaveOptions
	HibernationOptions HostResourceGroupArn ImageId Ipv6AddressCount Ipv6Addresses KeyName LaunchTemplate LicenseSpecifications
	NetworkInterfaces PlacementGroupName PrivateIpAddress SecurityGroups SubnetId AdditionalInfo? Affinity? BlockDeviceMappings?
	EbsOptimized? HostId? InstanceType? KernelId? PrivateDnsNameOptions? RamdiskId? SecurityGroupIds? Tenancy? UserData?
AWS::EC2::InternetGateway
AWS::EC2::KeyPair KeyFormat KeyName KeyType PublicKeyMaterial Tags
AWS::EC2::LaunchTemplate LaunchTemplateName
AWS::EC2::NatGateway AllocationId AvailabilityMode ConnectivityType PrivateIpAddress SubnetId VpcId
AWS::EC2::RouteTable VpcId
AWS::EC2::SecurityGroup GroupDescription GroupName VpcId
AWS::EC2::Subnet AvailabilityZone AvailabilityZoneId CidrBlock Ipv4IpamPoolId Ipv4NetmaskLength Ipv6IpamPoolId Ipv6Native
	Ipv6NetmaskLength OutpostArn VpcId Ipv6CidrBlock?
AWS::EC2::VPC CidrBlock Ipv4IpamPoolId Ipv4NetmaskLength InstanceTenancy?
AWS::EC2::VPCEndpoint DnsOptions.PrivateDnsPreference DnsOptions.PrivateDnsSpecifiedDomains ResourceConfigurationArn ServiceName
	ServiceNetworkArn ServiceRegion VpcEndpointType VpcId
AWS::ECR::Repository EncryptionConfiguration RepositoryName
AWS::ECS::Cluster ClusterName
AWS::ECS::Service Cluster Role SchedulingStrategy ServiceName LaunchType?
AWS::ECS::TaskDefinition ContainerDefinitions Cpu EnableFaultInjection EphemeralStorage ExecutionRoleArn Family
	InferenceAccelerators IpcMode Memory NetworkMode PidMode PlacementConstraints ProxyConfiguration RequiresCompatibilities
	RuntimePlatform TaskRoleArn Volumes
AWS::EFS::AccessPoint ClientToken FileSystemId PosixUser RootDirectory
AWS::EFS::FileSystem AvailabilityZoneName Encrypted KmsKeyId PerformanceMode
AWS::EKS::Cluster AccessConfig.BootstrapClusterCreatorAdminPermissions BootstrapSelfManagedAddons EncryptionConfig
	KubernetesNetworkConfig.IpFamily KubernetesNetworkConfig.ServiceIpv4Cidr Name OutpostConfig RoleArn
AWS::ElasticLoadBalancingV2::Listener LoadBalancerArn
AWS::ElasticLoadBalancingV2::LoadBalancer Name Scheme=internet-facing Type
AWS::ElasticLoadBalancingV2::TargetGroup IpAddressType Name Port Protocol ProtocolVersion TargetType VpcId
AWS::Events::EventBus Name
AWS::Events::Rule Name EventBusName?
AWS::Glue::Database DatabaseName
AWS::Glue::Job Name
AWS::IAM::AccessKey Serial UserName
AWS::IAM::Group GroupName
AWS::IAM::InstanceProfile InstanceProfileName Path=/
AWS::IAM::ManagedPolicy Description ManagedPolicyName Path=/
AWS::IAM::Role Path=/ RoleName
AWS::IAM::User UserName
AWS::KMS::Alias AliasName
AWS::KMS::Key
AWS::Kinesis::Stream Name
AWS::KinesisFirehose::DeliveryStream DatabaseSourceConfiguration DeliveryStreamName DeliveryStreamType
	DirectPutSourceConfiguration KinesisStreamSourceConfiguration MSKSourceConfiguration
AWS::Lambda::Alias FunctionName Name
AWS::Lambda::Function FunctionName PackageType=Zip TenancyConfig DurableConfig?
AWS::Lambda::LayerVersion CompatibleArchitectures CompatibleRuntimes Content Description LayerName LicenseInfo
AWS::Lambda::Url Qualifier TargetFunctionArn
AWS::Lambda::Version CodeSha256 Description FunctionName ProvisionedConcurrencyConfig RuntimePolicy
AWS::Logs::LogGroup LogGroupName
AWS::OpenSearchService::Domain DomainName AdvancedSecurityOptions.Enabled? EncryptionAtRestOptions.Enabled?
	EncryptionAtRestOptions.KmsKeyId?
AWS::RDS::DBCluster AvailabilityZones ClusterScalabilityType DBClusterIdentifier DBSubnetGroupName DBSystemId DatabaseName
	EngineMode KmsKeyId PubliclyAccessible RestoreToTime RestoreType SnapshotIdentifier SourceDBClusterIdentifier
	SourceDbClusterResourceId SourceRegion StorageEncrypted UseLatestRestorableTime Engine? GlobalClusterIdentifier? MasterUsername?
AWS::RDS::DBInstance BackupTarget CharacterSetName CustomIAMInstanceProfile DBClusterIdentifier DBInstanceIdentifier DBName
	DBSubnetGroupName DBSystemId KmsKeyId MasterUsername NcharCharacterSetName SourceRegion StorageEncrypted Timezone
	AvailabilityZone? DBClusterSnapshotIdentifier? DBSnapshotIdentifier? Engine? RestoreTime? SourceDBClusterIdentifier?
	SourceDBInstanceAutomatedBackupsArn? SourceDBInstanceIdentifier? SourceDbiResourceId? UseLatestRestorableTime?
AWS::Route53::HostedZone Name
AWS::S3::Bucket BucketName BucketNamePrefix BucketNamespace
AWS::SNS::Topic FifoTopic=false TopicName
AWS::SQS::Queue FifoQueue=false QueueName
AWS::SSM::Document DocumentType Name Attachments? Content? DocumentFormat? Requires? TargetType? VersionName?
AWS::SSM::Parameter Name
AWS::SecretsManager::Secret Name
AWS::Serverless::Api
AWS::Serverless::Function FunctionName PackageType=Zip TenancyConfig
AWS::Serverless::HttpApi
AWS::Serverless::LayerVersion CompatibleArchitectures CompatibleRuntimes ContentUri Description LayerName LicenseInfo
AWS::Serverless::SimpleTable TableName PrimaryKey
AWS::Serverless::StateMachine Name Type=STANDARD
AWS::StepFunctions::StateMachine StateMachineName StateMachineType=STANDARD
AWS::WAFv2::WebACL Name Scope
`

var replacements = sync.OnceValue(func() map[string][]string {
	table, current := map[string][]string{}, ""
	for word := range strings.FieldsSeq(replacing) {
		if strings.HasPrefix(word, "AWS::") {
			current, table[word] = word, nil
		} else {
			table[current] = append(table[current], word)
		}
	}
	return table
})

// nameProperty returns the property that sets the physical name of a type, or "".
// Ref gives that name, except for a topic.
func nameProperty(resourceType string) string {
	switch resourceType {
	case typeFunction, typeSAMFunction, "AWS::S3::Bucket", "AWS::SNS::Topic", "AWS::DynamoDB::Table", "AWS::IAM::Role", "AWS::IAM::User",
		"AWS::ECR::Repository", "AWS::ECS::Cluster", "AWS::Logs::LogGroup", "AWS::CloudWatch::Alarm":
		return resourceType[strings.LastIndexByte(resourceType, ':')+1:] + "Name"
	case "AWS::SSM::Parameter", "AWS::Events::EventBus", "AWS::Kinesis::Stream", "AWS::CodeBuild::Project", "AWS::EKS::Cluster":
		return "Name"
	}
	return ""
}
