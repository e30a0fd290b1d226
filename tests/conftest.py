import os

# Tests read errors in English, whatever the developer's locale.
os.environ.pop("LC_ALL", None)
os.environ["LC_MESSAGES"] = "C"
