-- From the clusters to the synset of every id, and to the merges that made each synset.

-- A page that the dump lacks, and that matches a synset which has a page, is most likely a redirect to it.
-- But one that many links cite by another title may as well be an article: "Faith" beside "Religion".
CREATE TABLE likely_redirects AS
SELECT a AS page, b AS target FROM decided JOIN stubs ON id = a
WHERE method = 'alignment' AND outcome = refused() AND a NOT IN (SELECT unnest([a, b]) FROM corrections)
    AND (SELECT count(*) FROM links WHERE cited = a) <= 2
    AND a_node IN (SELECT min(node) FROM roots GROUP BY root HAVING count(*) = 1);
DELETE FROM concepts WHERE id IN (SELECT page FROM likely_redirects);

CREATE TABLE members AS
WITH clustered AS (SELECT id, root FROM linked JOIN roots USING (node)),
best AS (
    SELECT DISTINCT ON (root) root, id AS synset FROM clustered JOIN concepts USING (id)
    ORDER BY root, list_position(['wn', 'wd', 'wp'], if(starts_with(id, 'wd:L'), '', prefix_of(id))) NULLS LAST,
        stub, wiki_of(id) != 'en', id
)
SELECT id AS concept, synset, id IN (SELECT id FROM concepts) AS present, false AS redirect FROM clustered JOIN best USING (root)
UNION ALL SELECT id, id, true, false FROM concepts ANTI JOIN linked USING (id);
INSERT INTO members SELECT page, synset, false, true FROM likely_redirects JOIN members ON concept = target;
INSERT INTO members SELECT page, synset, false, true FROM redirects JOIN members ON concept = target
WHERE page NOT IN (SELECT concept FROM members);

CREATE TABLE merges AS
SELECT x.synset, a, b, method, confidence, source, row_number() OVER (PARTITION BY x.synset ORDER BY turn) AS number
FROM decided JOIN members AS x ON x.concept = a JOIN members AS y ON y.concept = b
WHERE outcome = joined() AND x.synset IN (SELECT synset FROM members WHERE present GROUP BY 1 HAVING count(*) > 1)
    AND (y.present OR b IN (SELECT b FROM decided WHERE outcome = joined() GROUP BY b HAVING count(*) > 1));
