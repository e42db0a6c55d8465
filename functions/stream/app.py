"""One run of an agent, as server-sent events. casewise.api.runtime calls it, in place of Lambda's own runtime."""

from casewise.api.http import Context
from casewise.api.invocation import logged
from casewise.api.routing import Event
from casewise.api.runtime import Begin
from casewise.api.streaming import stream


def handler(event: Event, context: Context, begin: Begin) -> None:
    with logged(context):
        stream(event, context, begin)
