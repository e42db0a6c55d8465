# The AWS side. The Makefile includes this file, and gives `setup` and `web`.

export SAM_CLI_TELEMETRY := 0
PROGRAM := .venv/bin/python -m scripts.programs
POSTGRES := .venv/bin/python -m casewise.local.programs postgres
SAM := .tools/sam/bin/sam
OFFLINE := AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing AWS_DEFAULT_REGION=us-east-1
STORAGE_TESTS := tests/storage tests/test_cases.py tests/test_continuous.py tests/imports/test_overlap.py \
	tests/agent/test_lease.py tests/insight/test_sessions.py tests/insight/test_cleanup.py \
	tests/tools/test_sql.py tests/tools/test_search.py tests/aws/test_backup.py

.PHONY: sam deployer lambda-build lambda-test stage deploy

sam: setup
	$(PROGRAM) sam

# Apart from .venv, because boto3 signs and transfers differently once the CRT is there, and the functions lack it.
deployer: setup
	UV_PROJECT_ENVIRONMENT=.tools/deploy $(UV) sync --quiet --locked --no-dev --group deploy --python $(PYTHON)

lambda-build: sam
	$(OFFLINE) $(SAM) validate --lint
	$(OFFLINE) $(SAM) build
	.venv/bin/python -m scripts.bundle sizes .aws-sam/build

# The emulator runs the functions on this machine, so they are built for this one's processor.
lambda-test: export LAYER_MACHINE := $(shell uname -m)
lambda-test: lambda-build deployer
	$(POSTGRES)
	$(PROGRAM) runtime
	$(PROGRAM) pgbouncer
	.venv/bin/pytest -q tests/aws
	folder=$$($(POSTGRES) 15) && PATH="$$folder:$$PATH" .venv/bin/pytest -q -p tests.aws.pooled $(STORAGE_TESTS)
	folder=$$($(POSTGRES) 18) && PATH="$$folder:$$PATH" .venv/bin/pytest -q -p tests.aws.english $(STORAGE_TESTS)

stage:
	$(if $(STAGE),,$(error Name a stage of samconfig.toml, as in `make deploy STAGE=dev`))

deploy: stage web lambda-build deployer
	.tools/deploy/bin/python -m scripts.deploy "$(STAGE)"
