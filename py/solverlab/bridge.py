"""All that JavaScript may call. Only JSON and byte buffers cross."""

import json

from solverlab.tools.attachments import ATTACHMENTS
from solverlab.tools.request import Request
from solverlab.tools.session import Replies, Session

_sessions: dict[str, Session] = {}


def handle(text: str) -> Replies:
    """The replies to a request: messages, and pauses at which it may be abandoned."""
    request = Request(**json.loads(text))
    if request.close:
        _sessions.pop(request.id, None)
        return
    if request.id not in _sessions:
        _sessions[request.id] = Session()
    yield from _sessions[request.id].reply(request)


def attach(name: str, content: bytes | None) -> None:
    """Keep a file under a name, or drop it."""
    if content is None:
        ATTACHMENTS.pop(name, None)
    else:
        ATTACHMENTS[name] = content
