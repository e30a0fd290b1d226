"""The manual's links, options, functions and example scenarios are real."""

import re
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from callgauge.cli import application
from callgauge.scenario import load_scenario

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def anchors(page):
    """As GitHub names them."""
    parsed = tokens(page)
    titles = [parsed[i + 1].content for i, t in enumerate(parsed) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    found = (child.attrs.get("href") or child.attrs.get("src") for child in inline(page))
    return [link for link in found if link and "://" not in link]


def options_by_command(command, name="callgauge"):
    found = {name: {option for each in command.params for option in each.opts} | {"--help"}}
    for word, subcommand in getattr(command, "commands", {}).items():
        found |= options_by_command(subcommand, f"{name} {word}")
    return found


@pytest.fixture(scope="module")
def options():
    return options_by_command(get_command(application([])))


@each_page
def test_links_resolve(page):
    for link in links(page):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_another_page_leads_to_each():
    linked = {page.parent / link.partition("#")[0] for page in PAGES for link in links(page)}
    assert set(ROOT.glob("docs/*.md")) - linked == set()


@each_page
def test_commands_shown_take_their_options(page, options):
    blocks = [token.content for token in tokens(page) if token.type == "fence"]
    spans = [child.content for child in inline(page) if child.type == "code_inline"]
    for line in "\n".join(blocks + spans).replace("\\\n", " ").splitlines():
        shown = set(re.findall(r"(?<!\S)--[a-z-]+", line))
        if line.startswith("callgauge "):
            assert shown <= options[max(filter(line.startswith, options), key=len)], line
        elif line.startswith("--"):
            assert shown <= set().union(*options.values()), line


def test_every_command_takes_a_language(options):
    groups = {name.rpartition(" ")[0] for name in options}
    assert [name for name in options.keys() - groups if "--language" not in options[name]] == []


def test_the_python_page_has_each_commands_function(options):
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \[?`([^`]+)`\S* \| `(\w+)\(.*?\| `(callgauge[\w.]+)`", text, re.M)
    groups = {name.rpartition(" ")[0] for name in options}
    assert options.keys() - groups <= {f"callgauge {command}" for command, _, _ in rows}
    assert all(callable(getattr(import_module(module), name)) for _, name, module in rows)


@pytest.mark.parametrize("name", ["scenarios.md", "tasks.md"])
def test_example_scenarios_load(name, tmp_path):
    example = next(token for token in tokens(ROOT / "docs" / name) if token.info == "yaml")
    path = tmp_path / "example.yaml"
    path.write_text(example.content, encoding="utf-8")
    scenario = load_scenario(path)
    assert scenario.tasks or scenario.questions[0].alternatives[0].endswith("합니까?")
