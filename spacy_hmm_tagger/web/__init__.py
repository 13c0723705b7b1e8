"""The local page and its API. `app` and `server` need the extra `serve`."""
