"""The dependable routines behind each page's headline answer."""
