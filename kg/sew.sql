-- What SEW knows of a wiki. Needs the export's tables.

-- A page may be in two dumps.
CREATE TABLE repeated AS SELECT concept FROM read_texts GROUP BY concept HAVING count(*) > 1;
CREATE VIEW sew_texts AS
FROM read_texts ANTI JOIN repeated USING (concept)
UNION ALL (SELECT DISTINCT ON (concept) * FROM read_texts SEMI JOIN repeated USING (concept) ORDER BY concept, length(text) DESC, text);

CREATE TABLE sew_pages AS
SELECT concept, lang, synset FROM (SELECT DISTINCT concept, lang FROM sew_texts)
JOIN (SELECT identifier AS concept, min(synset) AS synset FROM export_identifiers GROUP BY 1) USING (concept)
SEMI JOIN export_languages USING (lang);

CREATE TABLE linked AS
SELECT DISTINCT sew_pages.synset AS page, target.synset
FROM (SELECT concept, unnest(targets) AS identifier FROM sew_texts) JOIN sew_pages USING (concept)
JOIN (SELECT identifier, min(synset) AS synset FROM export_identifiers GROUP BY 1) AS target USING (identifier);

CREATE TABLE sew_hints AS
WITH
topics AS (SELECT export_synsets.synset AS page, category FROM filed JOIN export_synsets ON id = filed.synset WHERE NOT of_upkeep),
usual AS (
    SELECT category, synset, count(*) AS pages FROM topics JOIN linked USING (page) GROUP BY category, synset
    HAVING pages > 1 QUALIFY row_number() OVER (PARTITION BY category ORDER BY pages DESC, synset) <= 100
),
related AS (FROM export_edges WHERE kind != link_kind()),
hints AS (
    SELECT synset AS page, page AS synset, heuristic('inlink') AS kind FROM linked
    UNION ALL SELECT source, target, heuristic('neighbour') FROM related
    UNION ALL SELECT target, source, heuristic('neighbour') FROM related
    UNION ALL SELECT page, synset, heuristic('category') FROM topics JOIN usual USING (category)
)
SELECT page, synset, min(kind) FROM hints WHERE page IN (SELECT synset FROM sew_pages) GROUP BY ALL;
DROP TABLE linked;

-- A sense's uses with a capital and without: links, and the export's prior for the case that the sense is written in.
CREATE TABLE sew_senses AS
WITH
senses AS (
    SELECT *, flags & flag('CAPITALISED') > 0 AS capitalised, right(id, 1) = 'n' AS noun, right(id, 1) = 'r' AS adverb,
        CASE WHEN flags & flag('ALIAS') > 0 THEN 0 WHEN flags & (flag('CAPITALISED') | flag('EXTRA')) > 0
            THEN least(1, greatest(0.1, prior - capitals - lower)) ELSE prior END AS lexical
    FROM export_names JOIN export_synsets USING (synset)
    WHERE lang IN (SELECT lang FROM sew_pages) AND flags & flag('PARTIAL') = 0
),
uses AS (
    SELECT lang, name, synset, noun, adverb, stub, flags, lower + if(capitalised, 0, lexical) AS small,
        capitals + if(capitalised, lexical, 0.05 * lexical) AS big, capitalised, lexical
    FROM senses
)
SELECT lang, name, synset,
    -- One link shows little of what a single word, or a text that is no name, means elsewhere.
    -- Adverbs such as "either" and "as it is" are mostly grammar.
    if(((lexical = 0 OR (stub AND NOT contains(name, ' '))) AND small + big < 3.5) OR (lang = 'en' AND adverb AND NOT ends_with(name, 'ly')), 0, 1) AS trusted,
    trusted * small / greatest(1e-9, sum(small) OVER word) AS in_lower_case,
    trusted * if(lexical > 0 AND NOT capitalised AND big < 1 AND NOT capitalises_nouns(lang), 0, big) / greatest(1e-9, sum(big) OVER word) AS in_capitals,
    trusted * (small + big) / greatest(1e-9, sum(small + big) OVER word) AS in_any_case,
    sum(if(noun, small, 0)) OVER word < 0.5 * sum(small) OVER word AS verbal,
    bool_or(noun AND (NOT capitalised OR capitalises_nouns(lang)) AND flags & (flag('ALIAS') | flag('STUB') | flag('FORM')) = 0) OVER word AND NOT verbal AS common
FROM uses WINDOW word AS (PARTITION BY lang, name) QUALIFY sum(lexical) OVER word > 0 OR sum(small + big) OVER word > 2;

CREATE TABLE sew_people AS
WITH RECURSIVE people(synset) AS (
    SELECT synset FROM export_synsets WHERE id = 'wn:00007846n' OR id IN (SELECT synset FROM filed WHERE of_people)
    UNION SELECT source FROM export_edges JOIN people ON target = synset WHERE kind IN (SELECT unnest(is_a_kinds()))
)
SELECT lang, synset, regexp_extract(lemma, '^\pL+') AS first, regexp_extract(lemma, '\pL+$') AS last FROM export_senses
WHERE entity AND lang IN (SELECT lang FROM sew_pages)
    AND regexp_full_match(lemma, '(\p{Lu}[\pL.''-]* ){1,3}((v[ao]n|d[aeiu]|de[lr]|la) )*\p{Lu}\pL*\p{Ll}')
    -- Of a page that the dump lacks, only the shape of the name can tell.
    AND (synset IN (FROM people) OR (flags & flag('STUB') > 0 AND first IN (
        SELECT regexp_extract(lemma, '^\pL+') FROM export_senses SEMI JOIN people USING (synset) WHERE entity AND contains(lemma, ' ')
    ) AND (lang, lower(last)) NOT IN (SELECT (lang, name) FROM sew_senses WHERE common) AND NOT regexp_matches(lemma, '^(New|San|Saint|St|The)\b')))
QUALIFY row_number() OVER (PARTITION BY lang, synset ORDER BY len(string_split(lemma, ' ')) != 2, rank) = 1;
