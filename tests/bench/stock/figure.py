"""The stock page's figure: 500 steps of gradient descent on Rosenbrock's function."""

import io

import matplotlib.pyplot as plt
import numpy as np

figure, axes = plt.subplots(figsize=(8, 6), dpi=100)
X, Y = np.meshgrid(np.linspace(-2, 2, 200), np.linspace(-1, 3, 200))
Z = (1 - X) ** 2 + 100 * (Y - X**2) ** 2


def draw(rate):
    path = [(-1.5, 2.0)]
    for _ in range(500):
        x, y = path[-1]
        slope_x, slope_y = -2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)
        path.append((x - rate * slope_x, y - rate * slope_y))
    axes.clear()
    axes.contourf(X, Y, np.log1p(Z), 20)
    axes.plot(*np.transpose(path), color="white")
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()
