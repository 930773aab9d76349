"""Made-up pages, each under a line `=== what it is: address`. No rule may be tuned on `untuned`."""

import re
from pathlib import Path

PROSE = "".join(
    f"<p>Open menu {step} and choose the entry that you need, then follow the steps that are shown on the screen.</p>"
    for step in range(20)
)


def sample_pages(name: str) -> dict[str, dict[str, str]]:
    text = (Path(__file__).with_name("pages") / f"{name}.txt").read_text("utf-8").replace("{prose}", PROSE)
    parts = re.split(r"(?m)^=== (.+): (\S+)\n", text)[1:]
    return {kind: {"url": url, "html": html} for kind, url, html in zip(*[iter(parts)] * 3, strict=True)}
