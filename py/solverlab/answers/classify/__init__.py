"""Two classes of points: whether a boundary can separate them, and the loss that trains one."""
