"""Functions that no formula describes. A link names one, and gets its code and its settings."""

_PROJECTILE = '''\
import math


def f(angle=20, spin=0.1):
    """How far a ball flies through air. Backspin lifts it, but takes from its speed."""
    speed = 40 * (1 - spin**2)
    vx, vy = speed * math.cos(math.radians(angle)), speed * math.sin(math.radians(angle))
    x, y, dt = 0.0, 2.0, 0.05
    while y + vy * dt > 0:
        x, y = x + vx * dt, y + vy * dt
        drag, lift = 0.008 * math.hypot(vx, vy), 0.5 * spin
        vx, vy = vx - (drag * vx + lift * vy) * dt, vy - (drag * vy - lift * vx + 9.8) * dt
    return x - y * vx / vy  # The last step ends on the ground.
'''

_MOVING_AVERAGE = '''\
import numpy as np

# Made-up prices: a trend that comes and goes, under daily noise.
rng = np.random.default_rng(1)
trend = np.repeat(rng.normal(0, 0.0015, 30), 50)
prices = 100 * np.exp(np.cumsum(trend + rng.normal(0, 0.01, 1500)))


def f(fast=10, slow=60, enter=1, leave=-1, wait=1, short=0):
    """The score on the first 1,000 days, which is all that the methods see."""
    return score(prices[:1000], fast, slow, enter, leave, wait, short)


def held_out(fast, slow, enter, leave, wait, short):
    """The score on the last 500 days. The 150 before them only fill the averages."""
    return score(prices[850:], fast, slow, enter, leave, wait, short)


def score(prices, fast, slow, enter, leave, wait, short):
    """Yearly gain over its spread (the Sharpe ratio) of a rule with six numbers.

    Buy once the fast average is `enter` percent above the slow one. When it drops to
    `leave` percent, sell, and bet a share `short` on a fall. Act `wait` days late.
    """
    gap = 100 * (average(prices, round(fast)) / average(prices, round(slow)) - 1)
    signal = np.where(gap > enter, 1, np.where(gap < leave, -short, np.nan))
    latest = np.maximum.accumulate(np.where(np.isnan(signal), 0, np.arange(len(gap))))
    held = np.where(np.isnan(signal[latest]), 0, signal[latest])
    held = np.concatenate([np.zeros(round(wait)), held])[: len(gap)]
    fees = 0.001 * abs(held[1:] - held[:-1])
    gains = held[:-1] * (prices[151:] / prices[150:-1] - 1) - fees
    spread = gains.std()
    return 252**0.5 * gains.mean() / spread if spread else 0.0


def average(prices, days):
    """The mean of the last few days' prices, for each day from the 150th on."""
    total = np.cumsum(prices)
    return (total[150:] - total[150 - days : -days]) / days
'''

EXAMPLES = {
    "projectile": {
        "python": _PROJECTILE,
        "goal": "maximum",
        "bounds": "5,80;0,0.9",
        "method": "nelder-mead,bfgs",
    },
    "moving-average": {
        "python": _MOVING_AVERAGE,
        "goal": "maximum",
        "bounds": "2,40;20,150;0,3;-3,0;0,6;0,1",
        "method": "differential-evolution,grid-search",
        "against": "evaluations",
        "points": "4",
        "members": "32",
        "steps": "5000",
        "differential-evolution.steps": "127",
    },
}
