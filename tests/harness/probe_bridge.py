"""A bridge that runs the Python it is sent. Only the probe page has it, never the site."""

import ast
import json
from types import GeneratorType

attachments = {}


def handle(request):
    """Send the last expression's value as JSON or, if it is a generator, pass on what it yields."""
    request = json.loads(request)
    scope = {"attachments": attachments, "data": request.get("data"), "__name__": "snippet"}
    *statements, last = ast.parse(request["code"]).body
    exec(compile(ast.Module(statements, []), "<snippet>", "exec"), scope)  # noqa: S102
    value = eval(compile(ast.Expression(last.value), "<snippet>", "eval"), scope)  # noqa: S307
    if isinstance(value, GeneratorType):
        yield from value
    else:
        yield json.dumps(value), None


def attach(name, content):
    attachments[name] = content
