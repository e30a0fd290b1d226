"""Numbers, phrases and text. What belongs to one language lies in its folder; see `locales`.

Numbers are read in three steps: `numeral_words` finds number words, `numerals` joins them, and
`numbers` and `calendar` say what they mean. `spoken` goes the other way, from figures to words.

A new language's files are optional, and have the form of those in `en`:

- `identify.toml`: function words. Without them, its calls give only timing and no stored words.
- `phrases.toml`, `patterns.toml`, `replies.toml`, `trouble.toml`: phrase lists.
- `sources.toml`, `scenario.toml`, `tasks.toml`: column headings and speaker labels.
- `text.toml`, `numbers.toml`: sound tags, and words around numbers.
- `masking.toml`, `privacy.toml`: words around personal details, and words that are no names.
- `values.toml`, `grading.toml`, `statements.toml`, `call_questions.toml`: wording for the judge.
- `scorecard.yaml`: the default scorecard.
- `customer.toml`, `degrade.toml`, `stand_ins.toml`: the customer's lines, and invented names.
- `number_words.py`, `spoken.py`, `spoken.toml`, `grammar.py`: numerals and sentence endings.
- `messages.po`: translations. Missing text falls back to English.
"""
