"""Plain functions on paths and pipelines; each command is a shell over one of them."""
