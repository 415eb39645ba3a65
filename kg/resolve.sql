-- Follows redirects, and gathers every source's concepts. Needs the macro `keep_link_targets`.

CREATE MACRO tidy(text) AS trim(regexp_replace(nfc_normalize(text), '[\pZ\p{Cc}\x{FFFE}\x{FFFF}]+', ' ', 'g'));
-- Soft hyphens and direction marks would make two entries of one word. Joiners are part of the spelling.
CREATE MACRO tidy_word(text) AS tidy(regexp_replace(text, '[\x{AD}\x{200B}\x{200E}\x{200F}\x{FEFF}]', '', 'g'));
CREATE MACRO prefix_of(id) AS split_part(id, ':', 1);
-- From the user's own glossary or thesaurus.
CREATE MACRO is_own(id) AS regexp_matches(id, '^(gl|rdf):');
CREATE MACRO wiki_of(id) AS split_part(id, ':', 2);

CREATE TABLE sources AS 
SELECT DISTINCT ON (id) * REPLACE (
    tidy(title) AS title, replace(regexp_replace(tidy(licence), '^CC-BY', 'CC BY'), 'BY SA', 'BY-SA') AS licence,
    regexp_replace(notice, '[\x00-\x08\x0b-\x1f\x{FFFE}\x{FFFF}]', '', 'g') AS notice
) FROM read_sources ORDER BY id, length(notice) DESC, title;

CREATE TABLE concepts AS
SELECT id, bool_or(entity) AS entity, min(lexfile) AS lexfile, min(source) AS source, false AS stub
FROM read_concepts GROUP BY id;

CREATE TABLE page_facts AS SELECT DISTINCT page, scheme, value FROM read_page_facts JOIN read_pages USING (wiki, number);

-- Where two dumps disagree, a page that is an article in either is an article.
CREATE TABLE hops AS
SELECT page, min(target) AS target
FROM (FROM read_redirects UNION ALL SELECT page, value FROM page_facts WHERE scheme = 'redirect')
ANTI JOIN concepts ON id = page GROUP BY page;

-- A chain that loops, or that ends at a disambiguation page, leads nowhere.
CREATE TABLE redirects AS
WITH RECURSIVE chain AS (
    SELECT page, target, 1 AS length FROM hops
    UNION ALL
    SELECT chain.page, hops.target, length + 1 FROM chain JOIN hops ON hops.page = chain.target WHERE length < 10
)
SELECT page, if(max(length) < 10, arg_max_null(target, length), NULL) AS target FROM chain GROUP BY page;
DROP TABLE hops;

CREATE TABLE links AS
SELECT DISTINCT subject, if(page IS NULL, object, target) AS cited
FROM read_links LEFT JOIN redirects ON page = object WHERE cited != subject;

CREATE TABLE names AS
SELECT if(page IS NULL, concept, target) AS id, lang, tidy_word(name) AS word, role, source, sum(count) AS count
FROM read_names LEFT JOIN redirects ON page = concept WHERE id IS NOT NULL AND word != '' GROUP BY ALL;

CREATE TABLE concept_xrefs AS
SELECT DISTINCT concept, scheme, if(page IS NULL, value, target) AS cited
FROM (FROM read_xrefs UNION ALL FROM page_facts WHERE scheme = 'same') LEFT JOIN redirects ON page = value
WHERE cited IS NOT NULL;

-- Pages that the dump links to but lacks. All that is known of one is its title and how links spell it:
-- a title always starts with a capital, but "working class" is linked without one.
CREATE TABLE stubs AS
WITH
missing AS (
    SELECT id, title_name(page_title(id)) AS name, page_title(id) != name AS labelled
    FROM (SELECT cited AS id FROM links UNION SELECT id FROM names) ANTI JOIN concepts USING (id)
    WHERE keep_link_targets() AND prefix_of(id) = 'wp' AND 'wikipedia-' || wiki_of(id) IN (SELECT id FROM sources)
),
spelt AS (
    SELECT id, sum(if(regexp_matches(word, '^\p{Ll}'), 2 * count, -count)) AS lower_case
    FROM names JOIN missing USING (id) WHERE role = 'anchor' AND starts_with(lower(word), lower(name)) GROUP BY id
)
SELECT id, 'wikipedia-' || wiki_of(id) AS source, wiki_language(wiki_of(id)) AS lang,
    coalesce(lower_case >= 0, NOT labelled AND regexp_full_match(name, '\p{Lu}\p{Ll}+( \p{Ll}+)+')) AS common,
    if(common, lower(name[1]) || name[2:], name) AS lemma,
    NOT common AND regexp_matches(name, '(^|[ -])[\p{Lu}\d][^ ]*$') AS entity
FROM missing LEFT JOIN spelt USING (id) WHERE lang IS NOT NULL AND NOT ends_with(id, '~28disambiguation~29n');
INSERT INTO concepts SELECT id, entity, NULL, source, true FROM stubs;

CREATE VIEW concept_senses AS
FROM read_senses UNION ALL BY NAME SELECT id AS concept, lang, lemma, source, false AS inexact, 1 AS position FROM stubs;
