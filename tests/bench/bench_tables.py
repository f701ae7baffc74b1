"""Time and memory to read tables, beside numpy.genfromtxt where that can read the file."""

import io
import random
import time
import tracemalloc
from datetime import date, timedelta

import numpy as np

import solverlab as sl

COMMA = str.maketrans(".,", ",.")
DAY_ONE = date(2020, 1, 1)


def stamp(i):
    return f"{DAY_ONE + timedelta(i // 1440):%d/%m/%Y} {i // 60 % 24:02}:{i % 60:02}"


# Each kind of file: its header, how a row is written, and the value of y in that row.
FILES = {
    "Commas": ("x,y", lambda i, y: f"{i / 100},{y:.6f}"),
    "Semicolons, decimal commas": ("x;y", lambda i, y: f"{i / 100};{y:.6f}".translate(COMMA)),
    "Spaces": ("x y", lambda i, y: f"{i:8} {y:14.6f}"),
    "Quoted thousands": ("x,y", lambda i, y: f'{i},"{y:,.6f}"'),
    "One x in 20 missing": ("x,y", lambda i, y: f"{i if i % 20 else 'NA'},{y:.6f}"),
    "Dates and times": ("x,y", lambda i, y: f"{stamp(i)},{y:.6f}"),
    "Class labels": ("x,y,kind", lambda i, y: f"{i},{y:.6f},{'red' if i % 3 else 'blue'}"),
}
NUMPY_READS = {"Commas": ",", "Spaces": None, "One x in 20 missing": ","}


def numbers(rows):
    rng = random.Random(rows)
    return [round(rng.uniform(-5000, 5000), 6) for _ in range(rows)]


def text_file(kind, ys):
    header, write = FILES[kind]
    return "\n".join([header, *(write(i, y) for i, y in enumerate(ys))]).encode()


def workbook_file(ys):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("x", "y"), *enumerate(ys)]:
        sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def seconds(function, *arguments, **keywords):
    start = time.process_time()
    result = function(*arguments, **keywords)
    return time.process_time() - start, result


def read_time(data, ys):
    elapsed, table = seconds(sl.read_table, data)
    assert table["y"].tolist() == ys
    return elapsed


def peak_megabytes(data):
    tracemalloc.start()
    sl.read_table(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def refusal_time(data):
    start = time.process_time()
    try:
        sl.read_table(data)
    except sl.InputError:
        return time.process_time() - start
    raise AssertionError("The file was not refused.")


def main(rows=100_000):
    small, large = numbers(rows), numbers(10 * rows)
    sl.read_table(b"x,y\n1,2")
    print(f"| File | {rows:,} rows | `genfromtxt` | {10 * rows:,} rows | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for kind in FILES:
        data = text_file(kind, small)
        first = min(read_time(data, small) for _ in range(3))
        second = read_time(text_file(kind, large), large)
        other = "cannot read it"
        if kind in NUMPY_READS:
            options = {"delimiter": NUMPY_READS[kind], "skip_header": 1}
            other = f"{seconds(np.genfromtxt, io.BytesIO(data), **options)[0]:.3f} s"
        print(f"| {kind} | {first:.3f} s | {other} | {second:.2f} s | {second / first:.1f} |")
    print(f"| Workbook | {read_time(workbook_file(small), small):.2f} s | cannot read it | | |")
    data = text_file("Commas", large)
    print("\n| Limit | Measured |\n|---|--:|")
    size = f"{10 * rows:,} rows ({len(data) / 2**20:.0f} MB)"
    print(f"| Peak memory for {size} | {peak_megabytes(data):.0f} MB |")
    too_long = b"1.5,2.5\n" * 1_500_000
    print(f"| Refusing 1,500,000 rows | {refusal_time(too_long):.3f} s |")
    print(f"| Refusing 60 MB | {refusal_time(bytes(60 * 2**20)):.3f} s |")


if __name__ == "__main__":
    main()
