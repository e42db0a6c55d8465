.PHONY: web browser web-lint
web browser web-lint:
