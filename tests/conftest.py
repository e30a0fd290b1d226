import os

# Tests read errors in English, whatever the developer's locale.
os.environ.pop("LC_ALL", None)
os.environ["LC_MESSAGES"] = "C"
# No test needs the judge's large model, unless it asks for it.
os.environ["CALLGAUGE_JUDGE"] = "light"
