"""Markdown tables for the benchmarks."""


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |", flush=True)


def duration(seconds):
    """A time in the unit that suits it, to three digits."""
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
