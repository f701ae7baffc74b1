"""WebAssembly wheels of matplotlib, Pillow and kiwisolver, compiled here since PyPI has none."""
