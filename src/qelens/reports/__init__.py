"""HTML, Markdown, terminal output and plots."""
