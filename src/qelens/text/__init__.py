"""Words, offsets, subwords and windows."""
