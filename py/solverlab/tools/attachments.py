"""Files that the reader has opened. The page hands each one over once, not with every request."""

ATTACHMENTS: dict[str, bytes] = {}
