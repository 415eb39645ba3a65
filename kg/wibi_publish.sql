-- WiBi's edges, as the emitter takes them. A page that others are a kind of is no instance.

CREATE TABLE inferred AS
SELECT subject, object, method, greatest(0.01, confidence) AS confidence, 'wikipedia-' || wiki AS source,
    if(subject IN (SELECT synset FROM articles WHERE entity) AND subject NOT IN (SELECT object FROM page_hypernyms),
        'instance_hypernym', 'hypernym') AS relation,
    row_number() OVER (PARTITION BY subject ORDER BY confidence DESC, object) AS number
FROM kept_hypernyms;

INSERT INTO relations BY NAME SELECT subject, relation, object FROM inferred;

CREATE TABLE category_hypernyms AS
SELECT wiki, split_part(subject, '/', 2) AS child, split_part(object, '/', 2) AS parent, method,
    greatest(0.01, confidence) AS confidence
FROM category_edges;
