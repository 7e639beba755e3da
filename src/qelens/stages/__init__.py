"""Pipeline stages. Each takes paths and settings, and writes files."""
