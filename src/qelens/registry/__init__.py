"""Versions of models, their aliases, and the rule that makes one the champion."""
