-- Links each genus to a synset. The weights and confidences are set by judgement.

CREATE MACRO in_wordnet(id) AS starts_with(id, 'wn:');
CREATE MACRO person() AS 'wn:00007846n';

CREATE TABLE kinds_of_people AS
WITH RECURSIVE below(synset) AS (
    SELECT id FROM synsets WHERE id = person() UNION SELECT subject FROM stated_is_a JOIN below ON object = synset
) FROM below;

-- A genus has its longest phrase first.
CREATE TABLE phrases AS
SELECT genus, synset AS subject, wiki, lang, concept, origin, entity, person AND EXISTS (FROM kinds_of_people) AS person,
    unnest(written) AS written, unnest(lemmas) AS lemma, generate_subscripts(lemmas, 1) AS place, lemmas[-1] AS noun
FROM (SELECT rowid AS genus, * FROM genera) JOIN articles USING (synset, wiki);

CREATE TABLE meanings AS
SELECT *, bool_or(sure AND in_wordnet(object)) OVER (PARTITION BY lang, lemma) AS known FROM (
SELECT lang, lower(lemma) AS lemma, synset AS object,
    max((count + 1 / coalesce(number, rank + 1)) * if(inexact, 0.2, 1) * if(regexp_matches(lemma, '^\p{Lu}') AND NOT capitalises_nouns(lang), 0.3, 1)) AS prior,
    bool_or(key IS NOT NULL OR (NOT inexact AND (lang != 'en' OR NOT in_wordnet(synset) OR rank = 1))) AS sure,
    min(number) FILTER (key IS NOT NULL) AS number,
    synset IN (SELECT id FROM concepts WHERE stub) AS stub
FROM senses WHERE pos = 'n' AND (lang, lower(lemma)) IN (SELECT (lang, lemma) FROM phrases) GROUP BY 1, 2, 3);

-- A link counts only if the words are a name of its target: "[[Mathematics|mathematician]]" is no hypernym.
CREATE TABLE genus_links AS
SELECT DISTINCT genus, place, object
FROM phrases JOIN (SELECT concept, unnest(links, recursive := true) FROM openings) AS link USING (concept)
JOIN members ON members.concept = target JOIN meanings ON meanings.object = members.synset AND meanings.lemma = phrases.lemma
    AND meanings.lang = phrases.lang JOIN synsets ON id = object
WHERE origin = 'definition' AND lower(label) = lower(written)
    AND (NOT synsets.entity OR written = lower(written)) AND (sure OR contains(phrases.lemma, ' ') OR NOT in_wordnet(object))
    -- A missing page that is titled with a word of WordNet's is most likely that word.
    AND (contains(object, '~28') OR NOT (stub AND known));

CREATE TABLE candidates_of_genus AS
SELECT phrases.*, object, prior, of_entities IS NOT NULL AND (entity OR NOT of_entities) AS usual,
    (genus, place, object) IN (SELECT (genus, place, object) FROM genus_links) AS linked
FROM phrases JOIN meanings USING (lang, lemma) LEFT JOIN usual_senses USING (lemma, number)
WHERE object != subject AND (linked OR (object IN (FROM classes) AND (sure OR NOT contains(lemma, ' '))))
    AND (NOT person OR object IN (FROM kinds_of_people))
    -- Words after the noun make "school of thought" and "President of the United States", but also "city of London".
    AND (ends_with(lemma, noun) OR lang != 'en' OR in_wordnet(object) OR linked);

-- Where a source states a page's ancestors, they show which sense its genus has.
CREATE TABLE confirmed AS
WITH RECURSIVE above AS (
    SELECT subject, object FROM stated_is_a SEMI JOIN articles ON subject = synset
    UNION SELECT above.subject, higher.object FROM above JOIN stated_is_a AS higher ON higher.subject = above.object
)
SELECT DISTINCT subject, lang, lemma, object FROM candidates_of_genus SEMI JOIN above USING (subject, object) WHERE origin = 'definition';

CREATE MACRO stems_of(text) AS [word[:5] FOR word IN regexp_extract_all(lower(text), '\pL{3,}')];
CREATE TABLE contested AS
SELECT DISTINCT subject, wiki, lang, object FROM candidates_of_genus QUALIFY count(*) OVER (PARTITION BY genus, place) > 1;

CREATE TABLE stems_of_senses AS
WITH
rivals AS (SELECT DISTINCT object, lang FROM contested),
kin AS (
    SELECT object, lang, object AS other, 1 AS weight FROM rivals
    UNION ALL SELECT rivals.object, lang, stated_is_a.object, 0.5 FROM rivals JOIN stated_is_a ON subject = rivals.object
    UNION ALL SELECT rivals.object, rivals.lang, link.object, 1 FROM rivals JOIN relations AS link ON subject = rivals.object
        WHERE relation = 'domain_topic'
    UNION ALL (SELECT object, lang, subject, 0.3 FROM rivals JOIN stated_is_a USING (object)
        WHERE subject NOT IN (SELECT synset FROM articles) QUALIFY row_number() OVER (PARTITION BY object, lang ORDER BY subject) <= 20)
),
described AS (
    SELECT synset AS other, lang, value AS text FROM glosses WHERE NOT example
    UNION ALL SELECT synset, lang, lemma FROM senses WHERE rank <= 3
),
theirs AS (
    SELECT object, stem, least(1.5, sum(weight)) AS weight
    FROM (SELECT object, weight, unnest(stems_of(text)) AS stem FROM kin JOIN described USING (other, lang)) GROUP BY ALL
),
rarity AS (SELECT stem, ln((SELECT count(*) + 1 FROM rivals) / count(*)) AS idf FROM theirs GROUP BY stem)
SELECT object, stem, weight * idf * idf / (5 + sqrt(sum((weight * idf) ** 2) OVER (PARTITION BY object))) AS weight
FROM theirs JOIN rarity USING (stem) WHERE idf > 1.5;

-- A table of its own, or the planner joins the two sides by their stems first.
CREATE TABLE stems_of_pages AS
WITH ours AS (
    SELECT DISTINCT subject, wiki, unnest(stems_of(text)) AS stem FROM (
        SELECT synset AS subject, wiki, concat(title, ' ', gloss, ' ', left(opening, 400)) AS text FROM articles LEFT JOIN openings USING (concept)
        UNION ALL SELECT synset, wiki, parent FROM topics
    )
)
SELECT subject, wiki, object, stem FROM contested JOIN (FROM ours SEMI JOIN stems_of_senses USING (stem)) USING (subject, wiki);

CREATE TABLE likeness AS
SELECT subject, wiki, object, sum(weight) AS likeness FROM stems_of_pages JOIN stems_of_senses USING (object, stem) GROUP BY ALL;
DROP TABLE stems_of_pages;

-- Links from a page to a sense of its genus, and to that sense's neighbours.
CREATE TABLE near_senses AS
SELECT subject AS other, object FROM relations SEMI JOIN candidates_of_genus USING (object)
UNION SELECT object, object FROM candidates_of_genus;
CREATE TABLE cited AS
SELECT link.subject, near_senses.object, count(*) AS citations FROM page_links AS link JOIN near_senses ON other = link.object GROUP BY ALL;

-- A page's definition and its categories' names bear each other out where their senses are the same or near.
CREATE TABLE agreement AS
WITH
senses AS (SELECT DISTINCT subject, noun, object FROM candidates_of_genus WHERE prior > 0.3),
steps AS (SELECT subject AS object, object AS above FROM stated_is_a SEMI JOIN senses ON senses.object = stated_is_a.subject),
kin AS (FROM steps UNION SELECT object, object FROM senses),
placed AS MATERIALIZED (SELECT subject, noun, object, above FROM senses JOIN kin USING (object))
SELECT own.subject, own.noun, own.object, count(DISTINCT other.noun) AS agreeing
FROM placed AS own JOIN placed AS other USING (subject, above) WHERE own.noun != other.noun GROUP BY ALL;

CREATE TABLE scored AS
WITH
defining AS (SELECT DISTINCT subject, lang, lemma, object FROM candidates_of_genus WHERE linked),
nearby AS (
    SELECT own.subject, own.lang, own.lemma, own.object, count(*) AS in_categories
    FROM (SELECT DISTINCT subject, lang, lemma, object, category FROM candidates_of_genus JOIN topics ON synset = subject) AS own
    JOIN (SELECT DISTINCT category, lang, lemma, object FROM defining JOIN topics ON synset = subject) USING (category, lang, lemma, object)
    GROUP BY ALL
),
below AS (SELECT object, count(*) AS kinds, count(*) FILTER (instance) AS instances FROM stated_is_a GROUP BY object)
SELECT candidates_of_genus.*, in_categories, agreeing,
    0.5 * ln(prior) + 20 * linked::INTEGER + 4.5 * usual::INTEGER + 2 * ln(1 + coalesce(agreeing, 0))
        - coalesce(NOT entity AND lexfile IN ('noun.location', 'noun.group'), false)::INTEGER
        - 1.5 * coalesce(entity AND lexfile IN ('noun.body', 'noun.attribute', 'noun.state', 'noun.feeling', 'noun.shape'), false)::INTEGER
        + 0.8 * coalesce(likeness, 0) + ln(1 + coalesce(in_categories, 0))
        + 0.6 * ln(1 + coalesce(in_definitions, 0)) + ln(1 + coalesce(citations, 0))
        -- A page's own ancestors do not vote, so that WiBi can be measured against them.
        + ln(1 + least(10, coalesce(confirmations, 0) - ((subject, lang, lemma, object) IN (SELECT (subject, lang, lemma, object) FROM confirmed))::INTEGER))
        + 0.35 * ln(1 + coalesce(kinds, 0)) + if(entity AND instances > 0, 0.5, 0) + if(object IN (SELECT synset FROM pages), 0.4, 0)
        + if(in_wordnet(object), 0, -1) + if(object IN (FROM kinds_of_people), if(entity, -0.7, -2), 0) AS score
FROM candidates_of_genus LEFT JOIN likeness USING (subject, wiki, object) LEFT JOIN nearby USING (subject, lang, lemma, object)
LEFT JOIN (SELECT lang, lemma, object, count(*) AS in_definitions FROM defining GROUP BY ALL) USING (lang, lemma, object)
LEFT JOIN (SELECT lang, lemma, object, count(*) AS confirmations FROM confirmed GROUP BY ALL) USING (lang, lemma, object)
LEFT JOIN below USING (object) LEFT JOIN cited USING (subject, object) LEFT JOIN agreement USING (subject, noun, object)
JOIN (SELECT id AS object, lexfile FROM synsets) USING (object);

CREATE TABLE chosen AS
WITH
longest AS (FROM scored QUALIFY place = min(place) OVER (PARTITION BY genus)),
best AS (
    SELECT *, count(*) OVER rivals AS senses, exp(score) / sum(exp(score)) OVER rivals AS share FROM longest
    WINDOW rivals AS (PARTITION BY genus) QUALIFY row_number() OVER (rivals ORDER BY score DESC, object) = 1
),
counted AS (SELECT *, count(*) OVER (PARTITION BY subject, object) + coalesce(agreeing, 0) AS support FROM best)
SELECT genus, subject, object, wiki, origin,
    CASE WHEN origin = 'name' THEN 'title' WHEN origin != 'definition' THEN origin WHEN linked THEN 'link' WHEN contains(lemma, ' ') THEN 'multiword'
        WHEN senses = 1 THEN 'monosemous' WHEN in_categories > 0 THEN 'category-links' ELSE 'similarity' END AS method,
    (0.5 + share / 2) * CASE origin WHEN 'definition' THEN if(person AND lemma IN (FROM relatives), 0.74, 0.95)
        WHEN 'name' THEN 0.6 WHEN 'category-name' THEN 0.75 ELSE 0.9 END AS confidence
FROM counted
-- Of a page's many categories, the one that most others agree with.
QUALIFY origin != 'category-name' OR dense_rank() OVER (PARTITION BY subject, origin ORDER BY support DESC, share DESC, object) = 1;

-- A hypernym that leads nowhere is a kind of what its own noun means in WordNet: "fighter aircraft".
CREATE VIEW bridges AS
SELECT DISTINCT ON (chosen.object) chosen.object AS subject, scored.object, chosen.wiki, 'title' AS method, 0.7 AS confidence
FROM chosen JOIN scored USING (genus) SEMI JOIN page_hypernyms ON page_hypernyms.object = chosen.object
WHERE in_wordnet(scored.object) AND NOT in_wordnet(chosen.object)
GROUP BY ALL ORDER BY chosen.object, min(place), sum(score) DESC, scored.object, chosen.wiki;

-- Even beside Wikidata's "human", which may not be joined to WordNet.
CREATE VIEW unplaced_people AS
WITH RECURSIVE people(synset) AS (FROM kinds_of_people UNION SELECT subject FROM is_a JOIN people ON object = synset)
SELECT synset AS subject, person() AS object, wiki, 'biography' AS method, 0.95 AS confidence
FROM articles ANTI JOIN people USING (synset) WHERE person AND NOT in_wordnet(synset) AND EXISTS (FROM kinds_of_people);
