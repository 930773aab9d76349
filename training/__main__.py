"""`python -m training DATA TAXONOMY`: rebuilds the shipped model in place."""

from functools import partial
from pathlib import Path

import click

from pagegrove import archive
from pagegrove.features.embedding import TABLE_FILE
from pagegrove.features.lexicon import LEXICON_FILE, lexicon
from pagegrove.model.evidence import View
from pagegrove.model.subjects import Taxonomy
from pagegrove.tables import read_table
from training import classifiers, embedding, examples, lessons, vocabulary
from training.genres import fit_genre_reader
from training.lexicon import build as build_lexicon
from training.report import report
from training.subjects import fit_subject_reader
from training.variations import variations
from training.workshop import Workshop

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("taxonomy_folder", metavar="TAXONOMY", type=FOLDER)
@click.option("--tables", is_flag=True, help="Rebuild the lexicon and the embedding too, which downloads two teachers.")
@click.option("--cache", type=Path, default="build/training", show_default=True, help="For what the teachers said.")
def main(data: Path, taxonomy_folder: Path, tables: bool, cache: Path) -> None:
    """Fit the classifiers on the corpora in DATA, for the genres.tsv and subjects.txt in TAXONOMY."""
    workshop = Workshop(data, cache)
    if tables:
        _build_tables(workshop)
    genres = [genre for genre, *_ in read_table(taxonomy_folder / "genres.tsv")]
    taxonomy = Taxonomy((taxonomy_folder / "subjects.txt").read_text("utf-8").splitlines())

    rows, views = zip(*examples.whole_pages(workshop), strict=True)
    pages, titles = list(map(list, zip(*views, strict=True))), list(examples.invented_titles())
    genre_reader = fit_genre_reader(list(examples.genre_texts(workshop)), genres)
    others = variations(workshop)
    others[View.TITLE] += titles
    by_genre = classifiers.fit_genres(pages, others, genres, genre_reader)
    subject_reader = fit_subject_reader([*examples.subject_texts(workshop), *examples.subject_keywords()], taxonomy)
    by_subject = classifiers.fit_subjects(pages, titles, taxonomy, subject_reader, by_genre)
    classifiers.ship(by_genre[0], by_subject[0])
    report(rows, genres, taxonomy, (by_genre[1], by_subject[1]))


def _build_tables(workshop: Workshop) -> None:
    words = workshop.kept("vocabulary", partial(vocabulary.build, workshop))
    steps = (lessons.english_words, lessons.english_passages, lessons.foreign_words)
    taught = {step.__name__: workshop.kept(step.__name__, partial(step, words)) for step in steps}
    archive.save(LEXICON_FILE, build_lexicon(words))
    archive.save(TABLE_FILE, embedding.build(lexicon(), words, taught))


main()
