"""Classifying and adding a stream of sources: one answer for each, in order, in constant memory."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from pagegrove.errors import BadInputError, PagegroveError
from pagegrove.library import Library
from pagegrove.library.sources import Source

Answer = dict[str, Any]

# A worker takes about a second to start, so a short run is over sooner without any.
ALONE_SECONDS = 1.5
MOST_WORKERS_UNASKED = 8
BATCH_PAGES = 64
BATCH_BYTES = 2**20
BATCHES_AHEAD = 3


def classify_all(library: Library, model: Path | None, sources: Iterator[Source], jobs: int | None) -> Iterator[Answer]:
    """`jobs` is the number of processes: 0 for one on each core, or None to take more once the run proves long."""
    workers = jobs or (_cores() if jobs == 0 else min(_cores(), MOST_WORKERS_UNASKED))
    started = time.monotonic()
    for source in sources:
        if workers > 1 and (jobs is not None or time.monotonic() - started > ALONE_SECONDS):
            yield from _share_out(library.home, model, chain([source], sources), workers)
            return
        yield _classify(library, source)


def add_all(library: Library, sources: Iterator[Source], labels: Answer) -> Iterator[Answer]:
    """Store each page, with `labels` in place of its own. The tree has grown by the time this ends."""
    waiting: deque[Source] = deque()

    def pages() -> Iterator[Answer | BadInputError]:
        for source in sources:
            waiting.append(Source(source.kind, source.place, b""))
            page = source.read()
            if isinstance(page, dict) and isinstance(source.content, Path) and not page.get("url"):
                page["url"] = source.content.absolute().as_uri()
            yield page | labels if isinstance(page, dict) else page

    for answer in library.pages.add(pages()):
        source = waiting.popleft()
        yield source.failure(answer["error"]) if "error" in answer else answer


def _classify(library: Library, source: Source) -> Answer:
    if not isinstance(page := source.read(), dict):
        return source.failure(page)
    library.model  # noqa: B018 - a model that cannot be loaded is the run's fault, not this page's
    try:
        answer = library.classify(page)
    except BadInputError as error:
        return source.failure(error)
    return {"file": source.place, **answer} if source.kind == "file" else answer


def _share_out(home: Path, model: Path | None, sources: Iterator[Source], workers: int) -> Iterator[Answer]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    pending: deque[Future[list[Answer]]] = deque()
    try:
        for batch in _batches(sources):
            pending.append(pool.submit(_classify_batch, home, model, batch))
            if len(pending) >= workers * BATCHES_AHEAD:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    except BrokenExecutor as error:
        raise PagegroveError("A worker process ended early, perhaps for lack of memory. Try --jobs 1.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(sources: Iterator[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        batch.append(source)
        size += source.size
        if len(batch) == BATCH_PAGES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _start_worker() -> None:
    """Leave Ctrl+C to the parent, and end with it even if it is killed."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


@cache
def _worker_library(home: Path, model: Path | None) -> Library:
    return Library.open(home, model)


def _classify_batch(home: Path, model: Path | None, batch: list[Source]) -> list[Answer]:
    return [_classify(_worker_library(home, model), source) for source in batch]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
