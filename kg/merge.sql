-- From the sources' concepts to one row for each synset, sense, entry, gloss and relation.
-- Needs the tables `members` and `languages`, and those of `corrections.py`.

CREATE VIEW present AS SELECT concept, synset FROM members WHERE present;

-- WordNet knows best what is an entity, and a page that the dump lacks least.
CREATE TABLE synsets AS
SELECT synset AS id, right(synset, 1) AS pos,
    coalesce(first(entity ORDER BY prefix_of(concept) != 'wn', stub, concept) FILTER (entity IS NOT NULL), false) AS entity,
    first(lexfile ORDER BY concept != synset, concept) FILTER (lexfile IS NOT NULL) AS lexfile,
    list_sort(list(DISTINCT source)) AS sources
FROM concepts JOIN present ON id = concept
GROUP BY synset;

CREATE TABLE votes AS
SELECT synset, lang, tidy_word(lemma) AS word, source, bool_and(inexact) AS inexact, min(position) AS position,
    min(number) AS number, max(count) AS count, min(key) AS key
FROM concept_senses JOIN members USING (concept) SEMI JOIN languages USING (lang)
GROUP BY ALL;

-- A wiki's title has a capital whatever the word. It takes the spelling of a dictionary that has the word,
-- and otherwise loses the capital where the synset is no entity and the language's dictionary would have none.
CREATE TABLE respelt AS
WITH
titles AS (
    SELECT synset, lang, word, source, inexact, position, false AS weak FROM votes WHERE regexp_matches(source, '^wiki(pedia-|data$)')
    UNION ALL
    SELECT DISTINCT synset, lang, word, source, true, NULL, true FROM names JOIN members ON concept = id
    SEMI JOIN languages USING (lang) WHERE role != 'anchor'
),
known AS (
    SELECT synset, lang, lower(word) AS lowered, first(word ORDER BY position, word) AS word FROM votes
    WHERE NOT regexp_matches(source, '^wiki(pedia-|data$)') AND synset IN (SELECT synset FROM titles) GROUP BY ALL
),
common AS (
    SELECT DISTINCT synset FROM votes JOIN synsets ON id = synset
    WHERE NOT entity AND position = 1 AND regexp_matches(word, '^\p{Ll}') AND synset IN (SELECT synset FROM titles)
),
spelt AS (
    SELECT titles.* REPLACE (coalesce(known.word, if(
        source != 'wikidata' AND NOT capitalises_nouns(titles.lang) AND titles.synset IN (FROM common)
            AND regexp_full_match(titles.word, '\p{Lu}\p{Ll}\P{Lu}*') AND (weak OR titles.lang != wiki_language(source[11:])),
        lower(titles.word), titles.word)) AS word)
    FROM titles LEFT JOIN known ON known.synset = titles.synset AND known.lang = titles.lang AND lowered = lower(titles.word)
)
-- Redirects that only respell a name, such as "AccessibleComputing", add nothing.
FROM spelt QUALIFY NOT weak
    OR row_number() OVER (PARTITION BY synset, lang, replace(lower(word), ' ', '') ORDER BY weak, -length(word), word DESC) = 1;
DELETE FROM votes WHERE regexp_matches(source, '^wiki(pedia-|data$)');
INSERT INTO votes BY NAME
SELECT synset, lang, word, source, bool_and(inexact) AS inexact, min(position) AS position FROM respelt GROUP BY ALL;
DROP TABLE respelt;

INSERT INTO votes BY NAME
SELECT DISTINCT synset, lang, tidy_word(lemma) AS word, source, false AS inexact
FROM added_senses JOIN members ON concept = id SEMI JOIN languages USING (lang);

CREATE TABLE automatic_senses AS
SELECT DISTINCT ON (synset, lang, lower(word)) synset, lang, tidy_word(lemma) AS word, confidence, evidence, source
FROM read_automatic_senses JOIN present USING (concept) SEMI JOIN languages USING (lang)
WHERE (synset, lang, lower(word)) NOT IN (
    SELECT (synset, lang, lower(word)) FROM votes WHERE lang IN (SELECT lang FROM read_automatic_senses))
ORDER BY confidence DESC, source, word;
INSERT INTO votes BY NAME SELECT synset, lang, word, source, false AS inexact FROM automatic_senses;

CREATE TABLE struck AS
SELECT DISTINCT wrong_senses.*, synset, word FROM wrong_senses JOIN members ON concept = id JOIN votes USING (synset, lang)
WHERE lower(word) = lower(tidy_word(lemma));

CREATE TABLE merged_senses AS
SELECT synset, lang, word AS lemma, right(synset, 1) AS pos, string_agg(source, ' ') AS sources,
    round(sum(weight * if(inexact, 0.5, if(position = 1, 1.5, 1))), 3) AS support, bool_and(inexact) AS inexact,
    min(position) FILTER (source = 'wordnet') AS wordnet_position, min(position) AS position,
    coalesce(min(number) FILTER (source = 'wordnet'), min(number) FILTER (NOT starts_with(synset, 'wn:'))) AS number,
    coalesce(max(count), 0) AS count, min(key) FILTER (source = 'wordnet') AS key,
    min(confidence) AS confidence, min(evidence) AS evidence
FROM votes LEFT JOIN automatic_senses USING (synset, lang, word, source) JOIN sources ON source = id
ANTI JOIN struck USING (synset, lang, word)
WHERE word != ''
GROUP BY ALL;
DROP TABLE votes;

UPDATE merged_senses AS sense SET count = sense.count + corpus.count, sources = concat(sense.sources, ' ', corpus.sources)
FROM (
    SELECT synset, lang, lower(tidy_word(lemma)) AS word, sum(count) AS count, string_agg(DISTINCT source, ' ') AS sources
    FROM read_sense_counts JOIN members USING (concept) GROUP BY ALL
) AS corpus WHERE sense.synset = corpus.synset AND sense.lang = corpus.lang AND lower(sense.lemma) = corpus.word;

-- A synset with no name in the chosen languages is left out, and so is all that cites it.
DELETE FROM synsets WHERE id NOT IN (SELECT synset FROM merged_senses);
DELETE FROM members WHERE synset NOT IN (SELECT id FROM synsets);
DELETE FROM merges WHERE synset NOT IN (SELECT id FROM synsets);

CREATE TABLE entries AS
SELECT lang, lemma, pos, slug(lemma) AS slug, count(*) - count(confidence) AS polysemy FROM merged_senses GROUP BY lang, lemma, pos;

-- WordNet's own order comes first, and automatic senses last. After that, agreement decides, and the sources' orders;
-- then Latin binomials and phrases yield to plain words, and the commoner word wins, or failing that the more ambiguous.
CREATE TABLE senses AS
SELECT sense.* EXCLUDE (wordnet_position, position, support), slug,
    row_number() OVER (
        PARTITION BY sense.synset, sense.lang
        ORDER BY wordnet_position NULLS LAST, confidence DESC NULLS FIRST, sense.inexact, sense.support DESC, sense.position NULLS LAST,
            english.name IS NOT NULL, contains(sense.lemma, ' '), band NULLS LAST, polysemy DESC, sense.lemma
    ) AS rank
FROM merged_senses AS sense
JOIN entries USING (lang, lemma, pos)
LEFT JOIN (SELECT lang, band, unnest(words) AS folded FROM word_bands) AS common
    ON common.lang = sense.lang AND folded = replace(replace(lower(sense.lemma), 'ß', 'ss'), 'ς', 'σ')
LEFT JOIN (SELECT DISTINCT synset, lower(lemma) AS name FROM merged_senses WHERE lang = 'en') AS english
    ON english.synset = sense.synset AND english.name = lower(sense.lemma);
DROP TABLE merged_senses;

CREATE TABLE lexicons AS
SELECT lang, entries, list_sort(list(DISTINCT source)) AS sources
FROM (SELECT lang, unnest(string_split(sources, ' ')) AS source FROM (SELECT DISTINCT lang, sources FROM senses))
JOIN (SELECT lang, count(*) AS entries FROM entries GROUP BY lang) USING (lang) GROUP BY ALL;

CREATE TABLE forms AS
SELECT entries.lang, slug, entries.pos, tidy_word(form) AS form, list_sort(list(DISTINCT source)) AS sources
FROM read_forms JOIN entries
    ON entries.lang = read_forms.lang AND entries.pos = read_forms.pos
    AND lower(entries.lemma) = lower(tidy_word(read_forms.lemma))
WHERE tidy_word(form) NOT IN ('', entries.lemma) GROUP BY ALL;

CREATE TABLE pronunciations AS
SELECT lang, slug, pos, sound, list_sort(list(DISTINCT source)) AS sources
FROM (SELECT lang, tidy_word(lemma) AS lemma, pos, tidy(ipa) AS sound, source FROM read_pronunciations)
JOIN entries USING (lang, lemma, pos)
WHERE sound != '' GROUP BY ALL;

-- The best member's definition comes first.
CREATE TABLE glosses AS
SELECT synset, lang, example, tidy(text) AS value, string_agg(DISTINCT source, ' ') AS sources,
    row_number() OVER (
        PARTITION BY synset, lang, example
        ORDER BY min(concept != synset), max(weight) DESC, min(source), min(position), tidy(text)
    ) AS number
FROM read_glosses JOIN members USING (concept) JOIN sources ON source = id SEMI JOIN languages USING (lang)
WHERE tidy(text) != ''
GROUP BY synset, lang, example, tidy(text);

-- A relation to a word is one to a synset where the word has one meaning, in its source or else in all.
CREATE TABLE cited_words AS
WITH
cited AS (
    SELECT DISTINCT synset AS subject, relation, lang, tidy_word(lemma) AS lemma, source, right(synset, 1) AS pos
    FROM read_word_relations JOIN members ON concept = subject SEMI JOIN languages USING (lang)
)
SELECT subject, relation, lang, lemma, source, CASE
    WHEN count(synset) FILTER (list_contains(string_split(sources, ' '), source)) = 1
        THEN min(synset) FILTER (list_contains(string_split(sources, ' '), source))
    WHEN count(synset) = 1 THEN min(synset) END AS object
FROM cited LEFT JOIN senses USING (lang, lemma, pos) WHERE lemma != '' GROUP BY subject, relation, lang, lemma, source;

CREATE TABLE word_relations AS
SELECT * EXCLUDE (object), row_number() OVER (PARTITION BY subject ORDER BY relation, lang, lemma, source) AS number
FROM cited_words WHERE object IS NULL;

-- A user's file may name its broader concept by an ILI or by a WordNet 3.1 offset.
CREATE TABLE stated AS
WITH
by_ili AS (SELECT cited AS ili, min(synset) AS synset FROM concept_xrefs JOIN present USING (concept) WHERE scheme = 'ili' GROUP BY 1),
objects AS (
    SELECT concept, synset FROM members
    UNION SELECT 'ili:' || ili, synset FROM by_ili
    UNION SELECT scheme || ':' || value, synset FROM read_ili_map JOIN by_ili USING (ili)
)
SELECT a.synset AS subject, relation, b.synset AS object, lang, source,
    slug(tidy_word(subject_lemma)) AS subject_slug, slug(tidy_word(object_lemma)) AS object_slug
FROM read_relations JOIN members AS a ON a.concept = subject JOIN objects AS b ON b.concept = object
UNION BY NAME SELECT subject, relation, object, source FROM cited_words WHERE object IS NOT NULL;
DELETE FROM stated WHERE if(subject_slug IS NULL, subject = object,
    (subject, lang, subject_slug) NOT IN (SELECT (synset, lang, slug) FROM senses WHERE synset IN (SELECT subject FROM stated))
    OR (object, lang, object_slug) NOT IN (SELECT (synset, lang, slug) FROM senses WHERE synset IN (SELECT object FROM stated)));

CREATE TABLE claims AS
SELECT DISTINCT subject, relation AS property, object FROM stated WHERE regexp_full_match(relation, 'P\d+');

CREATE TABLE properties AS
SELECT DISTINCT ON (id, lang) id, lang, tidy(label) AS name FROM read_properties SEMI JOIN languages USING (lang)
WHERE id IN (SELECT property FROM claims) ORDER BY ALL;

-- WordNet's relations need no note of their source, and Wikidata's have their claim beside them.
CREATE TABLE relations AS
SELECT * EXCLUDE (source) REPLACE (coalesce(MAP {'P31': 'instance_hypernym', 'P279': 'hypernym', 'P361': 'holo_part'}[relation], relation) AS relation),
    if(bool_or(source = 'wordnet' OR starts_with(stated.relation, 'P')), NULL, list_sort(list(DISTINCT source))) AS sources
FROM stated WHERE NOT starts_with(relation, 'P') OR relation IN ('P31', 'P279', 'P361') GROUP BY ALL;
DROP TABLE stated;

CREATE TABLE statements AS
SELECT *, row_number() OVER (PARTITION BY subject ORDER BY relation, object, lang, subject_slug, object_slug) AS number
FROM relations WHERE sources IS NOT NULL;

CREATE TABLE page_links AS
SELECT DISTINCT a.synset AS subject, b.synset AS object
FROM links JOIN members AS a ON a.concept = subject JOIN members AS b ON b.concept = cited WHERE a.synset != b.synset;

-- Of the pages that are not in the build, only those in its languages.
CREATE TABLE pages AS
SELECT DISTINCT ON (synset, wiki) synset, concept, wiki_of(concept) AS wiki, page_title(concept) AS title
FROM (FROM members WHERE prefix_of(concept) = 'wp' AND NOT redirect)
WHERE present OR wiki_language(wiki_of(concept)) IN (FROM languages) ORDER BY synset, wiki, NOT present, concept;

CREATE TABLE xrefs AS
SELECT DISTINCT synset, if(scheme = 'nltk', 'alias', scheme) AS scheme, cited AS value
FROM concept_xrefs JOIN present USING (concept)
WHERE scheme = 'nltk' OR (scheme = 'iri' AND NOT regexp_matches(cited, '[\x00-\x20<>"{}|^`\\]'))
    OR (scheme = 'ili' AND regexp_full_match(cited, 'i\d+') AND (concept = synset OR NOT starts_with(synset, 'wn:')))
UNION SELECT synset, if(present, 'member', 'alias'), concept FROM members
WHERE concept != synset AND (present OR redirect OR prefix_of(concept) = 'wd' OR concept IN (SELECT concept FROM pages))
UNION SELECT synset, 'wikidata', concept[4:-2] FROM members WHERE starts_with(concept, 'wd:Q');

CREATE TABLE media AS
SELECT DISTINCT synset, file, wiki, source FROM read_media JOIN members USING (concept);

CREATE TABLE struck_pictures AS
SELECT wrong.*, synset, media.file AS spelt FROM wrong_pictures AS wrong JOIN members ON concept = id JOIN media USING (synset)
WHERE replace(media.file, '_', ' ') = replace(regexp_replace(tidy(wrong.file), '^File:', ''), '_', ' ');
DELETE FROM media WHERE (synset, file) IN (SELECT (synset, spelt) FROM struck_pictures);

CREATE TABLE categorised AS
SELECT DISTINCT synset, wiki, slug(tidy(subcategory)) AS child, slug(tidy(category)) AS parent
FROM read_categories LEFT JOIN members USING (concept) WHERE (synset IS NOT NULL OR child != '') AND parent != '';

CREATE TABLE categories AS
SELECT wiki, name, wiki_language(wiki) AS lang
FROM (SELECT wiki, parent AS name FROM categorised UNION SELECT wiki, child FROM categorised WHERE child IS NOT NULL);

CREATE TABLE anchors AS
SELECT synset, lang, word, sum(count)::INTEGER AS count
FROM names JOIN members ON concept = id SEMI JOIN languages USING (lang) ANTI JOIN struck USING (synset, lang, word)
WHERE role = 'anchor' GROUP BY ALL;

-- Only for the words that lead to several synsets.
CREATE TABLE link_settings AS
SELECT synset, before, word, after
FROM read_link_settings LEFT JOIN redirects ON page = object JOIN members ON concept = if(page IS NULL, object, target)
WHERE lower(word) IN (SELECT lower(word) FROM anchors GROUP BY 1 HAVING count(DISTINCT synset) > 1);
