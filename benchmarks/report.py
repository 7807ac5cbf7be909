"""Prints each figure beside its target."""

from collections.abc import Sequence
from statistics import fmean, quantiles


def title(text: str) -> None:
    print(f"\n## {text}\n", flush=True)


def row(what: str, figures: str, verdict: str = "") -> None:
    print(f"{what:<46} {figures:<36} {verdict}".rstrip(), flush=True)


def at_most(value: float, target: float, unit: str = "x") -> str:
    return f"{value:.2f}{unit}; target at most {target}{unit}: {'met' if value <= target else 'MISSED'}"


def at_least(value: float, target: float) -> str:
    return f"{value:.2f}x; target at least {target}x: {'met' if value >= target else 'MISSED'}"


def p95(times: Sequence[float]) -> float:
    return quantiles(times, n=20)[-1]


def latency(times: Sequence[float]) -> str:
    return f"mean {fmean(times) * 1000:.3f} ms, p95 {p95(times) * 1000:.3f} ms"
