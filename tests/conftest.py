import os

import pytest

# Tests read errors in English, whatever the developer's locale.
os.environ.pop("LC_ALL", None)
os.environ["LC_MESSAGES"] = "C"
# No test needs the judge's large model, unless it asks for it.
os.environ["CALLGAUGE_JUDGE"] = "light"


@pytest.fixture(autouse=True)
def _quick_listener():
    """`run` in this process does without the customer's models, which `tests/customer` tries."""

    def load(threads):
        from tests.customer.fakes import fake_listener

        return fake_listener()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("callgauge.customer.listening.load_listener", load)
        yield
