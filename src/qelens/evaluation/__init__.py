"""Metrics, protocols and choices made on dev."""
