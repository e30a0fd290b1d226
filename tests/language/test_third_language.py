"""A language is one folder: these add Esperanto to a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import callgauge.language
from callgauge.locales import FOLDER
from callgauge.suites.sweep.terminal import error_name

TURNS = [
    (
        "agent",
        0,
        8,
        "Saluton, kiel mi povas helpi vin? Ni havas multajn servojn por vi.",
    ),
    ("customer", 2, 3.4, "Jes ja, bone."),
    ("customer", 9, 11, "Mi volas paroli kun homo."),
    ("agent", 12, 14, "Mi petas, atendu la respondon."),
]
FILES = {
    "identify.toml": 'function = "mi vi vin ni la kaj kun por kiel jes saluton"',
    "phrases.toml": 'backchannel = ["jes ja", "bone"]',
    "patterns.toml": "human_request = ['paroli kun homo']",
}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("copy")
    package = shutil.copytree(Path(callgauge.__file__).parent, root / "callgauge")
    (package / "language/eo").mkdir()
    for name, text in FILES.items():
        (package / "language/eo" / name).write_text(text)
    turns = [dict(zip(("speaker", "start", "end", "text"), turn, strict=True)) for turn in TURNS]
    (root / "call.json").write_text(json.dumps(turns))
    return root


def python(root, *arguments):
    variables = os.environ | {"PYTHONPATH": str(root)}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=root, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_analyze_reads_a_call_by_the_folders_lists(copy):
    command = ["analyze", "call.json", "--language", "eo", "--out", "run", "--json"]
    [call] = json.loads(python(copy, "-m", "callgauge", *command))["calls"]
    assert call["language"] == "eo"
    assert [event["kind"] for event in call["events"]] == ["backchannel", "response"]
    assert [signal["kind"] for signal in call["signals"]] == ["human_request"]
    assert 'lang="eo"' in (copy / "run/report.html").read_text("utf-8")
    assert python(copy, "-m", "callgauge", "compare", "run", "run", "--language", "eo")


def test_english_stands_in_for_what_the_folder_lacks(copy):
    code = "from callgauge.locales import lists; print(lists('customer', 'eo')['says']['okay'])"
    assert python(copy, "-c", code) == "Okay, go ahead.\n"


def test_the_package_names_each_file_that_a_language_may_have():
    own = {path.name for path in (FOLDER / "en").glob("[!_]*.*")}
    named = set(re.findall(r"`(\w+\.\w+)`", callgauge.language.__doc__))
    assert named == own | {"messages.po"}


@pytest.mark.parametrize(("language", "name"), [("en", "WER"), ("ko", "CER"), ("eo", "WER")])
def test_the_folder_names_its_error_rate(language, name):
    assert error_name(SimpleNamespace(language=language)) == name
