"""WiBi, the Wikipedia bitaxonomy (Flati and others, 2014): hypernyms for pages, and for categories.

1. The genus of each first sentence is linked to a synset.
2. Pages and categories give each other hypernyms, until nothing changes.
3. The categories that are left get theirs from the category graph alone.
"""

import re
from collections.abc import Iterator, Sequence

import pyarrow as pa

from shinar.kg.cycles import closing_edges
from shinar.kg.database import Database, columns, count, define_function, run_script, scalar
from shinar.kg.sources.wikipedia_titles import title_label, title_name
from shinar.kg.wibi_genus import Genus, Reader
from shinar.kg.wibi_rules import RELATIVES, RULES, USUAL_SENSES
from shinar.ontology.iris import slug, unslug

_NOUNS = "SELECT DISTINCT lower(lemma) FROM senses WHERE lang = ? AND pos = 'n' AND synset IN (FROM classes)"
# A proper noun does not make "American" or "born" a noun.
_SHARES = r"""
    WITH uses AS (
        SELECT lower(lemma) AS word, pos, count + 1 / number AS uses FROM senses
        WHERE lang = 'en' AND key IS NOT NULL AND NOT contains(lemma, ' ')
            AND synset NOT IN (SELECT id FROM synsets WHERE entity)
        UNION ALL SELECT form, 'v', 1000 FROM forms WHERE lang = 'en' AND pos = 'v' AND NOT regexp_matches(form, '(ing|s)$')
            AND form NOT IN ('bit', 'shot', 'thought', 'ground', 'drunk', 'rose', 'saw', 'wound', 'dove', 'won')
    )
    SELECT word, coalesce(sum(uses) FILTER (pos = 'n'), 0) / sum(uses), coalesce(sum(uses) FILTER (pos = 'v'), 0) / sum(uses)
    FROM uses GROUP BY word HAVING bool_or(pos != 'n')
"""  # noqa: E501
_ARTICLES = """
    SELECT synset, wiki, title, coalesce(names, []), entity, person, coalesce(gloss, ''), coalesce(opening, ''), coalesce(categories, [])
    FROM articles LEFT JOIN openings USING (concept)
    LEFT JOIN (SELECT synset, wiki, list(parent ORDER BY parent) AS categories FROM topics GROUP BY ALL) USING (synset, wiki)
    LEFT JOIN (SELECT concept, lang, list(lemma) AS names FROM read_senses SEMI JOIN articles USING (concept, lang) GROUP BY ALL) USING (concept, lang)
    WHERE lang = ? ORDER BY concept
"""  # noqa: E501
# Surest first. A page takes what the first step that has anything gives it.
_STEPS = (
    "origin = 'definition' AND confidence > 0.75",
    "origin = 'label'",
    "origin = 'title' AND confidence > 0.72",
    "origin = 'category-name' AND confidence > 0.6",
    "origin IN ('definition', 'title') AND confidence > 0.69",
)
_ROWS_AT_ONCE = 20_000


def build_taxonomy(db: Database) -> dict[str, int]:
    """Add the inferred edges to `relations`, and fill `inferred` and `category_hypernyms`.

    Returns the number of Wikidata's edges that were left out.
    """
    define_function(db, "category_kinds", _category_kinds, "BIGINT")
    define_function(db, "is_list_or_date", _is_list_or_date, "BIGINT")
    run_script(db, "wibi_pages.sql")
    dropped = _break_stated_cycles(db)
    if count(db, "written"):
        _find_genera(db)
        db.register("usual_senses", pa.table(list(zip(*USUAL_SENSES, strict=True)), ["lemma", "number", "of_entities"]))
        db.register("relatives", pa.table([RELATIVES], ["lemma"]))
        run_script(db, "wibi_linking.sql")
        run_script(db, "wibi_votes.sql")
        for step in _STEPS:
            _add_to_pages(db, f"FROM chosen WHERE {step}")
        _add_to_categories(db, "FROM parents_of_same_head")
        while _add_to_categories(db, "FROM votes_of_pages") + _add_to_pages(db, "FROM votes_of_categories"):
            pass
        for view in ("sole_parents", "votes_of_subcategories", "votes_of_supercategories", "parents_by_name"):
            _add_to_categories(db, f"FROM {view}")
        _add_to_pages(db, "FROM chosen WHERE origin = 'name' AND confidence > 0.55")
        _add_to_pages(db, "FROM bridges")
        _add_to_pages(db, "FROM unplaced_people", covered_too=True)
    run_script(db, "wibi_publish.sql")
    return {"Wikidata's is-a edges that would close a cycle": dropped} if dropped else {}


def _category_kinds(key: str) -> int:
    """From a language and a slug: 1 for a category of people, plus 2 if it says nothing of its pages' subject."""
    lang, _, name = unslug(key).lower().partition(" ")
    return bool(RULES[lang].people.search(name)) + 2 * bool(RULES[lang].upkeep.search(name)) if lang in RULES else 0


def _is_list_or_date(key: str) -> int:
    lang, _, title = key.lower().partition(" ")
    return int(lang in RULES and bool(RULES[lang].not_concepts.fullmatch(title)))


def _break_stated_cycles(db: Database) -> int:
    """Wikidata's classes have cycles. Its claims stay as they are, but not all become hypernyms."""
    dropped = _drop_closing(db, "stated_is_a", "claimed, subject, object", "claimed")
    db.execute("""
        DELETE FROM relations WHERE relation IN ('hypernym', 'instance_hypernym') AND subject_slug IS NULL
            AND (subject, object) IN (SELECT (subject, object) FROM refused)""")
    return dropped


def _drop_closing(db: Database, table: str, order: str, droppable: str, fixed: str = "") -> int:
    """Move the rows that close a cycle to `refused`. The edges of the query `fixed` come first, and stay."""
    first = f"SELECT -1 AS row, hash(subject) AS a, hash(object) AS b, 0 AS turn FROM ({fixed}) UNION ALL" * bool(fixed)
    own = f"""SELECT if({droppable}, rowid, -1) AS row, hash(subject) AS a, hash(object) AS b,
        row_number() OVER (ORDER BY {order}) AS turn FROM {table}"""
    edges = columns(db, f"FROM ({first} {own}) WHERE b IS NOT NULL ORDER BY turn")
    rows = [row for row in edges["row"][closing_edges(edges["a"], edges["b"])].tolist() if row >= 0]
    db.execute(f"INSERT INTO refused SELECT subject, object FROM {table} WHERE rowid IN (SELECT unnest(?))", [rows])
    db.execute(f"DELETE FROM {table} WHERE rowid IN (SELECT unnest(?))", [rows])
    return len(rows)


def _add_to_pages(db: Database, proposals: str, *, covered_too: bool = False) -> int:
    """Returns how many were tried: one that closes a cycle is refused, and leaves room for another."""
    uncovered = "" if covered_too else "WHERE subject NOT IN (SELECT subject FROM page_hypernyms)"
    if added := _insert(db, "page_hypernyms", proposals, uncovered):
        db.execute("CREATE OR REPLACE TABLE tried AS FROM kept_hypernyms")
        _drop_closing(db, "tried", "round, confidence DESC, subject, object", "true", "FROM stated_is_a")
        db.execute("DELETE FROM page_hypernyms WHERE (subject, object) IN (SELECT (subject, object) FROM refused)")
    return added


def _add_to_categories(db: Database, proposals: str) -> int:
    if added := _insert(db, "category_edges", proposals, "WHERE subject NOT IN (SELECT subject FROM category_edges)"):
        _drop_closing(db, "category_edges", "round, confidence DESC, subject, object", "true")
    return added


def _insert(db: Database, table: str, proposals: str, condition: str) -> int:
    added: int = scalar(
        db,
        f"""INSERT INTO {table}
        SELECT DISTINCT ON (subject, object) subject, object, method, confidence, wiki,
            (SELECT coalesce(max(round), 0) + 1 FROM {table})
        FROM ({proposals}) ANTI JOIN refused USING (subject, object)
        ANTI JOIN cut USING (subject, object) {condition}
        ORDER BY subject, object, confidence DESC, method, wiki""",
    )
    return added


def _find_genera(db: Database) -> None:
    """Fill `genera`, and `category_heads` with each category's head noun and its name less its first words."""
    db.execute("CREATE TABLE genera (synset TEXT, wiki TEXT, origin TEXT, written TEXT[], lemmas TEXT[])")
    db.execute("CREATE TABLE category_heads (category VARCHAR, head VARCHAR, plural BOOLEAN, shorter VARCHAR[])")
    for (lang,) in db.sql(f"SELECT DISTINCT lang FROM articles WHERE lang IN {tuple(RULES)} ORDER BY 1").fetchall():
        nouns = {noun for (noun,) in db.execute(_NOUNS, [lang]).fetchall()}
        shares = {word: (noun, verb) for word, noun, verb in db.sql(_SHARES).fetchall()} if lang == "en" else {}
        reader, rows = Reader(lang, nouns, shares), db.cursor().execute(_ARTICLES, [lang])
        while articles := rows.fetchmany(_ROWS_AT_ONCE):
            found = [
                (synset, wiki, origin, genus.written, genus.lemmas)
                for synset, wiki, *article in articles
                for origin, genus in _genera(reader, *article)
            ]
            _append(db, "genera", found)
        rows.execute("SELECT wiki, name FROM categories WHERE lang = ? ORDER BY ALL", [lang])
        while categories := rows.fetchmany(_ROWS_AT_ONCE):
            _append(db, "category_heads", [head for each in categories for head in _category_head(reader, *each)])


def _append(db: Database, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    if rows:
        db.from_arrow(pa.table(list(zip(*rows, strict=True)), db.table(table).columns)).insert_into(table)


def _genera(
    reader: Reader,
    title: str,
    names: list[str],
    entity: bool,
    person: bool,
    gloss: str,
    opening: str,
    categories: list[str],
) -> Iterator[tuple[str, Genus]]:
    name = title_name(title)
    defined = reader.of_article([name, *names], gloss, opening, person=person)
    yield from (("definition", genus) for genus in defined)
    if " " in name and (head := reader.of_name(name)):
        # "Gamma function" is a function and "Economy of Chad" an economy, but "Iron Curtain" is no curtain.
        plain = head.written[-1].islower() or (name.startswith(head.written[-1]) and name.split()[1].islower())
        plain = plain and not reader.rules.conjunctions & set(name.split()[:2])
        if shorter := [pair for pair in zip(head.written, head.lemmas, strict=True) if len(pair[0]) < len(name)]:
            yield "title" if plain else "name", Genus([it[0] for it in shorter], [it[1] for it in shorter], False)
    if entity and (label := reader.of_name(title_label(title))) and label.written[-1].islower():
        yield "label", label
    for written in map(unslug, categories):
        # "Italian painters" holds painters, but "Italian painting" whatever has to do with it.
        if genus := reader.of_name(written):
            # "Cayman Islands" is a name.
            common = genus.written[-1].islower() or written.startswith(genus.written[-1])
            if (genus.plural and common) or reader.rules.head == "capital":
                yield "category-name", genus


def _category_head(reader: Reader, wiki: str, name_slug: str) -> Iterator[tuple[object, ...]]:
    name = unslug(name_slug)
    if genus := reader.of_name(name):
        words = name.split()
        at = next((at for at, word in enumerate(words) if re.match(re.escape(genus.written[-1]), word)), 0)
        ends = [end for end in range(at + 1, len(words)) if words[end] in reader.rules.boundaries or end == at + 1]
        spans = [(first, end) for first in range(at + 1) for end in (len(words), *ends) if end - first < len(words)]
        # German names its categories in the singular.
        plural = genus.plural or reader.rules.head == "capital"
        shorter = [" ".join(words[first:end]) for first, end in spans] if plural else []
        yield (
            f"{wiki}/{name_slug}",
            genus.lemmas[-1],
            plural,
            [f"{wiki}/{slug(it[0].upper() + it[1:])}" for it in shorter],
        )
