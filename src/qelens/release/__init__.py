"""What makes the shipped model: word signals, their mixture, synthetic cases and checks."""
