"""Reports as one HTML file that works from disk.

A page is `suites/NAME/templates/NAME.html`. It extends `frame.html`, fills `title`, `about`, `nav`,
`main` and `terms`, and is written by `frame.write_page`. Its strings lie in the command's
`strings.toml`, where `KEY_one` is a singular. Templates use `t("key", n=3)` for those, `t.ms`,
`t.percent` and `t.label` for figures, and the macros of `parts.html`, `charts.html` and
`player.html`. All values are escaped. The Content-Security-Policy blocks `style` attributes and
extra scripts.
"""
