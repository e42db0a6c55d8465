"""A stream with known pauses, by which `casewise check` sees whether anything on the way buffers frames."""

import time
from collections.abc import Callable

from casewise.agent.events import DoneEvent, TokenEvent, TokenUsage
from casewise.agent.run import Sink
from casewise.api.routing import Router

router = Router()
BEATS, PAUSE_SECONDS = 4, 0.3


@router.post("/insight/pulse/stream")
def pulse(sink: Sink, deadline: float) -> Callable[[], None]:
    def beat() -> None:
        for number in range(BEATS):
            sink.send(TokenEvent(text=str(number)))
            time.sleep(PAUSE_SECONDS)
        # A pulse stores no message, and no message has the id 0.
        sink.send(DoneEvent(message_id=0, status="DONE", usage=TokenUsage()))

    return beat
