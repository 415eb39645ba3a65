-- From the rows read back from the store to the rows of the export.
-- Needs the macros `path_of`, `flag` and `link_kind`, and the functions `unslug` and `fold`.

CREATE MACRO segment(iri, place) AS split_part(path_of(iri), '/', place);
CREATE MACRO synset_of(iri) AS split_part(segment(iri, -1), '#', 1);

CREATE TABLE export_synsets AS
SELECT (row_number() OVER (ORDER BY id) - 1)::INTEGER AS synset, id,
    id IN (SELECT synset_of(synset) FROM stored_entities) AS entity,
    -- Known only as the target of links.
    starts_with(id, 'wp:') AND id NOT IN (SELECT synset_of(node) FROM stored_texts) AS stub
FROM stored_synsets;

CREATE TABLE export_identifiers AS
SELECT id AS identifier, synset FROM export_synsets
UNION
SELECT alias, synset FROM stored_aliases JOIN export_synsets ON id = synset_of(node);

-- A table of its own, so that this grouping and the joins below do not hold memory at once.
CREATE TABLE support AS
SELECT node AS sense, sum(weight::DECIMAL(4, 2))::FLOAT AS support,
    bool_or(ends_with(source, '/wordnet')) AS by_wordnet, bool_or(regexp_matches(segment(source, 2), '^(glossary|rdf)-')) AS own
FROM stored_sourced JOIN stored_weights USING (source) WHERE segment(node, 1) = 'sense' GROUP BY node;

CREATE TABLE stored_senses AS
SELECT synset, segment(sense, 2) AS lang, segment(sense, 3) AS slug, right(id, 1) AS pos, entity, stub, own,
    starts_with(id, 'wn:') AND (by_wordnet OR lang != 'en') AS core,
    rank::INTEGER AS rank, number::INTEGER AS number, coalesce(count::INTEGER, 0) AS count,
    support * if(sense IN (FROM stored_inexact), 0.5, 1) AS support, confidence::DOUBLE AS confidence, evidence
FROM stored_ranks JOIN support USING (sense) LEFT JOIN stored_automatic USING (sense) LEFT JOIN stored_numbers USING (sense)
LEFT JOIN stored_counts USING (sense) JOIN export_synsets ON id = synset_of(sense);
DROP TABLE support;

CREATE TABLE spellings AS
SELECT slug, unslug(slug) AS lemma, fold(lemma) AS folded FROM (SELECT DISTINCT slug FROM stored_senses);

-- English is always there, as the language to fall back on.
CREATE TABLE export_languages AS
SELECT (row_number() OVER (ORDER BY lang) - 1)::INTEGER AS language, lang, count(synset) AS senses,
    count(DISTINCT synset) AS synsets
FROM (SELECT lang, synset FROM stored_senses UNION ALL SELECT 'en', NULL) GROUP BY lang;

CREATE TABLE export_edges AS
SELECT a.synset AS source, b.synset AS target, kind
FROM (
    SELECT subject, kind::INTEGER AS kind, object FROM stored_edges
    UNION ALL SELECT subject, link_kind(), object FROM stored_links
    UNION ALL SELECT subject, link_kind() + regexp_extract(p, '\d+$')::INTEGER, object FROM stored_claims
)
JOIN export_synsets AS a ON a.id = synset_of(subject) JOIN export_synsets AS b ON b.id = synset_of(object);

-- WordNet gives the prior of its own senses. A translation of one is likelier the more often its synset is tagged,
-- the more languages name it, the more sources agree, and the better it ranks. Other senses start low.
CREATE TABLE export_senses AS
WITH
use AS (
    SELECT synset, sum(if(lang = 'en', count, 0)) AS tagged, count(DISTINCT lang) FILTER (confidence IS NULL) AS named
    FROM stored_senses GROUP BY synset
),
cited AS (SELECT target AS synset, count(*) AS links FROM export_edges GROUP BY target)
SELECT synset, language, lang, slug, pos, entity, lemma, folded, rank, if(core, number, NULL) AS number, coalesce(links, 0) AS links, tagged,
    confidence, evidence,
    count + CASE
        WHEN own THEN 100
        WHEN core THEN coalesce(1 / number, pow(1 + tagged, 0.6) * support ** 2 * sqrt(named / rank) / 4)
        ELSE support * sqrt(named + coalesce(links, 0)) / coalesce(number, 1) / sqrt(rank) / 10 END AS prior,
    if(regexp_matches(lemma, '^\p{Lu}'), flag('CAPITALISED'), 0)
        | if(regexp_full_match(lemma, '\p{Lu}[\p{Lu}\d.&]+'), flag('ACRONYM'), 0)
        | if(own, flag('OWN'), if(core, 0, flag('EXTRA'))) | if(stub, flag('STUB'), 0)
        | if(confidence IS NULL, 0, flag('AUTOMATIC')) AS flags
FROM stored_senses JOIN spellings USING (slug) JOIN use USING (synset) JOIN export_languages USING (lang)
LEFT JOIN cited USING (synset);
DROP TABLE stored_senses;
DROP TABLE spellings;

CREATE TABLE export_anchors AS
SELECT lang, fold(word) AS name, export_synsets.synset, sum(count) AS count, bool_and(stub) AS stub,
    coalesce(sum(count) FILTER (regexp_matches(word, '^\p{Lu}')), 0) AS capitals
FROM anchors JOIN export_synsets ON id = anchors.synset GROUP BY ALL;

-- How well known each synset is.
CREATE TABLE export_uses AS
SELECT synset, 1 + coalesce(tagged, 0) + greatest(coalesce(links, 0), coalesce(anchors, 0)) AS uses FROM export_synsets
LEFT JOIN (SELECT synset, max(tagged) AS tagged, max(links) AS links FROM export_senses GROUP BY synset) USING (synset)
LEFT JOIN (SELECT synset, sum(count) AS anchors FROM export_anchors GROUP BY synset) USING (synset);

-- Two spellings may fold to one name: "Earth" and "earth" are one sense, and are in either case.
CREATE TABLE export_names AS
WITH
forms AS (
    SELECT segment(entry, 2) AS lang, segment(entry, 3)[:-3] AS slug, right(entry, 1) AS pos, fold(form) AS name
    FROM stored_forms
    UNION ALL
    SELECT lang, slug, pos, unnest(string_split(japanese_forms(pos || folded), ' '))
    FROM (SELECT DISTINCT lang, slug, pos, folded FROM export_senses WHERE lang = 'ja' AND pos IN ('v', 'a'))
    UNION ALL
    SELECT lang, slug, pos, fold(hebrew_unpointed(lemma)) FROM (SELECT DISTINCT lang, slug, pos, lemma FROM export_senses WHERE lang = 'he')
    UNION ALL
    SELECT lang, slug, pos, traditional(folded) FROM (SELECT DISTINCT lang, slug, pos, folded FROM export_senses WHERE lang = 'zh')
),
words AS (
    SELECT *, string_split(lemma, ' ') AS words FROM export_senses WHERE entity AND contains(lemma, ' ') AND len(words) <= 6
),
runs AS (
    SELECT lang, synset, prior, flags, array_to_string(words[first:last], ' ') AS run
    FROM words, range(1, len(words) + 1) AS a(first), range(first, len(words) + 1) AS b(last)
    WHERE last - first + 1 < len(words) AND regexp_matches(words[first], '^\p{Lu}\p{Ll}')
        AND regexp_matches(words[last], '^\p{Lu}\p{Ll}+$')
),
-- The last word of a name that is all capitalised words, but for the particles of personal names.
last_words AS (
    SELECT lang, fold(words[-1]) AS name, synset, links, flags, rank FROM words
    WHERE regexp_full_match(lemma, '(\p{Lu}[\pL.''-]* ){1,3}((v[ao]n|d[aeiu]|de[lr]|la) )*\p{Lu}[\pL''-]*\p{Ll}')
),
-- Unless it is a common noun: not "Street" or "University".
surnames AS (
    SELECT lang, name, synset, (1 + links) / 20 AS prior, flags FROM last_words
    WHERE rank = 1 AND flags & flag('EXTRA') > 0
        AND (lang, name) NOT IN (SELECT (lang, folded) FROM export_senses WHERE flags = 0 AND prior >= 5)
),
every AS (
    SELECT lang, folded AS name, synset, prior, number, flags FROM export_senses
    UNION ALL
    SELECT lang, name, synset, prior, NULL, flags | flag('FORM') FROM forms JOIN export_senses USING (lang, slug, pos)
    UNION ALL
    SELECT lang, fold(run), synset, prior / 10, NULL, flags | flag('CAPITALISED') | flag('PARTIAL') | flag('ALIAS') FROM runs
    UNION ALL
    SELECT lang, name, synset, prior, NULL, flags | flag('ALIAS') FROM surnames
    -- Names are often typed without their accents.
    UNION ALL
    SELECT lang, strip_accents(folded), synset, prior, NULL, flags | flag('FORM') FROM export_senses
    WHERE lang = 'en' AND flags & flag('CAPITALISED') > 0 AND strip_accents(folded) != folded
    -- A link's text is a name if it is written like one, and more than once.
    UNION ALL
    SELECT lang, name, synset, 0, NULL,
        if(capitals > 1, flag('CAPITALISED'), flag('ANCHOR')) | flag('EXTRA') | flag('ALIAS') | if(stub, flag('STUB'), 0)
    FROM export_anchors
),
best AS (
    SELECT lang, name, synset, min(number) AS number,
        first((prior, flags) ORDER BY flags & flag('ANCHOR'), flags & flag('PARTIAL'), flags, prior DESC) AS row
    FROM every WHERE name != '' GROUP BY lang, name, synset
)
-- Editors link the rare senses of a common word, not the usual ones, so its anchors leave WordNet's counts alone.
SELECT lang, name, synset, number, coalesce(capitals, 0) AS capitals, coalesce(count - capitals, 0) AS lower,
    -- A title always has a capital, but links show whether the word does.
    (row[2] & ~if(row[2] & flag('EXTRA') > 0 AND count > 2 * capitals + 1, flag('CAPITALISED'), 0)) | if((lang, name, synset) IN (SELECT (lang, name, synset) FROM last_words), flag('SURNAME'), 0) AS flags,
    row[1] + if(row[2] & (flag('CAPITALISED') | flag('EXTRA')) > 0, coalesce(count, 0), 0) AS prior
FROM best LEFT JOIN export_anchors USING (lang, name, synset);

-- "John" is part of thousands of names.
DELETE FROM export_names WHERE rowid IN (
    SELECT rowid FROM export_names WHERE flags & flag('ALIAS') > 0
    QUALIFY row_number() OVER (PARTITION BY lang, name ORDER BY capitals + lower DESC, prior DESC, synset) > 25
);

CREATE TABLE export_pages AS
SELECT DISTINCT ON (1, 2) export_synsets.synset, language, page_title(page) AS title
FROM stored_pages JOIN export_synsets ON id = synset_of(stored_pages.synset)
JOIN export_languages ON lang = page_language(page) ORDER BY 1, 2, page;

CREATE TABLE export_texts AS
SELECT synset, string_split(split_part(node, '#', -1), '-') AS label, label[1] = 'example' AS example,
    array_to_string(label[2:-2], '-') AS lang, label[-1]::INTEGER AS number, text
FROM stored_texts JOIN export_synsets ON id = synset_of(node);

CREATE TABLE export_tokens AS
SELECT document, sentence, position, lang, word AS spelling, lower(word) AS word, tag, lemma, synset
FROM read_tokens LEFT JOIN export_identifiers ON identifier = lower(key);
