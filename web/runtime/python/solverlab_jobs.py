"""What the worker calls to run the bridge's generators, one slice at a time."""

import gc
import sys
from collections.abc import Callable, Generator
from importlib import import_module
from types import ModuleType
from typing import Any

from solverlab_packs import MissingPack, wanted

Job = Generator[tuple[str, bytes | memoryview | None] | None, None, None]

LOGGED_FRAMES = 12

jobs: dict[int, Job] = {}
bridge: ModuleType
post: Callable[..., None]

# Imports make many objects and almost no garbage.
gc.disable()


def preload(module: str) -> str | None:
    """Import the module, or name the pack that it still needs."""
    wanted.clear()
    try:
        import_module(module)
    except BaseException:
        if not wanted:
            raise
    return wanted[0] if wanted else None


def serve(module: str, post_message: Callable[..., None]) -> None:
    global bridge, post
    bridge, post = import_module(module), post_message
    gc.freeze()
    gc.enable()


def attach(name: str, data: Any = None) -> None:
    bridge.attach(name, None if data is None else data.to_bytes())


def begin(job_id: int, request: str) -> None:
    def job() -> Job:
        yield from bridge.handle(request)

    jobs[job_id] = job()


def close(job_id: int) -> None:
    jobs.pop(job_id).close()


def flat(buffer: bytes | memoryview) -> bytes | memoryview:
    view = memoryview(buffer)
    return view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()


def log(error: BaseException) -> None:
    """Print a bare traceback: the full one imports modules that may be in another pack."""
    places = []
    frames = error.__traceback__
    while frames:
        code = frames.tb_frame.f_code
        places.append(f"{code.co_filename}:{frames.tb_lineno} in {code.co_name}")
        frames = frames.tb_next
    print(*places[-LOGGED_FRAMES:], repr(error), sep="\n", file=sys.stderr)


def advance(job_id: int) -> str:
    """Run to the next pause. The answer is "paused", "done", "missing PACK" or "error TEXT"."""
    wanted.clear()
    outcome = "done"
    try:
        for message in jobs[job_id]:
            if wanted:
                break
            if message is None:
                return "paused"
            text, buffer = message
            post(job_id, text, None if buffer is None else flat(buffer))
    except (Exception, MissingPack, SystemExit) as error:  # noqa: BLE001
        if not wanted:
            log(error)
            outcome = f"error {type(error).__name__}: {error}"
    close(job_id)
    return f"missing {wanted[0]}" if wanted else outcome
