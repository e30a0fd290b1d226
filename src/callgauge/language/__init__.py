"""Korean and English: phrase lists, numbers, and masking.

Numbers are read in three steps: `numeral_words` finds number words, `numerals` joins them, and
`numbers` and `calendar` say what they mean. `spoken` goes the other way, from figures to words.
`masking` hides what `personal` and `details` find in speech,
and `identifiers` in file names and metadata.
"""
