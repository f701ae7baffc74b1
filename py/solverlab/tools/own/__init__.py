"""The page's side of a reader's code: it shows the text and orders runs, but never runs it."""
