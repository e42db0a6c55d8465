"""An answer that Lambda could not carry is put into storage, and the caller is told where."""

from casewise.api.routing import Event
from casewise.infra.paging import fits_an_answer
from casewise.infra.storage import offer_download

LINK = "text/uri-list"
NO_CASE = 0


def within_limit(response: Event, event: Event, case_id: int | None) -> Event:
    """A redirect gives a program the whole answer unaided.

    A browser that follows one to a third origin no longer names its own, which the bucket needs. So a page accepts a
    link instead, and fetches that.
    """
    if fits_an_answer(response["body"]):
        return response
    url = offer_download(case_id or NO_CASE, "answer.json", response["body"].encode(), "application/json")
    headers = response["headers"] | {"content-type": LINK}
    if LINK in event.get("headers", {}).get("accept", ""):
        return {"statusCode": 200, "headers": headers, "body": url}
    return {"statusCode": 303, "headers": headers | {"location": url}, "body": url}
