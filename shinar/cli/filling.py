"""`shinar fill`."""

import shlex
from pathlib import Path

import click

from shinar.cli.options import FILE, kb_option
from shinar.release.errors import InputError

CONFIDENCE = 0.7


@click.command()
@click.argument("lang")
@kb_option
@click.option("--output", type=Path, metavar="FILE", help="[default: LANG.jsonl under filled/ in the knowledge base]")
@click.option("--translator", metavar="NAME|DIR|none", help="[default: google-t5/t5-small for de, fr and ro, or none]")
@click.option("--synsets", type=click.IntRange(0), default=10_000, show_default=True, help="Translate for this many.")
@click.option("--corpus", type=FILE, multiple=True, help="English and its translation: one file, or give it twice.")
@click.option("--alignments", type=FILE, help="The corpus's word alignments, in Pharaoh's format.")
@click.option("--pos", help="Only this part of speech: n, v, a or r.")
@click.option("--synonyms", is_flag=True, help="Also for synsets that have a name. Few pass the default confidence.")
@click.option("--confidence", type=click.FloatRange(0, 1), default=CONFIDENCE, show_default=True, help="The least.")
def fill(
    lang: str,
    kb: str | None,
    output: Path | None,
    translator: str | None,
    synsets: int,
    corpus: tuple[Path, ...],
    alignments: Path | None,
    pos: str | None,
    synonyms: bool,
    confidence: float,
) -> None:
    """Propose the names that a language lacks, in a file that `shinar build --source filled=FILE` takes."""
    from shinar.disambiguation.parallel.bitext import Bitext
    from shinar.disambiguation.request import parse_pos
    from shinar.kg.gaps.fill import Filler
    from shinar.kg.gaps.translator import DEFAULT, DEFAULT_LANGUAGES, Translator
    from shinar.kg.progress import Progress
    from shinar.kg.sources import filled
    from shinar.release.automatic import FILLED_PREFIX, AttestedIndex
    from shinar.release.home import Home
    from shinar.release.names import POS
    from shinar.release.settings import cache_folder, cores, kb_folder

    if len(corpus) > 2 or (alignments and not corpus):
        raise InputError("Give --corpus once for TMX or TSV, or twice: English first. --alignments goes with it.")
    home, progress, letters = Home(kb_folder(kb)), Progress(), parse_pos(pos) if pos else POS
    index = AttestedIndex((release := home.open()).export)
    filler = Filler(release, index, lang, cache_folder(), progress)
    path = (output or home.folder / "filled" / f"{filler.lang}.jsonl").absolute()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {filler.lang}.jsonl.")
    path.parent.mkdir(parents=True, exist_ok=True)
    credits = release.manifest.sources if release.manifest else []
    made_from = [f"{each.title} ({each.licence})" for each in credits if not each.id.startswith(FILLED_PREFIX)]

    name = translator or (DEFAULT if filler.lang in DEFAULT_LANGUAGES and not corpus else "none")
    model = None if name.lower() == "none" else Translator(name, filler.lang, cache_folder(), cores())
    if not (model or corpus or translator):
        progress.say("There is no default translator for this language, so only other languages' names are used.")
    wanted = filler.commonest(letters, synonyms=synonyms)
    if corpus:
        bitext, langs = Bitext(corpus[0], corpus[1] if corpus[1:] else None, alignments), ("en", filler.lang)
        stored = all(each.is_file() for each in bitext if each)
        filler.read(bitext.pairs(index, langs), sum(1 for _ in bitext.pairs(index, langs)) if stored else None)
        made_from += [each.name for each in corpus]
    if model:
        try:
            filler.translate(wanted[:synsets], model)
        except KeyboardInterrupt:
            progress.say("The translations so far are kept. Run the same command to go on.")
            raise
        made_from.append(model.title)
    senses = list(filler.senses(wanted, confidence))
    filled.write(path, filled.Header(filled.FORMAT, filler.lang, made_from), senses)
    named = {each.id for each in senses}
    new = sum(not index.lemmas(index.resolve(each), filler.lang) for each in named)
    progress.say(f"Wrote {len(senses):,} senses of {len(named):,} synsets, of which {new:,} had no name. To add them:")
    click.echo(shlex.join(["shinar", "build", *(["--kb", kb] if kb else []), "--source", f"filled={path}"]))
