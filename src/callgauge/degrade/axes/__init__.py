"""The axes. Each file here lists its own in `AXES`, and the package finds it.

The wording axes take their words from each language's `degrade.toml`.
"""
