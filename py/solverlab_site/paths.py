"""Where the builder's inputs are, in a checkout and in an installed wheel."""

from pathlib import Path

BUILDER = Path(__file__).resolve().parent
PINS = BUILDER / "pins"
PACKAGE = BUILDER.parent / "solverlab"
WEB = BUILDER / "web" if (BUILDER / "web").is_dir() else BUILDER.parent.parent / "web"
