"""Drawing with matplotlib. No pyplot, and no numerics."""
