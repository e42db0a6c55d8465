"""What the transformed template promises. No test here shows that AWS accepts it."""

import pytest

from casewise.infra.settings import Settings
from tests.aws.stack import FUNCTIONS, STAGES, Stack, listed

SERVED = ["records", "sessions", "catalog", "stream"]
OWN_DATABASE = "arn:aws:secretsmanager:us-east-1:123456789012:secret:theirs-AbCdEf"
VARIANTS = {
    **{stage: {"stage": stage} for stage in STAGES},
    "own issuer": {"OidcIssuer": "https://id.example.org/realms/unit", "OidcClientId": "casewise"},
    "own database": {"DatabaseSecret": OWN_DATABASE},
    "own network": {"DatabaseSecret": OWN_DATABASE, "SubnetIds": "subnet-1,subnet-2", "SecurityGroupIds": "sg-1"},
    "restored": {"stage": "prod", "Snapshot": "before-the-upgrade"},
}


@pytest.fixture(params=VARIANTS.values(), ids=VARIANTS)
def stack(request):
    return Stack(**request.param)


def test_six_functions_share_one_layer_and_no_role(stack):
    functions = stack.of_type("AWS::Lambda::Function").values()
    [layer] = stack.of_type("AWS::Lambda::LayerVersion")

    assert [function["Layers"] for function in functions] == [[stack.value(layer)]] * 6
    assert len({function["Role"] for function in functions}) == 6
    assert all(function["Timeout"] <= 900 and function["VpcConfig"]["SubnetIds"] for function in functions)


def test_each_url_has_both_permissions_and_nothing_else_is_public(stack):
    public = [grant for grant in stack.of_type("AWS::Lambda::Permission").values() if grant["Principal"] == "*"]
    expected = [
        {"FunctionName": stack.value(f"{name.title()}Function"), "Principal": "*", **permission}
        for name in SERVED
        for permission in (
            {"Action": "lambda:InvokeFunctionUrl", "FunctionUrlAuthType": "NONE"},
            {"Action": "lambda:InvokeFunction", "InvokedViaFunctionUrl": True},
        )
    ]

    assert len(public) == len(expected)
    assert all(permission in public for permission in expected)


def test_only_the_stream_streams(stack):
    modes = {name: url.get("InvokeMode", "BUFFERED") for name, url in stack.of_type("AWS::Lambda::Url").items()}

    assert modes == {f"{n.title()}FunctionUrl": "RESPONSE_STREAM" if n == "stream" else "BUFFERED" for n in SERVED}


@pytest.mark.parametrize("others", [[], ["https://cases.example.org"]])
def test_cors_names_the_stages_origins_alone(others):
    stack = Stack(FrontendOrigin="".join(others))
    origins = [url["Cors"]["AllowOrigins"] for url in stack.of_type("AWS::Lambda::Url").values()]
    origins += [rule["AllowedOrigins"] for rule in stack["FilesBucket"]["CorsConfiguration"]["CorsRules"]]

    assert origins == [[stack.outputs["SiteUrl"].rstrip("/"), *others]] * 5


@pytest.mark.parametrize("function", FUNCTIONS)
def test_no_grant_to_the_code_is_a_wildcard(stack, function):
    own_prefixes = (f"{stack.outputs['SiteBucket']}-files/*", "-files/downloads/*", f":secret:{stack.name}/keys/*")
    for grant in [statement for statement in stack.statements(function) if statement["Effect"] == "Allow"]:
        assert grant.keys() <= {"Effect", "Action", "Resource", "Condition"}
        assert not any("*" in action for action in grant["Action"])
        for resource in listed(grant["Resource"]):
            if resource == "*":
                # Lambda's own, for the network interface.
                assert not any(stack.allows(function, action, "anything") for action in grant["Action"])
            elif "*" in resource:
                assert resource.endswith(own_prefixes)
                assert resource.count("*") == 1


def test_each_secret_is_open_only_to_the_functions_that_need_it(stack):
    def who(action, secret):
        return {name for name in FUNCTIONS if stack.allows(name, f"secretsmanager:{action}", secret)}

    owner = stack.function("migrate")["Environment"]["Variables"]["CASEWISE_OWNER_DATABASE_SECRET"]
    key = f"arn:aws:secretsmanager:us-east-1:123456789012:secret:{stack.name}/keys/1-AbCdEf"

    assert who("GetSecretValue", owner) == {"migrate"}
    assert who("GetSecretValue", stack.value("SqlLogin")) == {"migrate", "catalog", "stream"}
    assert who("PutSecretValue", stack.value("AppLogin")) == {"migrate"}
    assert who("GetSecretValue", key) == {"catalog", "stream"}
    assert who("PutSecretValue", key) == {"catalog"}
    assert who("GetSecretValue", key.replace(stack.name, "casewise-other")) == set()


def test_only_records_reads_the_imported_files(stack):
    original = f"arn:aws:s3:::{stack['FilesBucket']['BucketName']}/originals/1/2"

    assert [name for name in FUNCTIONS if stack.allows(name, "s3:GetObject", original)] == ["records"]


def test_new_code_waits_for_its_migrations(stack):
    waiting = [n for n in FUNCTIONS if "Migration" in listed(stack.resources[f"{n.title()}Function"].get("DependsOn"))]

    assert waiting == [*SERVED, "cleanup"]
    assert [stack["Migration"]["Layer"]] == stack.function("migrate")["Layers"]
    assert stack["Migration"]["ServiceTimeout"] > stack.function("migrate")["Timeout"]


@pytest.mark.parametrize("function", ["records", "cleanup"])
def test_failed_imports_and_cleanups_reach_the_queue(function):
    stack = Stack()
    destination = stack[f"{function.title()}FunctionEventInvokeConfig"]["DestinationConfig"]["OnFailure"]["Destination"]

    assert destination == stack.value("Failures.Arn")
    assert stack.allows(function, "sqs:SendMessage", destination)


def test_uploads_and_the_schedule_start_their_functions():
    stack = Stack()
    [notice] = stack["FilesBucket"]["NotificationConfiguration"]["LambdaConfigurations"]
    [rule] = stack.of_type("AWS::Events::Rule").values()

    assert notice["Function"] == stack.value("RecordsFunction.Arn")
    assert notice["Filter"] == {"S3Key": {"Rules": [{"Name": "prefix", "Value": "uploads/"}]}}
    assert [target["Arn"] for target in rule["Targets"]] == [stack.value("CleanupFunction.Arn")]


def test_buckets_are_private_and_encrypted(stack):
    buckets = stack.of_type("AWS::S3::Bucket").values()

    assert [list(bucket["PublicAccessBlockConfiguration"].values()) for bucket in buckets] == [[True] * 4] * 2
    assert all(bucket["BucketEncryption"] for bucket in buckets)


def test_the_database_is_private_and_pauses_only_in_dev():
    dev, prod = Stack("dev"), Stack("prod")

    assert dev["Database"]["ServerlessV2ScalingConfiguration"]["SecondsUntilAutoPause"] == 300
    assert "SecondsUntilAutoPause" not in prod["Database"]["ServerlessV2ScalingConfiguration"]
    assert (prod["Database"]["DeletionProtection"], prod["Database"]["BackupRetentionPeriod"]) == ("true", "35")
    for stack in (dev, prod):
        assert stack["Database"]["StorageEncrypted"]
        assert not stack["DatabaseInstance"]["PubliclyAccessible"]
        assert stack["DatabaseSettings"]["Parameters"]["rds.force_ssl"] == "1"
        [way_in] = stack["DatabaseGroup"]["SecurityGroupIngress"]
        assert way_in["SourceSecurityGroupId"] == stack.value("FunctionGroup")


def test_the_database_stays_on_the_version_that_a_restoration_asks_for():
    assert Stack("prod")["DatabaseInstance"]["AutoMinorVersionUpgrade"] is False


def test_deleting_or_replacing_keeps_the_data(stack):
    holders = {"AWS::RDS::DBCluster", "AWS::S3::Bucket", "AWS::Cognito::UserPool", "AWS::Logs::LogGroup"}
    for resource in [resource for resource in stack.resources.values() if resource["Type"] in holders]:
        assert resource["DeletionPolicy"] in ("Snapshot", "RetainExceptOnCreate")
        assert resource["UpdateReplacePolicy"] in ("Snapshot", "Retain")


def test_nobody_signs_themselves_up():
    assert Stack()["UserPool"]["AdminCreateUserConfig"] == {"AllowAdminCreateUserOnly": True}


def test_the_pool_has_all_that_managed_login_needs():
    stack = Stack()

    assert stack["UserPool"]["UserPoolTier"] == "ESSENTIALS"
    assert stack["UserPoolDomain"]["ManagedLoginVersion"] == 2
    assert stack["LoginStyle"]["ClientId"] == stack.outputs["ClientId"]
    assert stack["LoginStyle"]["UseCognitoProvidedValues"]


def test_what_the_operator_brings_is_not_made_again():
    kinds = {item["Type"] for item in Stack(**VARIANTS["own network"], **VARIANTS["own issuer"]).resources.values()}

    assert not [kind for kind in kinds if kind.startswith(("AWS::RDS", "AWS::EC2", "AWS::Cognito"))]


def test_concurrency_is_limited_only_on_request():
    def limits(stack):
        return [stack.function(name).get("ReservedConcurrentExecutions") for name in SERVED]

    assert limits(Stack()) == [None] * 4
    assert limits(Stack(ApiConcurrency="20", StreamConcurrency="50")) == ["20", "20", "20", "50"]


def test_stages_share_no_name():
    naming = {"Name", "Domain", "BucketName", "LayerName", "UserPoolName", "FunctionName", "RoleName", "LogGroupName"}
    naming |= {"QueueName", "TopicName", "AlarmName", "ManagedPolicyName", "DBClusterIdentifier", "DBSubnetGroupName"}

    def names(stack):
        holders = [resource["Properties"] for resource in stack.resources.values() if "::EC2::" not in resource["Type"]]
        holders += [value for holder in holders for key, value in holder.items() if key.endswith("Config")]
        return {holder[key] for holder in holders for key in naming & holder.keys()}

    dev, staging, prod = (names(Stack(stage)) for stage in STAGES)

    assert len(dev) > 10
    assert len(dev | staging | prod) == len(dev) + len(staging) + len(prod)


def test_each_variable_is_a_setting_and_starts_from_its_default():
    variables = Stack().function("stream")["Environment"]["Variables"]
    known = {field.alias for field in Settings.model_fields.values()}
    given = Settings.model_validate({name: value for name, value in variables.items() if value})
    changed = {name for name in Settings.model_fields if getattr(given, name) != getattr(Settings(), name)}

    assert {name for name in variables if not name.startswith("AWS_")} <= known
    assert changed == {
        *("app_database_secret", "sql_database_secret", "owner_database_secret", "database_host"),
        *("connections", "connect_seconds", "oidc_issuer", "oidc_audience", "user_claim", "bucket", "secret_prefix"),
    }
