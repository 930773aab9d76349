"""How well the extension finds the results on saved search pages: `python -m bench.results FOLDER`, with pages.jsonl.

The finder knows no engine. It is scored against results.tsv, which has a selector for each engine's own result blocks.
Pages load with scripts off, through a proxy that forwards nothing.
"""

import statistics
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import click

from tests.browser.browser import Browser
from tests.browser.launch import EXTENSION
from tests.browser.web import Web
from training.corpora import rows

INERT = {"Content-Security-Policy": "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'"}
SCORE = """(url, selector) => {
  FINDER;
  const started = performance.now();
  const links = pagegroveFindResults(document, url).map(({ link }) => link);
  const ms = performance.now() - started;
  const blocks = [...document.querySelectorAll(selector)].filter((block) => block.checkVisibility());
  return {
    ms,
    results: blocks.length,
    recalled: blocks.filter((block) => links.some((link) => block.contains(link))).length,
    found: links.length,
    right: links.filter((link) => blocks.some((block) => block.contains(link))).length,
  };
}"""


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    selectors = dict(line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text().splitlines())
    script = SCORE.replace("FINDER", (EXTENSION / "content" / "results-finder.js").read_text())
    scores: defaultdict[str, Counter[str]] = defaultdict(Counter)
    times, unscored = [], 0
    web = Web()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        browser = Browser("chromium", Path(scratch), web)
        try:
            tab = browser.new_tab()
            for number, page in enumerate(row for row in rows(folder, "pages") if row["id"].startswith("aql_serps/")):
                engine = next(name for name in selectors if name in urlsplit(page["url"]).netloc)
                tab.go(web.serve(f"http://saved.example.com/{number}", page["html"], headers=INERT))
                score = tab.run(script, page["url"], selectors[engine])
                times.append(score.pop("ms"))
                unscored += not score["results"]
                for name in (engine, "all") if score["results"] else ():
                    scores[name].update(score, pages=1)
        finally:
            browser.kill()
            web.close()
    print(f"{'engine':15} pages results recall precision")
    for name, score in sorted(scores.items(), key=lambda item: item[1]["pages"]):
        recall, precision = score["recalled"] / score["results"], score["right"] / max(score["found"], 1)
        print(f"{name:15} {score['pages']:5} {score['results']:7} {recall:6.2f} {precision:9.2f}")
    print(f"{unscored} pages have no block that the selectors know, and are not scored.")
    print(f"A page takes {statistics.median(times):.0f} ms at the median, and {max(times):.0f} ms at most.")


if __name__ == "__main__":
    main()
