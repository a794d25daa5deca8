AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Birdbell - a Telegram message when an animal comes to the bird bath

Parameters:
  Email:
    Type: String
    Default: ""
    Description: Optional. Told when alerts cannot be delivered, and when the budget is passed.
  MonthlyBudget:
    Type: Number
    Default: 0
    MinValue: 0
    Description: In US dollars, for the whole account. `make deploy` sets the budget alert; 0 is none.
  MemoryCapped:
    Type: String
    Default: "false"
    AllowedValues: ["false", "true"]
    Description: True for an account whose functions may have only 512 MB, as some new ones.
  Names:
    Type: String
    Default: "false"
    AllowedValues: ["false", "true"]
    Description: True if visitors are named. The notifier then gets more CPU, and `make deploy` uploads a model.

Conditions:
  NamesVisitors: !Equals [!Ref Names, "true"]
  HasLittleMemory: !Equals [!Ref MemoryCapped, "true"]
  HasEmail: !Not [!Equals [!Ref Email, ""]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    Handler: app.handler
    Layers: [!Ref CoreLayer]
    Environment:
      Variables:
        STACK: !Ref AWS::StackName
        TABLE: !Ref Table
    LoggingConfig:
      LogFormat: JSON
      ApplicationLogLevel: INFO
      SystemLogLevel: WARN # START and REPORT lines for every photo would cost more than storing it

Resources:
  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers, WorkingDirectory: ., BuildArchitecture: arm64}
    Properties:
      LayerName: !Sub ${AWS::StackName}-core
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete

  VisionLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers, WorkingDirectory: ., BuildArchitecture: arm64}
    Properties:
      LayerName: !Sub ${AWS::StackName}-vision
      ContentUri: layers/vision
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete

  # No lifecycle rule: it cannot see verdicts. The notifier deletes the photos that are recorded as blank.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      OwnershipControls:
        Rules: [{ObjectOwnership: BucketOwnerEnforced}]
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: TlsOnly
            Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition:
              Bool: {aws:SecureTransport: "false"}

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Delete
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}
      StreamSpecification: {StreamViewType: KEYS_ONLY}

  # Events that Lambda gave up on, for `birdbell doctor`. The ledger and the outbox are what get retried.
  Failures:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  Presign:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: layers, WorkingDirectory: .}
    Properties:
      CodeUri: functions/presign
      MemorySize: 512
      Timeout: 15
      Role: !GetAtt PresignRole.Arn
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables: {BUCKET: !Ref Bucket}
      FunctionUrlConfig: {AuthType: NONE}

  Detector:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: layers, WorkingDirectory: .}
    Properties:
      CodeUri: functions/detector
      Layers: [!Ref VisionLayer]
      MemorySize: !If [HasLittleMemory, 512, 768] # measured in docs/performance.md
      Timeout: 60
      Role: !GetAtt DetectorRole.Arn
      LoggingConfig: {LogGroup: !Ref Logs}
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt Failures.Arn}
      Events:
        Photo:
          Type: S3
          Properties:
            Bucket: !Ref Bucket
            Events: s3:ObjectCreated:*
            Filter:
              S3Key:
                Rules: [{Name: prefix, Value: frames/}]

  Notifier:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: layers, WorkingDirectory: .}
    Properties:
      CodeUri: functions/notifier
      Layers: [!Ref VisionLayer]
      MemorySize: !If [HasLittleMemory, 512, !If [NamesVisitors, 3008, 1769]]
      Timeout: 120
      Role: !GetAtt NotifierRole.Arn
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          BUCKET: !Ref Bucket
          DETECTOR: !Ref Detector
          BOT_TOKEN_PARAMETER: !Sub /birdbell/${AWS::StackName}/bot-token
      EventInvokeConfig:
        MaximumRetryAttempts: 0 # the next tick is the retry
        MaximumEventAgeInSeconds: 120
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt Failures.Arn}
      Events:
        Mail:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON
            BatchSize: 100
            MaximumRetryAttempts: 2
            MaximumRecordAgeInSeconds: 600
            FilterCriteria:
              Filters:
                - Pattern: '{"eventName": ["INSERT"], "dynamodb": {"Keys": {"pk": {"S": ["outbox"]}}}}'
            DestinationConfig:
              OnFailure: {Type: SQS, Destination: !GetAtt Failures.Arn}
        Tick:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)

  Bot:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: layers, WorkingDirectory: .}
    Properties:
      CodeUri: functions/bot
      MemorySize: 512
      Timeout: 20
      Role: !GetAtt BotRole.Arn
      LoggingConfig: {LogGroup: !Ref Logs}
      FunctionUrlConfig: {AuthType: NONE}

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: 14

  WriteLogs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !GetAtt Logs.Arn

  PresignRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: presign
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:BatchGetItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [camera]}
              - Effect: Allow
                Action: [dynamodb:Query, dynamodb:PutItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["arrival#*"]}
              - Effect: Allow # used by whoever holds a URL that it signed
                Action: s3:PutObject
                Resource: !Sub ${Bucket.Arn}/frames/*

  DetectorRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: detector
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:Query]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: [activity, outbox, "judgement#*", "kept#*", "visit#*"]
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt Failures.Arn

  # Apart from the role: the bucket waits for the detector, so the role cannot wait for the bucket.
  DetectorBucketAccess:
    Type: AWS::IAM::RolePolicy
    Properties:
      RoleName: !Ref DetectorRole
      PolicyName: bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: [!Sub "${Bucket.Arn}/frames/*", !Sub "${Bucket.Arn}/state/*"]
          - Effect: Allow
            Action: s3:PutObject
            Resource: !Sub ${Bucket.Arn}/state/*
          - Effect: Allow # without it, a missing key is a 403
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn

  NotifierRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: notifier
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
                Resource: !GetAtt Table.StreamArn
              - Effect: Allow
                Action: dynamodb:ListStreams
                Resource: "*"
              - Effect: Allow
                Action: [s3:GetObject, s3:DeleteObject]
                Resource: !Sub ${Bucket.Arn}/frames/*
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub ${Bucket.Arn}/models/*
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt Bucket.Arn
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/birdbell/${AWS::StackName}/bot-token
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt Detector.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt Failures.Arn

  BotRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: bot
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:Query]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: [camera, chat, handled, household, outbox, "visit#*"]
              - Effect: Allow # a group that Telegram has given a new id
                Action: dynamodb:DeleteItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [chat]}

  TroubleTopic:
    Type: AWS::SNS::Topic
    Condition: HasEmail
    Properties:
      Subscription: [{Protocol: email, Endpoint: !Ref Email}]

  DeliveryAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasEmail
    Properties:
      AlarmDescription: Birdbell's messages are not reaching Telegram. Run `birdbell doctor` to see why.
      Namespace: Birdbell
      MetricName: Trouble
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 900
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref TroubleTopic]

  FailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasEmail
    Properties:
      AlarmDescription: One of Birdbell's functions is failing. Run `birdbell doctor` to see why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt Failures.QueueName}]
      Statistic: Maximum
      Period: 900
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: ignore
      AlarmActions: [!Ref TroubleTopic]

Outputs:
  UploadUrl:
    Value: !GetAtt PresignUrl.FunctionUrl
  WebhookUrl:
    Value: !GetAtt BotUrl.FunctionUrl
  Bucket:
    Value: !Ref Bucket
  Table:
    Value: !Ref Table
  BotTokenParameter:
    Value: !Sub /birdbell/${AWS::StackName}/bot-token
  FailuresUrl:
    Value: !Ref Failures
  LogGroup:
    Value: !Ref Logs
  MonthlyBudget:
    Value: !Ref MonthlyBudget
