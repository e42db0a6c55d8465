"""A stage without AWS: the built functions with the template's settings and roles, on moto and PostgreSQL."""

import json
import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import psycopg
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from casewise.local.postgres import private_postgres
from scripts.samples import Samples
from scripts.standins import CLIENT, StandIns
from tests.aws.emulator import emulated
from tests.aws.iam import Iam
from tests.aws.stack import Stack
from tests.support.scripted import ScriptedModel


def certificate():
    """A self-signed one for 127.0.0.1, and its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Casewise tests")])
    now = datetime.now(UTC)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    pem = serialization.Encoding.PEM
    return (
        draft.add_extension(names, critical=False).sign(key, hashes.SHA256()).public_bytes(pem).decode(),
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode(),
    )


@pytest.fixture(scope="session")
def owner_login(tmp_path_factory):
    """The operator's secret for a server that takes TLS only. Its owner is no superuser."""
    data = tmp_path_factory.mktemp("tls")
    authority, key = certificate()
    with private_postgres(data, "testing", durable=False) as url:
        cluster = data / "postgres"
        for name, text in {"server.crt": authority, "server.key": key}.items():
            (cluster / name).write_text(text)
            (cluster / name).chmod(0o600)
            shutil.chown(cluster / name, cluster.stat().st_uid)
        (cluster / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 scram-sha-256\n")
        with psycopg.connect(url, autocommit=True) as admin:
            admin.execute("create role keeper login createrole password 'the-owners-password'")
            admin.execute("create database staged owner keeper")
            admin.execute("alter system set ssl = on")
            admin.execute("select pg_reload_conf(), pg_sleep(0.3)")
        login = {"username": "keeper", "password": "the-owners-password", "dbname": "staged", "ca": authority}
        yield login | {"host": "127.0.0.1", "port": int(conninfo_to_dict(url)["port"])}


class Stage:
    def __init__(self, exits, folder, owner_login):
        self.exits, self.folder, self.iam = exits, folder, Iam()
        self.standins = exits.enter_context(StandIns(self.iam))
        self.model = exits.enter_context(ScriptedModel())
        self.s3 = self.standins.aws.client("s3", endpoint_url=self.standins.url)
        self.secrets = self.standins.aws.client("secretsmanager", endpoint_url=self.standins.url)
        self.stack = self.iam.stack = Stack(
            DatabaseSecret=self.secrets.create_secret(Name="owner", SecretString=json.dumps(owner_login))["ARN"],
            ModelKeySecret=self.secrets.create_secret(Name="model", SecretString="sk-of-the-stage")["ARN"],
            AppLogin=self.secrets.create_secret(Name="app")["ARN"],
            SqlLogin=self.secrets.create_secret(Name="sql")["ARN"],
            OidcIssuer=self.standins.url,
            OidcClientId=CLIENT,
            Model="scripted",
            ModelUrl=self.model.url,
            PrivateHosts="127.0.0.1",
        )
        self.bucket = self.stack["FilesBucket"]["BucketName"]
        for bucket in (self.bucket, "cloudformation"):
            self.s3.create_bucket(Bucket=bucket)
        server = {name: owner_login[name] for name in ("host", "port", "dbname", "password")}
        self.owner_url = make_conninfo(user=owner_login["username"], **server)
        self.started = {}

    def variables(self, name):
        function = self.stack.function(name)
        return function["Environment"]["Variables"] | {
            "AWS_ENDPOINT_URL": self.standins.url,
            "AWS_LAMBDA_FUNCTION_TIMEOUT": str(function["Timeout"]),
            "TMPDIR": str(self.folder),
        }

    def log(self, name):
        return self.folder / f"{name}.log"

    def invoke(self, name, event):
        if name not in self.started:
            self.started[name] = self.exits.enter_context(emulated(name, self.variables(name), self.log(name)))
        return self.started[name](event)

    def samples(self):
        """The sample events, for a new case that holds calls and a session."""
        samples = Samples(self.invoke, self.standins.token("ann", admin=True), self.bucket)
        samples.values["RESPONSE_URL"] = self.s3.generate_presigned_url(
            "put_object", {"Bucket": "cloudformation", "Key": "answer"}
        )
        return samples

    def told_cloudformation(self):
        with self.s3.get_object(Bucket="cloudformation", Key="answer")["Body"] as body:
            answer = json.load(body)
        self.s3.delete_object(Bucket="cloudformation", Key="answer")
        return answer


@pytest.fixture(scope="session")
def deployed(tmp_path_factory, owner_login):
    with ExitStack() as exits:
        stage = Stage(exits, tmp_path_factory.mktemp("stage"), owner_login)
        stage.samples().send("migrate-deployment")
        answer = stage.told_cloudformation()
        assert answer["Status"] == "SUCCESS", answer
        yield stage


@pytest.fixture
def stage(deployed):
    """Fails a test in which a function made a call that its role forbids."""
    deployed.iam.denied.clear()
    yield deployed
    assert not deployed.iam.denied
    assert not deployed.model.unused
