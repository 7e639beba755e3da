"""The encoder, its heads, training and the model folder."""
