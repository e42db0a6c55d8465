"""The three families of error: the caller's, a tool's refusal, and a failed run."""


class CallerError(Exception):
    """Becomes an HTTP answer. The message is written for the caller and names the field at fault."""

    status = 400
    code = "BAD_REQUEST"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        if code:
            self.code = code


class Unauthorized(CallerError):
    status = 401
    code = "UNAUTHORIZED"


class Forbidden(CallerError):
    status = 403
    code = "FORBIDDEN"


class NotFound(CallerError):
    status = 404
    code = "NOT_FOUND"


class Conflict(CallerError):
    status = 409
    code = "CONFLICT"


class TooLarge(CallerError):
    status = 413
    code = "TOO_LARGE"


class Unavailable(CallerError):
    status = 503
    code = "UNAVAILABLE"


class ToolRefusal(Exception):
    """Goes back to the model as the call's result, so the message holds handles and never a name or number."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message


class RunFailure(Exception):
    """Ends a stream with an `error` event."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class SetupError(Exception):
    """The installation is wrong. The message tells the operator what to change."""
