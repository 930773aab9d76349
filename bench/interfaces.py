"""Start-up, rest, and every command and route on a small and a large profile.

    python -m bench.interfaces DATA/train [--pages 5000]

Commands are given in CPU time and as a multiple of starting Python; routes, as a multiple of the cheapest route.
"""

import argparse
import compileall
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from typing import Any

import psutil

from pagegrove.installation import PACKAGE
from tests.daemon import PAGEGROVE, Daemon
from tests.pages import long_page, write_lines
from training.corpora import rows

Row = dict[str, str]
SMALL = 20
TABS = 50
REPEATS = 9
REST_SECONDS = 5


def read_rows(folder: Path, corpus: str, keys: tuple[str, ...], every: int) -> Iterator[Row]:
    return ({key: row[key] for key in keys} for row in rows(folder, corpus, every) if all(key in row for key in keys))


def cpu_of(*command: object) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode and "doctor" not in command:
        sys.exit(f"{command} failed: {done.stderr}")
    return used() - before


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_commands(folder: Path, links: list[Row], page: Row) -> dict[str, float]:
    """The first of these fills the profile."""
    lines, saved, backup = write_lines(folder / "links.jsonl", links), folder / "page.html", folder / "backup"
    saved.write_text(page["html"], "utf-8", "replace")
    halves = [{**link, "genre": "first" if 2 * n < len(links) else "second"} for n, link in enumerate(links)]
    labelled = write_lines(folder / "labelled.jsonl", halves)
    commands: dict[str, tuple[object, ...]] = {
        "add --jsonl": ("add", "--jsonl", lines),
        "classify --jsonl": ("classify", "--jsonl", lines, "--jobs", 1),
        "classify FILE": ("classify", saved),
        "export --format html": ("export", "--format", "html", "--output", folder / "out.html"),
        "import": ("import", folder / "out.html"),
        "organise": ("organise", folder / "out.html", "--afresh", "--output", folder / "sorted.html"),
        "train": ("train", labelled, "--output", folder / "model"),
        "evaluate": ("evaluate", labelled, "--method", "tfidf+svm", "--folds", 2, "--group-by", "page"),
        "backup": ("backup", backup),
        "restore": ("restore", backup),
    }
    for line in (
        *("--help", "status", "token", "pair", "browsers", "extension", "completion bash", "settings"),
        *("service status", "doctor --port 0", "tree", "genre list", "explain 1", "search python", "export"),
        *("filter add Code genre:code", "correct 1 --subject Mine", "category rename Mine Ours", "undo", "forget 2"),
    ):
        commands[line] = tuple(line.split())
    return {name: cpu_of(*PAGEGROVE, *words) for name, words in commands.items()}


def time_routes(daemon: Daemon, links: list[Row], pages: list[Row]) -> dict[str, float]:
    fresh = ({**pages[n % len(pages)], "url": f"{pages[n % len(pages)]['url']}/{n}"} for n in count())
    urls, rule = [link["url"] for link in links[:100]], {"name": "News", "query": "genre:news", "action": "view"}
    huge = json.dumps(long_page(13 * 10**6)).encode()
    ids, made = count(3), count()
    marks = [{**link, "id": str(n)} for n, link in enumerate(links)]
    folders = [{"kind": "folder", "id": f"f{n}", "title": f"F{n}", "children": marks[n::4]} for n in (1, 2, 3)]
    tree = {"tree": {"kind": "folder", "id": "root", "children": [*folders, *marks[::4]]}, "id": "1"}
    calls: dict[str, Callable[[], Any]] = {
        "POST /v1/hello": lambda: {"nonce": "0" * 32},
        "POST /v1/classify": lambda: next(fresh),
        "POST /v1/classify (13 MB)": lambda: huge,
        "POST /v1/classify/batch (20)": lambda: {"pages": links[:SMALL]},
        "POST /v1/explain": lambda: next(fresh),
        "POST /v1/pages": lambda: next(fresh),
        "POST /v1/pages/lookup (100)": lambda: {"urls": urls},
        "POST /v1/history (20)": lambda: {"visits": [{**v, "url": f"{v['url']}/{next(made)}"} for v in links[:SMALL]]},
        "POST /v1/search": lambda: {"query": "python data"},
        "POST /v1/filters/preview": lambda: rule,
        "POST /v1/filters": lambda: rule,
        "PATCH /v1/filters/1": lambda: {"name": f"Filter {next(made)}"},
        "PATCH /v1/settings": lambda: {"paused": False},
        "POST /v1/categories": lambda: {"path": [f"Shelf {next(made)}"]},
        "POST /v1/corrections": lambda: {"ids": [next(ids)], "subject": ["Mine"]},
        "PATCH /v1/categories/1": lambda: {"name": f"Name {next(made)}"},
        "POST /v1/genres": lambda: {"name": f"kind {next(made)}", "ids": [next(ids)]},
        "POST /v1/undo": dict,
        "POST /v1/bookmarks/marks": lambda: {"urls": [link["url"] for link in links]},
        **{f"POST /v1/bookmarks/{job}": lambda: tree for job in ("plan", "suggest", "moved", "import", "html")},
        "POST /v1/history/remove": lambda: {"urls": urls},
        "POST /v1/forget": lambda: {"ids": [next(ids)]},
    }
    reads = (
        "status stats review settings exclusions filters clients tree genres pages/1 pages/1/explain pages/1/related"
    )
    calls |= {f"GET /v1/{path}": lambda: None for path in reads.split()}

    def once(name: str) -> float:
        (method, path, *_), body = name.split(), calls[name]()
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        return seconds_of(lambda: daemon.call(method, path, content))

    return {name: statistics.median(once(name) for _ in range(REPEATS)) for name in calls}


def time_daemon(home: Path, links: list[Row], pages: list[Row]) -> tuple[dict[str, str], dict[str, float]]:
    start = time.perf_counter()
    with Daemon(home) as daemon:
        process = psutil.Process(daemon.process.pid)

        def cpu() -> float:
            return sum(process.cpu_times()[:2])

        def settle() -> None:
            while process.cpu_percent(interval=2):
                pass

        facts = {"ready": f"{time.perf_counter() - start:.2f} s, CPU {cpu():.2f} s"}
        facts["status, daemon running"] = f"CPU {min(cpu_of(*PAGEGROVE, 'status') for _ in range(3)):.3f} s"
        bodies, before = [json.dumps(page).encode() for page in pages[:TABS]], cpu()
        with ThreadPoolExecutor(TABS) as pool:
            waited = seconds_of(lambda: list(pool.map(lambda body: daemon.post("/v1/pages", body), bodies)))
        facts[f"{TABS} tabs at once"] = f"{waited:.2f} s, CPU {cpu() - before:.2f} s"
        settle()
        before = cpu()
        time.sleep(REST_SECONDS)
        facts["at rest"] = f"{process.memory_info().rss / 1e6:.0f} MB, CPU {cpu() - before:.2f} s"
        routes = time_routes(daemon, links, pages)
        settle()
        facts["after every route"] = f"{process.memory_info().rss / 1e6:.0f} MB"
    return facts, routes


def print_times(title: str, runs: list[dict[str, float]], unit: float) -> None:
    print(f"\n{title:<34}{'small':>18}{'large':>18}")
    for name in runs[0]:
        print(f"{name:<34}", *(f"{run[name] * 1000:9.1f} ms {run[name] / unit:4.0f}x" for run in runs), sep="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=5000, help="links in the large profile")
    options = parser.parse_args()
    links = list(islice(read_rows(options.data, "wiki_links", ("url", "title"), every=3), options.pages))
    pages = list(islice(read_rows(options.data, "pages", ("url", "html"), every=7), 2 * TABS))
    compileall.compile_dir(PACKAGE, quiet=1)  # as an installer does
    commands, routes = [], []
    for size in (SMALL, len(links)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            os.environ.update(PAGEGROVE_HOME=str(folder / "profile"), HOME=name, XDG_CONFIG_HOME=name)
            commands.append(time_commands(folder, links[:size], pages[0]))
            facts, times = time_daemon(folder / "profile", links[:size], pages)
            routes.append(times)
            print(
                f"\nThe daemon with {size:,} pages", *(f"  {fact}: {value}" for fact, value in facts.items()), sep="\n"
            )
    print_times("command, CPU time", commands, min(cpu_of(sys.executable, "-c", "") for _ in range(REPEATS)))
    print_times("route, median round trip", routes, min(routes[0].values()))


if __name__ == "__main__":
    main()
