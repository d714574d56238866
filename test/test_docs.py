import re
from importlib import import_module
from pathlib import Path

import pytest

import fsttta_nav
from fsttta_nav.benchmarks.tour import Tour
from fsttta_nav.records import Ending

from support.settings_page import PAGE, page

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / name).read_text(), re.DOTALL)


def test_the_settings_page_follows_the_declarations():
    assert PAGE.read_text() == page(), "run python test/support/settings_page.py"


def test_the_public_names_exist():
    rows = re.findall(r"^\| `(fsttta_nav\S+)` \| (.*) \|$", (DOCS / "python.md").read_text(), re.M)
    assert len(rows) >= 10
    for module, names in rows:
        assert set(re.findall(r"`(\w+)`", names)) <= set(vars(import_module(module)))


@pytest.mark.parametrize("number", [0, 1])
def test_the_python_examples_run(number, pixel_bundle, monkeypatch):
    monkeypatch.setattr("fsttta_nav.navigation.loading.SHIPPED_BUNDLE", pixel_bundle)
    names = {}
    exec(blocks("python.md", "python")[number], names)
    assert "decision" in names or "logits" in names


def test_the_example_tour_is_valid():
    assert len(Tour.model_validate_json(blocks("formats.md", "json")[0]).viewpoints) == 2


def test_every_ending_is_explained():
    text = (DOCS / "interface.md").read_text()
    assert all(f"| `{ending.value}` |" in text for ending in Ending)


def test_links_lead_somewhere():
    for file in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", file.read_text()):
            assert (file.parent / target).exists(), (file, target)


def test_the_ros_package_has_the_python_packages_version():
    assert f"<version>{fsttta_nav.__version__}</version>" in (ROOT / "package.xml").read_text()
