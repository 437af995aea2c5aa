"""The examples in the docs run. A fence that names a file writes it; `sh` and `python` run.

A picture's title is the command that makes it. REFRESH_PICTURES=1 stores what that gives now.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tui_bandit.policies import built_in
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.storage import presets

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
REFRESH = os.environ.get("REFRESH_PICTURES")
PICTURE = re.compile(r'!\[.+?\]\((\S+) "(tui-bandit .+)"\)')


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    text = page.read_text("utf-8")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"

    for language, name, code in FENCE.findall(text):
        if name or language == "csv":
            (tmp_path / (name or "example.csv")).write_text(code, "utf-8")
        if language == "csv":
            language, code = "sh", f"tui-bandit data {name or 'example.csv'}"
        if command := {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}.get(language):
            run(*command, code)
    for link, command in PICTURE.findall(text):
        made = tmp_path / Path(link).name
        if made.suffix == ".gif" and not REFRESH:
            command += " --seconds 0.5"
        run("bash", "-ec", f"{command} --output {made.name}" if " record " in command else command)
        assert made.exists()
        if REFRESH:
            shutil.copy(made, page.parent / link)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([\w-]*)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_every_flag_preset_and_policy_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = [*(setting.flag for setting in SETTINGS.values()), *presets(), *built_in()]
    assert [name for name in names if f"`{name}" not in text] == []
