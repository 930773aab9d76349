"""The extension's strings and manifest, which need no browser to check."""

import json
import re
from importlib.metadata import version

from tests.browser.launch import EXTENSION

NAMED = re.compile(r'\bt\(\s*"(\w+)"|data-i18n[\w-]*="(\w+)"|__MSG_(\w+)__')
COUNTED = re.compile(r'\bplural\(\s*"(\w+)"')


def test_every_string_that_is_asked_for_by_name_exists():
    strings = json.loads((EXTENSION / "_locales/en/messages.json").read_text("utf-8"))
    source = "".join(
        path.read_text("utf-8") for path in EXTENSION.rglob("*") if path.suffix in (".js", ".html", ".json")
    )
    wanted = {"".join(groups) for groups in NAMED.findall(source)}
    wanted |= {f"{key}_{form}" for key in COUNTED.findall(source) for form in ("one", "other")}
    assert len(wanted) > 100
    assert wanted - set(strings) == set()


def test_the_extension_has_the_daemons_version():
    assert json.loads((EXTENSION / "manifest.json").read_text())["version"] == version("pagegrove")
