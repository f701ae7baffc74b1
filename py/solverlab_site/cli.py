"""The `solverlab` command."""

import argparse
import signal
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from solverlab_site import site
from solverlab_site.commands import BuildError, report
from solverlab_site.server import Server, server

USUAL_PORT = 8000


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def existing_folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text}")
    return Path(text)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="solverlab", description="Build or serve Solver Lab.")
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="write the site to a folder")
    build.add_argument("folder", type=Path, metavar="DIR")
    serve = commands.add_parser("serve", help="build the site and serve it on this machine")
    serve.add_argument("--port", type=port, metavar="N", help=f"default: {USUAL_PORT}, if free")
    for command in (build, serve):
        command.add_argument(
            "--lessons", type=existing_folder, metavar="FOLDER", help="a course of your own"
        )
    return parser


def build(folder: Path, lessons: Path | None) -> None:
    began = time.monotonic()
    report("Building the site")
    site.build(folder, lessons)
    report(f"Built in {time.monotonic() - began:.0f} s")


def listen(folder: Path, chosen_port: int | None) -> Server:
    try:
        return server(folder, USUAL_PORT if chosen_port is None else chosen_port)
    except OSError as error:
        if chosen_port is None:
            return server(folder)
        raise BuildError(f"Cannot use port {chosen_port}: {error.strerror}.") from error


def serve(chosen_port: int | None, lessons: Path | None) -> None:
    with TemporaryDirectory() as folder:
        build(Path(folder), lessons)
        with listen(Path(folder), chosen_port) as listening:
            print(f"Serving http://127.0.0.1:{listening.server_port}/ (Ctrl+C stops)", flush=True)
            listening.serve_forever()


def main() -> None:
    arguments = parser().parse_args()
    # Being told to stop should clear away temporary folders, as Ctrl+C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if arguments.command == "build":
            build(arguments.folder, arguments.lessons)
        else:
            serve(arguments.port, arguments.lessons)
    except (BuildError, OSError) as error:
        sys.exit(f"solverlab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
