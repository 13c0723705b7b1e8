"""The models: arrays in and out, no Doc."""
