-- WiBi's second and third phases. Each view proposes hypernyms from the two taxonomies as they stand.

CREATE TABLE supers AS
SELECT wiki || '/' || child AS subject, wiki || '/' || parent AS object, wiki FROM categorised WHERE child != parent;

-- The category graph has cycles, so it is followed only a few steps.
CREATE TABLE categories_above AS
WITH RECURSIVE above AS (
    SELECT *, 1 AS steps FROM supers
    UNION SELECT above.subject, supers.object, above.wiki, steps + 1 FROM above JOIN supers ON supers.subject = above.object WHERE steps < 3
)
SELECT subject, object, wiki, min(steps) AS steps FROM above WHERE subject != object GROUP BY ALL;

CREATE MACRO winners(votes, method, most) AS TABLE
SELECT subject, object, wiki, method AS method, most * weight / (0.5 + sum(weight) OVER rivals) AS confidence
FROM query_table(votes) ANTI JOIN refused USING (subject, object)
WINDOW rivals AS (PARTITION BY subject) QUALIFY row_number() OVER (rivals ORDER BY weight DESC, object) = 1;

CREATE VIEW open_categories AS FROM categories_above ANTI JOIN category_edges USING (subject);

-- A category's pages vote for the categories of their hypernyms, if those lie above it.
CREATE VIEW page_ballots AS
WITH
own AS (SELECT category, synset FROM filed SEMI JOIN open_categories ON subject = category),
parents AS (SELECT category, object FROM own JOIN is_a ON subject = synset),
hypernyms AS (
    SELECT *, 1 AS weight FROM parents
    UNION ALL SELECT category, is_a.object, 0.5 FROM parents JOIN is_a ON subject = parents.object
)
SELECT subject, open_categories.object, open_categories.wiki, sum(weight / steps ** 2) AS weight
FROM hypernyms JOIN filed ON synset = hypernyms.object
JOIN open_categories ON subject = hypernyms.category AND open_categories.object = filed.category GROUP BY ALL;
CREATE VIEW votes_of_pages AS FROM winners('page_ballots', 'pages', 0.9);

-- The mirror step: a page's categories vote for the classes in their hypernyms, if the page links to them.
-- They also vote for a hypernym that most of their other pages have.
CREATE VIEW category_ballots AS
WITH
own AS (
    SELECT synset AS subject, category, wiki FROM topics SEMI JOIN (FROM articles WHERE NOT person) USING (synset, wiki)
    WHERE synset NOT IN (SELECT subject FROM page_hypernyms)
),
-- A name in the singular is that of a topic, which holds things of every kind.
singular AS (SELECT category FROM category_heads WHERE NOT plural),
fellows AS (SELECT category, synset, object FROM topics JOIN is_a ON subject = synset SEMI JOIN own USING (category)),
usual AS (
    SELECT category, object, count(*) / (1 + any_value(pages)) AS weight
    FROM fellows JOIN (SELECT category, count(DISTINCT synset) AS pages FROM fellows GROUP BY 1) USING (category)
    GROUP BY category, object HAVING weight >= if(category IN (FROM singular), 0.7, 0.5) AND count(*) > 1
),
higher AS (
    SELECT own.subject, synset AS object, own.wiki
    FROM own JOIN category_edges ON category_edges.subject = own.category JOIN topics ON topics.category = category_edges.object
    WHERE synset IN (SELECT object FROM is_a) AND synset IN (FROM classes)
        AND own.category NOT IN (FROM singular) AND topics.category NOT IN (FROM singular)
)
SELECT subject, object, wiki, sum(weight) AS weight FROM (
    SELECT *, 0.5 AS weight FROM higher SEMI JOIN page_links USING (subject, object)
    UNION ALL SELECT subject, object, wiki, 2 * weight FROM own JOIN usual USING (category)
) WHERE subject != object GROUP BY ALL;
CREATE VIEW votes_of_categories AS FROM winners('category_ballots', 'categories', 0.9);

CREATE VIEW open_supers AS FROM supers ANTI JOIN category_edges USING (subject);

CREATE VIEW sole_parents AS
SELECT *, 'sole-parent' AS method, 0.7 AS confidence FROM open_supers QUALIFY count(*) OVER (PARTITION BY subject) = 1;

-- "Rivers of Italy" is filed under "Rivers" and "Italy".
CREATE VIEW head_ballots AS
SELECT open_supers.*, 4 AS weight FROM open_supers
JOIN category_heads AS ours ON ours.category = subject JOIN category_heads AS theirs ON theirs.category = object
WHERE ours.head = theirs.head;
CREATE VIEW parents_of_same_head AS FROM winners('head_ballots', 'same-head', 0.95);

-- The subcategories vote for those of a category's parents that are their own ancestors in the taxonomy, or their parents too.
CREATE VIEW subcategory_ballots AS
WITH children AS (SELECT own.*, below.subject AS child FROM open_supers AS own JOIN supers AS below ON below.object = own.subject)
SELECT children.subject, children.object, children.wiki, sum(1 / coalesce(steps, 1)) AS weight
FROM children JOIN category_edges AS edge ON edge.subject = child
LEFT JOIN categories_above AS above ON above.subject = edge.object AND above.object = children.object
WHERE edge.object != children.subject AND (edge.object = children.object OR steps IS NOT NULL) GROUP BY ALL;
CREATE VIEW votes_of_subcategories AS FROM winners('subcategory_ballots', 'subcategories', 0.7);

-- Each parent votes for itself and its hypernym. The parent with the most votes for the two is taken.
CREATE VIEW supercategory_ballots AS
WITH cast_votes AS (
    SELECT own.*, unnest([own.object, edge.object]) AS choice
    FROM open_supers AS own JOIN category_edges AS edge ON edge.subject = own.object
)
SELECT subject, object, wiki, sum(votes) AS weight
FROM cast_votes JOIN (SELECT subject, choice, count(*) AS votes FROM cast_votes GROUP BY ALL) USING (subject, choice) GROUP BY ALL;
CREATE VIEW votes_of_supercategories AS FROM winners('supercategory_ballots', 'supercategories', 0.7);

-- For a dump without its category pages: "Italian painters" are "Painters".
CREATE VIEW name_ballots AS
SELECT subject, object, split_part(subject, '/', 1) AS wiki, length(object) ** 2 AS weight
FROM (SELECT category AS subject, unnest(shorter) AS object FROM category_heads)
JOIN category_heads AS theirs ON theirs.category = object JOIN category_heads AS ours ON ours.category = subject
WHERE ours.head = theirs.head AND subject != object;
CREATE VIEW parents_by_name AS FROM winners('name_ballots', 'category-name', 0.9);
