"""The Highlighter: risks, spans and rule checks."""
