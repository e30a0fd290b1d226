"""What is personal, and masking it in text and sound."""

from functools import partial

from callgauge.locales import any_of, regex

# Every language's words at a key of `masking.toml`: to build a pattern from, and compiled.
terms = partial(any_of, "masking")
rule = partial(regex, "masking")
