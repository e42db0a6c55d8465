# Lambda runs the wrapper as another user, and a checkout made under a strict umask lets only its owner run it.
build-StreamFunction:
	install -m 644 app.py "$(ARTIFACTS_DIR)"
	install -m 755 wrapper "$(ARTIFACTS_DIR)"
