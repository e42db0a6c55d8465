AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: One stage of Casewise. docs/deploying.md describes the parameters.

Parameters:
  Model:
    Type: String
    Default: ""
    Description: The default model's name. Empty gives rule-based reports and sends nothing anywhere.
  ModelUrl:
    Type: String
    Default: https://api.openai.com/v1
    AllowedPattern: https?://\S+
  ModelKeySecret:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:secretsmanager:[^*?\s]+)?
    Description: The full ARN of a secret whose whole value is the model's key.
  ModelWindow:
    Type: Number
    Default: 32768
    MinValue: 2048
  MaxOutputTokens:
    Type: Number
    Default: 4096
    MinValue: 16
  MaxTokensField:
    Type: String
    Default: max_tokens
    AllowedValues: [max_tokens, max_completion_tokens]
  ReplayReasoning:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  ModelReadsText:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Sends memos and passages to the model. Only for a model on your own network.
  PrivateHosts:
    Type: String
    Default: ""
    Description: Hosts with private addresses that model cards and MCP servers may use.
  MapTiles:
    Type: String
    Default: ""
    AllowedPattern: '(https://[A-Za-z0-9.-]+(:[0-9]+)?/([^\s{}]|\{(z|x|-?y)\})+)?'
    Description: Your own tile server's address, with {z}, {x} and {y}. It learns which areas analysts look at.
  TopN:
    Type: Number
    Default: 100
    MinValue: 1
    MaxValue: 1000
  MaxSessionsPerCase:
    Type: Number
    Default: 500
    MinValue: 1
  RunTokens:
    Type: Number
    Default: 500000
    MinValue: 1
  ApprovalSeconds:
    Type: Number
    Default: 3600
    MinValue: 1
  RetentionDays:
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 36500
    Description: Sessions idle for longer are deleted. 0 keeps all.

  OidcIssuer:
    Type: String
    Default: ""
    AllowedPattern: (https://[^\s;,]+)?
    Description: Your own issuer. Empty makes a Cognito pool.
  OidcClientId:
    Type: String
    Default: ""
  OidcScope:
    Type: String
    Default: openid profile
  OidcOrigins:
    Type: String
    Default: ""
    AllowedPattern: (https://[\w.:-]+ ?)*
    Description: The origins of your issuer's token and key endpoints, with spaces between, if not the issuer's own.
  UserClaim:
    Type: String
    Default: sub
    Description: With your own issuer, the claim that names a user. Users must not be able to change it.
  GroupsClaim:
    Type: String
    Default: groups
  AdminGroup:
    Type: String
    Default: admin
  Mfa:
    Type: String
    Default: "ON"
    AllowedValues: ["ON", OPTIONAL]
    Description: ON makes each user of the Cognito pool enrol an authenticator app.
  FrontendOrigin:
    Type: String
    Default: ""
    AllowedPattern: (https://[a-z0-9.-]+(:\d+)?)?
    Description: The origin of a frontend of your own, allowed beside the stage's site.

  DatabaseSecret:
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:secretsmanager:[^*?\s]+)?
    Description: The full ARN of a secret with the owner's login to your own PostgreSQL. Empty makes an Aurora cluster.
  SubnetIds:
    Type: CommaDelimitedList
    Default: ""
    Description: With DatabaseSecret, private subnets of yours for the functions. Empty makes a VPC.
  SecurityGroupIds:
    Type: CommaDelimitedList
    Default: ""
  EngineVersion:
    Type: String
    Default: "17.11"
  MinCapacity:
    Type: Number
    Default: 0.5
    MinValue: 0
    Description: In Aurora capacity units. 0 lets the database pause.
  MaxCapacity:
    Type: Number
    Default: 8
    MinValue: 1
  BackupDays:
    Type: Number
    Default: 35
    MinValue: 1
    MaxValue: 35
  DeletionProtection:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  Snapshot:
    Type: String
    Default: ""
    Description: A cluster snapshot to start from. Any later change of it replaces the database.

  ApiConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The most instances of each of records, sessions and catalog. 0 sets no limit.
  StreamConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The most runs at once. 0 sets no limit.
  LogDays:
    Type: Number
    Default: 90
    AllowedValues: [7, 14, 30, 60, 90, 180, 365, 731, 1827, 3653]
  AlarmEmail:
    Type: String
    Default: ""

Rules:
  OwnIssuerHasClient:
    RuleCondition: !Not [!Equals [!Ref OidcIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref OidcClientId, ""]]
        AssertDescription: OidcIssuer needs OidcClientId.
  OwnSubnetsHaveDatabase:
    RuleCondition: !Not [!Contains [!Ref SubnetIds, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref DatabaseSecret, ""]]
        AssertDescription: SubnetIds needs DatabaseSecret.
      - Assert: !Not [!Contains [!Ref SecurityGroupIds, ""]]
        AssertDescription: SubnetIds needs SecurityGroupIds.

Conditions:
  Cognito: !Equals [!Ref OidcIssuer, ""]
  Network: !Equals [!Join ["", !Ref SubnetIds], ""]
  Aurora: !And [!Condition Network, !Equals [!Ref DatabaseSecret, ""]]
  Pauses: !Equals [!Ref MinCapacity, "0"]
  Protected: !Equals [!Ref DeletionProtection, "true"]
  Restored: !Not [!Equals [!Ref Snapshot, ""]]
  HasModelKey: !Not [!Equals [!Ref ModelKeySecret, ""]]
  HasFrontend: !Not [!Equals [!Ref FrontendOrigin, ""]]
  HasMapTiles: !Not [!Equals [!Ref MapTiles, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  LimitsApi: !Not [!Equals [!Ref ApiConcurrency, "0"]]
  LimitsStream: !Not [!Equals [!Ref StreamConcurrency, "0"]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    Handler: app.handler
    # One whole virtual CPU.
    MemorySize: 1769
    Timeout: 180
    Layers: [!Ref CommonLayer]
    LoggingConfig:
      LogFormat: JSON
      LogGroup: !Ref Logs
    VpcConfig:
      SubnetIds: !If [Network, [!Ref PrivateSubnetA, !Ref PrivateSubnetB], !Ref SubnetIds]
      SecurityGroupIds: !If [Network, [!Ref FunctionGroup], !Ref SecurityGroupIds]
    Environment:
      Variables:
        CASEWISE_APP_DATABASE_SECRET: !Ref AppLogin
        CASEWISE_SQL_DATABASE_SECRET: !Ref SqlLogin
        CASEWISE_CONNECTIONS: "4"
        # A database that has paused for a day takes 30 s and more to resume.
        CASEWISE_CONNECT_SECONDS: !If [Pauses, "60", "15"]
        # Here and not on migrate alone: a new database then restarts every function, and none stays on the old one.
        CASEWISE_DATABASE_HOST: !If [Aurora, !GetAtt Database.Endpoint.Address, ""]
        CASEWISE_OWNER_DATABASE_SECRET: !If [Aurora, !GetAtt Database.MasterUserSecret.SecretArn, !Ref DatabaseSecret]
        CASEWISE_OIDC_ISSUER: !If [Cognito, !GetAtt UserPool.ProviderURL, !Ref OidcIssuer]
        CASEWISE_OIDC_AUDIENCE: !If [Cognito, !Ref UserPoolClient, !Ref OidcClientId]
        # Its holder cannot change a user name, and a rebuilt pool can give it out again.
        CASEWISE_USER_CLAIM: !If [Cognito, "cognito:username", !Ref UserClaim]
        CASEWISE_GROUPS_CLAIM: !If [Cognito, "cognito:groups", !Ref GroupsClaim]
        CASEWISE_ADMIN_GROUP: !Ref AdminGroup
        CASEWISE_BUCKET: !Sub ${SiteBucket}-files
        CASEWISE_SECRET_PREFIX: !Sub ${AWS::StackName}/keys/
        CASEWISE_MODEL: !Ref Model
        OPENAI_BASE_URL: !Ref ModelUrl
        CASEWISE_MODEL_WINDOW: !Ref ModelWindow
        CASEWISE_MAX_OUTPUT_TOKENS: !Ref MaxOutputTokens
        CASEWISE_MAX_TOKENS_FIELD: !Ref MaxTokensField
        CASEWISE_MODEL_READS_TEXT: !Ref ModelReadsText
        CASEWISE_REPLAY_REASONING: !Ref ReplayReasoning
        CASEWISE_PRIVATE_HOSTS: !Ref PrivateHosts
        CASEWISE_TOP_N: !Ref TopN
        CASEWISE_MAX_SESSIONS_PER_CASE: !Ref MaxSessionsPerCase
        CASEWISE_RUN_TOKENS: !Ref RunTokens
        CASEWISE_APPROVAL_SECONDS: !Ref ApprovalSeconds
        CASEWISE_RETENTION_DAYS: !Ref RetentionDays
        # Unused on AWS. `sam local invoke` can set only the variables that are named here.
        CASEWISE_APP_DATABASE_URL: ""
        CASEWISE_SQL_DATABASE_URL: ""
        AWS_ENDPOINT_URL: ""

Resources:
  # Functions. Each checks the caller's token itself. AuthType must stay a literal, or SAM writes no permissions.

  CommonLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: x86_64
      ContextPath: functions
      WorkingDirectory: .
    Properties:
      LayerName: !Sub ${AWS::StackName}-common
      ContentUri: layers/common
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete

  RecordsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Metadata: {BuildMethod: makefile, ContextPath: functions, WorkingDirectory: .}
    Properties:
      CodeUri: functions/records
      Role: !GetAtt RecordsRole.Arn
      # For imports. A new account may not go above 3008 MB.
      MemorySize: 3008
      Timeout: 900
      EphemeralStorage: {Size: 5120}
      ReservedConcurrentExecutions: !If [LimitsApi, !Ref ApiConcurrency, !Ref AWS::NoValue]
      FunctionUrlConfig:
        AuthType: NONE
        Cors:
          AllowOrigins: [!Sub "https://${Site.DomainName}", !If [HasFrontend, !Ref FrontendOrigin, !Ref AWS::NoValue]]
          AllowMethods: [GET, POST, PUT, PATCH, DELETE]
          AllowHeaders: [authorization, content-type]
          MaxAge: 7200
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt Failures.Arn}
      Events:
        Upload:
          Type: S3
          Properties:
            Bucket: !Ref FilesBucket
            Events: s3:ObjectCreated:*
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: uploads/}]

  SessionsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Metadata: {BuildMethod: makefile, ContextPath: functions, WorkingDirectory: .}
    Properties:
      CodeUri: functions/sessions
      Role: !GetAtt SessionsRole.Arn
      ReservedConcurrentExecutions: !If [LimitsApi, !Ref ApiConcurrency, !Ref AWS::NoValue]
      FunctionUrlConfig:
        AuthType: NONE
        Cors:
          AllowOrigins: [!Sub "https://${Site.DomainName}", !If [HasFrontend, !Ref FrontendOrigin, !Ref AWS::NoValue]]
          AllowMethods: [GET, POST, PUT, PATCH, DELETE]
          AllowHeaders: [authorization, content-type]
          MaxAge: 7200

  CatalogFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Metadata: {BuildMethod: makefile, ContextPath: functions, WorkingDirectory: .}
    Properties:
      CodeUri: functions/catalog
      Role: !GetAtt CatalogRole.Arn
      Environment:
        Variables:
          CASEWISE_MODEL_KEY_SECRET: !Ref ModelKeySecret
      ReservedConcurrentExecutions: !If [LimitsApi, !Ref ApiConcurrency, !Ref AWS::NoValue]
      FunctionUrlConfig:
        AuthType: NONE
        Cors:
          AllowOrigins: [!Sub "https://${Site.DomainName}", !If [HasFrontend, !Ref FrontendOrigin, !Ref AWS::NoValue]]
          AllowMethods: [GET, POST, PUT, PATCH, DELETE]
          AllowHeaders: [authorization, content-type]
          MaxAge: 7200

  StreamFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Metadata: {BuildMethod: makefile, ContextPath: functions, WorkingDirectory: .}
    Properties:
      CodeUri: functions/stream
      Role: !GetAtt StreamRole.Arn
      Timeout: 720
      ReservedConcurrentExecutions: !If [LimitsStream, !Ref StreamConcurrency, !Ref AWS::NoValue]
      Environment:
        Variables:
          AWS_LAMBDA_EXEC_WRAPPER: /var/task/wrapper
          CASEWISE_MODEL_KEY_SECRET: !Ref ModelKeySecret
      FunctionUrlConfig:
        AuthType: NONE
        InvokeMode: RESPONSE_STREAM
        Cors:
          AllowOrigins: [!Sub "https://${Site.DomainName}", !If [HasFrontend, !Ref FrontendOrigin, !Ref AWS::NoValue]]
          AllowMethods: [POST]
          AllowHeaders: [authorization, content-type]
          MaxAge: 7200

  CleanupFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Metadata: {BuildMethod: makefile, ContextPath: functions, WorkingDirectory: .}
    Properties:
      CodeUri: functions/cleanup
      Role: !GetAtt CleanupRole.Arn
      MemorySize: 512
      Timeout: 900
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt Failures.Arn}
      Events:
        Daily:
          Type: Schedule
          Properties:
            Schedule: cron(0 19 * * ? *)

  MigrateFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions, WorkingDirectory: .}
    Properties:
      CodeUri: functions/migrate
      Role: !GetAtt MigrateRole.Arn
      Timeout: 900
      # A retry could apply a migration after the deployment has been rolled back.
      EventInvokeConfig:
        MaximumRetryAttempts: 0

  Migration:
    Type: Custom::Migration
    Properties:
      ServiceToken: !GetAtt MigrateFunction.Arn
      ServiceTimeout: 960
      # A change to any of these runs it again. Naming the routes also keeps them until it has been deleted.
      Layer: !Ref CommonLayer
      Database: !If [Aurora, [!GetAtt Database.Endpoint.Address, !Ref DatabaseInstance], [!Ref DatabaseSecret]]
      Routes: !If
        - Network
        - [!Ref PublicRoute, !Ref PublicLink, !Ref PrivateRoute, !Ref PrivateLinkA, !Ref PrivateLinkB, !Ref S3Endpoint]
        - []

  # Roles

  BasePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !GetAtt Logs.Arn
          - Effect: Allow
            Action: [secretsmanager:GetSecretValue]
            Resource: !Ref AppLogin
          # Lambda needs these on every resource to attach a function to a VPC. The function's code is denied them.
          - Effect: Allow
            Action:
              - ec2:CreateNetworkInterface
              - ec2:DescribeNetworkInterfaces
              - ec2:DescribeSubnets
              - ec2:DeleteNetworkInterface
              - ec2:AssignPrivateIpAddresses
              - ec2:UnassignPrivateIpAddresses
            Resource: "*"
          - Effect: Deny
            Action: ["ec2:*"]
            Resource: "*"
            Condition:
              ArnLike:
                lambda:SourceFunctionArn: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:*

  ToolsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [secretsmanager:GetSecretValue]
            Resource:
              - !Ref SqlLogin
              - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/keys/*
              - !If [HasModelKey, !Ref ModelKeySecret, !Ref AWS::NoValue]

  RecordsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: records
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files/*
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files
              - Effect: Allow
                Action: [sqs:SendMessage]
                Resource: !GetAtt Failures.Arn

  SessionsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: sessions
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files/downloads/*
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files
                Condition: {StringLike: {s3:prefix: downloads/*}}

  CatalogRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy, !Ref ToolsPolicy]
      Policies:
        - PolicyName: catalog
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [secretsmanager:CreateSecret, secretsmanager:PutSecretValue, secretsmanager:DeleteSecret]
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/keys/*
              # For an answer that is too large for Lambda.
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files/downloads/*
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files
                Condition: {StringLike: {s3:prefix: downloads/*}}

  StreamRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy, !Ref ToolsPolicy]

  CleanupRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: cleanup
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [sqs:SendMessage]
                Resource: !GetAtt Failures.Arn
              # To finish the deletion of a case. It can read no file.
              - Effect: Allow
                Action: [s3:DeleteObject]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files/*
              - Effect: Allow
                Action: [s3:ListBucket]
                Resource: !Sub arn:${AWS::Partition}:s3:::${SiteBucket}-files

  MigrateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: migrate
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: [!If [Aurora, !GetAtt Database.MasterUserSecret.SecretArn, !Ref DatabaseSecret], !Ref SqlLogin]
              - Effect: Allow
                Action: [secretsmanager:PutSecretValue]
                Resource: [!Ref AppLogin, !Ref SqlLogin]

  # Database

  AppLogin:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Description: The functions' database login, written by migrate.

  SqlLogin:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Description: The database login for SQL that a model writes, written by migrate.

  Database:
    Type: AWS::RDS::DBCluster
    Condition: Aurora
    DeletionPolicy: Snapshot
    UpdateReplacePolicy: Snapshot
    Properties:
      Engine: aurora-postgresql
      EngineVersion: !Ref EngineVersion
      SnapshotIdentifier: !If [Restored, !Ref Snapshot, !Ref AWS::NoValue]
      DatabaseName: !If [Restored, !Ref AWS::NoValue, casewise]
      MasterUsername: !If [Restored, !Ref AWS::NoValue, casewise]
      StorageEncrypted: !If [Restored, !Ref AWS::NoValue, true]
      ManageMasterUserPassword: true
      Port: 5432
      DBClusterParameterGroupName: !Ref DatabaseSettings
      DBSubnetGroupName: !Ref DatabaseSubnets
      VpcSecurityGroupIds: [!Ref DatabaseGroup]
      ServerlessV2ScalingConfiguration:
        MinCapacity: !Ref MinCapacity
        MaxCapacity: !Ref MaxCapacity
        SecondsUntilAutoPause: !If [Pauses, 300, !Ref AWS::NoValue]
      BackupRetentionPeriod: !Ref BackupDays
      CopyTagsToSnapshot: true
      DeleteAutomatedBackups: false
      DeletionProtection: !Ref DeletionProtection

  DatabaseInstance:
    Type: AWS::RDS::DBInstance
    Condition: Aurora
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      DBClusterIdentifier: !Ref Database
      DBInstanceClass: db.serverless
      Engine: aurora-postgresql
      # RDS cannot go back, so a cluster that ran ahead of EngineVersion could not be restored from its own snapshots.
      AutoMinorVersionUpgrade: false
      PubliclyAccessible: false

  DatabaseSettings:
    Type: AWS::RDS::DBClusterParameterGroup
    Condition: Aurora
    Properties:
      Description: TLS only, and no statements in the log, as they can quote records.
      Family: !Sub ["aurora-postgresql${Major}", {Major: !Select [0, !Split [".", !Ref EngineVersion]]}]
      Parameters:
        rds.force_ssl: "1"
        log_min_error_statement: panic
        log_error_verbosity: terse
        work_mem: "32768"

  DatabaseSubnets:
    Type: AWS::RDS::DBSubnetGroup
    Condition: Aurora
    Properties:
      DBSubnetGroupDescription: Casewise
      SubnetIds: [!Ref PrivateSubnetA, !Ref PrivateSubnetB]

  DatabaseGroup:
    Type: AWS::EC2::SecurityGroup
    Condition: Aurora
    Properties:
      GroupDescription: PostgreSQL, from the functions alone
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !Ref FunctionGroup}

  # Network. The functions reach the model, the issuer's keys and Secrets Manager through the NAT gateway.

  Vpc:
    Type: AWS::EC2::VPC
    Condition: Network
    Properties: {CidrBlock: 10.84.0.0/16, EnableDnsHostnames: true, EnableDnsSupport: true}

  PublicSubnet:
    Type: AWS::EC2::Subnet
    Condition: Network
    Properties: {VpcId: !Ref Vpc, CidrBlock: 10.84.0.0/24, AvailabilityZone: !Select [0, !GetAZs ""]}

  PrivateSubnetA:
    Type: AWS::EC2::Subnet
    Condition: Network
    Properties: {VpcId: !Ref Vpc, CidrBlock: 10.84.16.0/20, AvailabilityZone: !Select [0, !GetAZs ""]}

  PrivateSubnetB:
    Type: AWS::EC2::Subnet
    Condition: Network
    Properties: {VpcId: !Ref Vpc, CidrBlock: 10.84.32.0/20, AvailabilityZone: !Select [1, !GetAZs ""]}

  Gateway:
    Type: AWS::EC2::InternetGateway
    Condition: Network

  GatewayLink:
    Type: AWS::EC2::VPCGatewayAttachment
    Condition: Network
    Properties: {VpcId: !Ref Vpc, InternetGatewayId: !Ref Gateway}

  PublicRoutes:
    Type: AWS::EC2::RouteTable
    Condition: Network
    Properties: {VpcId: !Ref Vpc}

  PublicRoute:
    Type: AWS::EC2::Route
    Condition: Network
    DependsOn: GatewayLink
    Properties: {RouteTableId: !Ref PublicRoutes, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Gateway}

  PublicLink:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Condition: Network
    Properties: {RouteTableId: !Ref PublicRoutes, SubnetId: !Ref PublicSubnet}

  NatAddress:
    Type: AWS::EC2::EIP
    Condition: Network
    DependsOn: GatewayLink
    Properties: {Domain: vpc}

  Nat:
    Type: AWS::EC2::NatGateway
    Condition: Network
    Properties: {AllocationId: !GetAtt NatAddress.AllocationId, SubnetId: !Ref PublicSubnet}

  PrivateRoutes:
    Type: AWS::EC2::RouteTable
    Condition: Network
    Properties: {VpcId: !Ref Vpc}

  PrivateRoute:
    Type: AWS::EC2::Route
    Condition: Network
    Properties: {RouteTableId: !Ref PrivateRoutes, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: !Ref Nat}

  PrivateLinkA:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Condition: Network
    Properties: {RouteTableId: !Ref PrivateRoutes, SubnetId: !Ref PrivateSubnetA}

  PrivateLinkB:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Condition: Network
    Properties: {RouteTableId: !Ref PrivateRoutes, SubnetId: !Ref PrivateSubnetB}

  S3Endpoint:
    Type: AWS::EC2::VPCEndpoint
    Condition: Network
    Properties:
      VpcId: !Ref Vpc
      ServiceName: !Sub com.amazonaws.${AWS::Region}.s3
      RouteTableIds: [!Ref PrivateRoutes]

  FunctionGroup:
    Type: AWS::EC2::SecurityGroup
    Condition: Network
    Properties: {GroupDescription: The functions, VpcId: !Ref Vpc}

  # Files

  FilesBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      # It depends on the function that it notifies, so the functions must know its name without referring to it.
      # The site bucket's generated name makes it unique to this stack.
      BucketName: !Sub ${SiteBucket}-files
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      CorsConfiguration:
        CorsRules:
          - AllowedOrigins: [!Sub "https://${Site.DomainName}", !If [HasFrontend, !Ref FrontendOrigin, !Ref AWS::NoValue]]
            AllowedMethods: [GET, PUT]
            AllowedHeaders: [content-type]
            MaxAge: 7200
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, Prefix: downloads/, ExpirationInDays: 1}
          # An import moves its file out of here. One that is left has failed, and is as old as the failure queue allows.
          - {Status: Enabled, Prefix: uploads/, ExpirationInDays: 14}
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}}

  FilesPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref FilesBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: ["s3:*"]
            Resource: [!GetAtt FilesBucket.Arn, !Sub "${FilesBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  # Web app

  SiteBucket:
    Type: AWS::S3::Bucket
    # CloudFormation cannot delete a bucket that holds files.
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  SitePolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref SiteBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: cloudfront.amazonaws.com}
            Action: [s3:GetObject]
            Resource: !Sub ${SiteBucket.Arn}/*
            Condition:
              StringEquals:
                aws:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Site}

  SiteAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Properties:
      OriginAccessControlConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  SiteHeaders:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        SecurityHeadersConfig:
          ContentSecurityPolicy:
            Override: true
            # The functions' URLs depend on the site's for CORS, so they cannot be named here. scripts/deploy.py
            # names them in a second policy inside the page, and a browser obeys both.
            ContentSecurityPolicy: !Sub
              - >-
                default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob: ${Tiles};
                object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none';
                connect-src 'self' https://*.lambda-url.${AWS::Region}.on.aws
                https://${SiteBucket}-files.s3.${AWS::Region}.amazonaws.com https://${SiteBucket}-files.s3.amazonaws.com
                ${SignIn}
              - Tiles: !If
                  - HasMapTiles
                  - !Sub ["https://${Host}", {Host: !Select [2, !Split ["/", !Sub "${MapTiles}//"]]}]
                  - ""
                SignIn: !If
                  - Cognito
                  - !Sub https://cognito-idp.${AWS::Region}.amazonaws.com https://${UserPoolDomain}.auth.${AWS::Region}.amazoncognito.com
                  - !Sub ["https://${Host} ${OidcOrigins}", {Host: !Select [2, !Split ["/", !Sub "${OidcIssuer}//"]]}]
          ContentTypeOptions: {Override: true}
          FrameOptions: {Override: true, FrameOption: DENY}
          ReferrerPolicy: {Override: true, ReferrerPolicy: no-referrer}
          StrictTransportSecurity: {Override: true, AccessControlMaxAgeSec: 31536000}

  SiteCache:
    Type: AWS::CloudFront::CachePolicy
    Properties:
      CachePolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        Comment: Follows each file's Cache-Control, so that a deployment needs no invalidation.
        MinTTL: 0
        DefaultTTL: 0
        MaxTTL: 31536000
        ParametersInCacheKeyAndForwardedToOrigin:
          EnableAcceptEncodingBrotli: true
          EnableAcceptEncodingGzip: true
          CookiesConfig: {CookieBehavior: none}
          HeadersConfig: {HeaderBehavior: none}
          QueryStringsConfig: {QueryStringBehavior: none}

  Site:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Comment: !Ref AWS::StackName
        Enabled: true
        HttpVersion: http2and3
        DefaultRootObject: index.html
        Origins:
          - Id: site
            DomainName: !GetAtt SiteBucket.RegionalDomainName
            OriginAccessControlId: !Ref SiteAccess
            S3OriginConfig: {OriginAccessIdentity: ""}
        DefaultCacheBehavior:
          TargetOriginId: site
          ViewerProtocolPolicy: redirect-to-https
          Compress: true
          CachePolicyId: !Ref SiteCache
          ResponseHeadersPolicyId: !Ref SiteHeaders

  # Sign-in

  UserPool:
    Type: AWS::Cognito::UserPool
    Condition: Cognito
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UserPoolName: !Ref AWS::StackName
      # The lowest plan that has managed login.
      UserPoolTier: ESSENTIALS
      DeletionProtection: !If [Protected, ACTIVE, INACTIVE]
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: true}
      UsernameConfiguration: {CaseSensitive: false}
      MfaConfiguration: !Ref Mfa
      EnabledMfas: [SOFTWARE_TOKEN_MFA]
      AccountRecoverySetting:
        RecoveryMechanisms: [{Name: verified_email, Priority: 1}]
      Policies:
        PasswordPolicy: {MinimumLength: 12, TemporaryPasswordValidityDays: 7}

  UserPoolDomain:
    Type: AWS::Cognito::UserPoolDomain
    Condition: Cognito
    Properties:
      UserPoolId: !Ref UserPool
      Domain: !Sub ["casewise-${Id}", {Id: !Select [2, !Split ["/", !Ref AWS::StackId]]}]
      # Version 1, the classic pages, is in English only.
      ManagedLoginVersion: 2

  # Managed login shows no page for a client that has no style.
  LoginStyle:
    Type: AWS::Cognito::ManagedLoginBranding
    Condition: Cognito
    Properties:
      UserPoolId: !Ref UserPool
      ClientId: !Ref UserPoolClient
      UseCognitoProvidedValues: true

  UserPoolClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: Cognito
    Properties:
      UserPoolId: !Ref UserPool
      GenerateSecret: false
      SupportedIdentityProviders: [COGNITO]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid, profile]
      CallbackURLs:
        - !Sub https://${Site.DomainName}/
        - !If [HasFrontend, !Sub "${FrontendOrigin}/", !Ref AWS::NoValue]
      LogoutURLs:
        - !Sub https://${Site.DomainName}/
        - !If [HasFrontend, !Sub "${FrontendOrigin}/", !Ref AWS::NoValue]
      # The administrator's flow needs AWS credentials as well as the password. It gets a token for scripts.
      ExplicitAuthFlows: [ALLOW_USER_SRP_AUTH, ALLOW_REFRESH_TOKEN_AUTH, ALLOW_ADMIN_USER_PASSWORD_AUTH]
      PreventUserExistenceErrors: ENABLED
      IdTokenValidity: 60
      AccessTokenValidity: 60
      RefreshTokenValidity: 12
      TokenValidityUnits: {IdToken: minutes, AccessToken: minutes, RefreshToken: hours}

  Administrators:
    Type: AWS::Cognito::UserPoolGroup
    Condition: Cognito
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: {UserPoolId: !Ref UserPool, GroupName: !Ref AdminGroup}

  # Operation

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: {RetentionInDays: !Ref LogDays}

  Failures:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties: {MessageRetentionPeriod: 1209600, SqsManagedSseEnabled: true}

  Alarms:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  # A function that answers 500 has not failed as far as Lambda can tell.
  FaultsFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref Logs
      FilterPattern: '{ ($.status >= 500) || ($.message = "failure") }'
      MetricTransformations:
        - {MetricNamespace: Casewise, MetricName: !Sub "${AWS::StackName}-Faults", MetricValue: "1"}

  FaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A request was answered with 5xx, or the code logged a failure.
      Namespace: Casewise
      MetricName: !Sub ${AWS::StackName}-Faults
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  CrashesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function crashed, timed out or was throttled.
      Metrics:
        - {Id: total, Expression: SUM(METRICS())}
        - Id: recordsErrors
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref RecordsFunction}]}
            Period: 300
            Stat: Sum
        - Id: sessionsErrors
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref SessionsFunction}]}
            Period: 300
            Stat: Sum
        - Id: catalogErrors
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref CatalogFunction}]}
            Period: 300
            Stat: Sum
        - Id: streamErrors
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref StreamFunction}]}
            Period: 300
            Stat: Sum
        - Id: recordsThrottles
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref RecordsFunction}]}
            Period: 300
            Stat: Sum
        - Id: sessionsThrottles
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref SessionsFunction}]}
            Period: 300
            Stat: Sum
        - Id: catalogThrottles
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref CatalogFunction}]}
            Period: 300
            Stat: Sum
        - Id: streamThrottles
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref StreamFunction}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An import or a cleanup failed on every try, and waits in the failure queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt Failures.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  RunFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Three runs or more ended with an error in five minutes. Check the model's provider.
      Namespace: Casewise
      MetricName: RunFailures
      Dimensions: [{Name: FunctionName, Value: !Ref StreamFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FirstTokenAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The median wait for a run's first token has been over 30 s for half an hour.
      Namespace: Casewise
      MetricName: FirstToken
      Dimensions: [{Name: FunctionName, Value: !Ref StreamFunction}]
      ExtendedStatistic: p50
      Period: 900
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 30000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DatabaseAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: Aurora
    Properties:
      AlarmDescription: The database has been near MaxCapacity for 15 minutes.
      Namespace: AWS/RDS
      MetricName: ACUUtilization
      Dimensions: [{Name: DBInstanceIdentifier, Value: !Ref DatabaseInstance}]
      Statistic: Average
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 90
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  SiteUrl: {Value: !Sub "https://${Site.DomainName}/"}
  RecordsUrl: {Value: !GetAtt RecordsFunctionUrl.FunctionUrl}
  SessionsUrl: {Value: !GetAtt SessionsFunctionUrl.FunctionUrl}
  StreamUrl: {Value: !GetAtt StreamFunctionUrl.FunctionUrl}
  CatalogUrl: {Value: !GetAtt CatalogFunctionUrl.FunctionUrl}
  Issuer: {Value: !If [Cognito, !GetAtt UserPool.ProviderURL, !Ref OidcIssuer]}
  ClientId: {Value: !If [Cognito, !Ref UserPoolClient, !Ref OidcClientId]}
  Scope: {Value: !If [Cognito, openid profile, !Ref OidcScope]}
  MapTiles: {Condition: HasMapTiles, Value: !Ref MapTiles}
  SiteHeaders: {Value: !Ref SiteHeaders}
  SiteBucket: {Value: !Ref SiteBucket}
  FilesBucket: {Value: !Ref FilesBucket}
  Logs: {Value: !Ref Logs}
  FailureQueue: {Value: !Ref Failures}
  AlarmTopic: {Value: !Ref Alarms}
  UserPool: {Condition: Cognito, Value: !Ref UserPool}
  AdminGroup: {Value: !Ref AdminGroup}
  Database: {Condition: Aurora, Value: !Ref Database}
  EgressAddress: {Condition: Network, Value: !Ref NatAddress}
