"""The three families of error: the caller's, a tool's refusal, and a failed run."""

from casewise.domain.phrases import Phrase


class Explained(Exception):
    """An error that a person reads, in their own language. As a string it is English."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase


class CallerError(Explained):
    """Becomes an HTTP answer. The message is written for the caller and names the field at fault."""

    status = 400
    code = "BAD_REQUEST"

    def __init__(self, phrase: Phrase, *, code: str | None = None) -> None:
        super().__init__(phrase)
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


class DiskFull(Unavailable):
    status = 507
    code = "DISK_FULL"

    def __init__(self) -> None:
        super().__init__(Phrase("failures.no_space"))


class ToolRefusal(Explained):
    """Goes back to the model as the call's result, so the message holds handles and never a name or number."""

    def __init__(self, reason: str, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.reason = reason


class RunFailure(Explained):
    """Ends a stream with an `error` event."""

    def __init__(self, code: str, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.code = code


class SetupError(Explained):
    """The installation is wrong. The message tells the operator what to change."""
