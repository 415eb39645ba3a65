-- What every phase of WiBi works on. A category is "WIKI/SLUG".

CREATE TABLE stated_is_a AS
SELECT subject, object, (subject, object) IN (SELECT (subject, object) FROM claims WHERE property IN ('P31', 'P279'))
    AND NOT (starts_with(subject, 'wn:') AND starts_with(object, 'wn:')
        AND (object, subject) IN (SELECT (subject, object) FROM relations WHERE relation IN ('hyponym', 'instance_hyponym'))) AS claimed,
    bool_or(relation = 'instance_hypernym') AS instance
FROM relations WHERE relation IN ('hypernym', 'instance_hypernym') AND subject_slug IS NULL GROUP BY subject, object;

CREATE TABLE page_hypernyms (subject VARCHAR, object VARCHAR, method VARCHAR, confidence DOUBLE, wiki VARCHAR, round INTEGER);
CREATE TABLE category_edges AS FROM page_hypernyms;
CREATE TABLE refused (subject VARCHAR, object VARCHAR);

-- A page that has a stated hypernym keeps what WiBi finds only so that the two can be compared.
CREATE VIEW kept_hypernyms AS
FROM page_hypernyms WHERE subject NOT IN (SELECT subject FROM stated_is_a) OR method = 'biography';

CREATE VIEW is_a AS
SELECT subject, object FROM stated_is_a
UNION ALL SELECT subject, object FROM kept_hypernyms;

CREATE TABLE filed AS
WITH judged AS MATERIALIZED (SELECT wiki, name AS parent, category_kinds(concat(lang, ' ', name)) AS kinds FROM categories)
SELECT synset, wiki, parent, wiki || '/' || parent AS category, kinds & 1 > 0 AS of_people, kinds & 2 > 0 AS of_upkeep
FROM categorised JOIN judged USING (wiki, parent) WHERE synset IS NOT NULL;
CREATE VIEW topics AS FROM filed WHERE NOT of_upkeep;

CREATE TABLE written AS SELECT *, '' AS lang FROM pages WHERE concept IN (SELECT id FROM concepts WHERE NOT stub);
UPDATE written SET lang = coalesce(wiki_language(wiki), wiki);

CREATE TABLE articles AS
SELECT synset, concept, wiki, lang, title, gloss, coalesce(concepts.entity, true) AS entity,
    synset IN (SELECT synset FROM filed WHERE of_people) AND coalesce(concepts.entity, true)
        AND NOT regexp_matches(title, ' (and|&) ') AS person
FROM written
JOIN concepts ON id = concept
LEFT JOIN (SELECT concept, min(text) AS gloss FROM read_glosses WHERE starts_with(concept, 'wp:') GROUP BY 1) USING (concept)
WHERE is_list_or_date(concat(lang, ' ', title)) = 0;

-- The start of each article, and the links in it.
CREATE TABLE openings AS
SELECT DISTINCT ON (concept) concept, opening,
    [{'label': opening[starts[place] + 1:ends[place]], 'target': targets[place]} FOR place IN range(1, len(starts) + 1) IF ends[place] <= 700] AS links
FROM (SELECT concept, left(text, 700) AS opening, starts[:30] AS starts, ends[:30] AS ends, targets[:30] AS targets FROM read_texts)
ORDER BY concept, opening;

-- What a word alone may be linked to. A page that is only a link's target needs that link.
CREATE TABLE classes AS
SELECT id AS synset FROM synsets WHERE pos = 'n' AND NOT entity AND regexp_matches(id, '^(wn:|wp:|wd:Q)')
    AND id NOT IN (SELECT id FROM concepts WHERE stub);
