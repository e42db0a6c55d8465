# `sam build` runs these from the project's root.
build-CommonLayer:
	.venv/bin/python -m scripts.bundle layer "$(ARTIFACTS_DIR)"

build-%Function:
	.venv/bin/python -m scripts.bundle $* "$(ARTIFACTS_DIR)"
