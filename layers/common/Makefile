# `sam build` runs this from the project's root.
build-CommonLayer:
	.venv/bin/python -m scripts.layer "$(ARTIFACTS_DIR)"
