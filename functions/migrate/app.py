"""Applies sql/ during a deployment. The operator may invoke it too, with `rotate` for new passwords."""

from casewise.api.deployment import answer_cloudformation, prepare
from casewise.api.http import Context
from casewise.api.invocation import Options, logged
from casewise.api.routing import Event


class Migration(Options):
    rotate: bool = False


def handler(event: Event, context: Context) -> dict[str, list[str]] | None:
    with logged(context):
        if "RequestType" in event:
            answer_cloudformation(event)
            return None
        return {"applied": prepare(rotate=Migration.of(event).rotate)}
