"""A stream with known pauses, by which `casewise check` sees whether anything on the way buffers frames."""

import time
from collections.abc import Callable

from casewise.agent.run import Sink
from casewise.api.routing import Router

router = Router()
BEATS, PAUSE_SECONDS = 4, 0.3


@router.post("/insight/pulse/stream")
def pulse(sink: Sink, deadline: float) -> Callable[[], None]:
    def beat() -> None:
        for number in range(BEATS):
            sink.send("token", {"text": str(number)})
            time.sleep(PAUSE_SECONDS)
        sink.send("done", {"status": "DONE"})

    return beat
