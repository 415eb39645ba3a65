"""W3C's tests of the SPARQL protocol's query operation, on a real server."""

import http.client
import json
import tarfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pyoxigraph as ox
import pytest
import rdflib
import werkzeug
from rdflib.collection import Collection
from running import serving

from shinar import InputError
from shinar.server.sparql import read_query

MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
HT = rdflib.Namespace("http://www.w3.org/2011/http#")
CNT = rdflib.Namespace("http://www.w3.org/2011/content#")
UT = rdflib.Namespace("http://www.w3.org/2009/sparql/tests/test-update#")


def test_w3c_s_protocol_tests(samples, own_home, tmp_path):
    with tarfile.open(samples / "conformance/w3c-sparql-tests.tar.xz") as archive:
        archive.extractall(tmp_path, [each for each in archive if "/protocol/" in each.name], filter="data")
    tests = rdflib.Graph().parse(next(tmp_path.rglob("manifest.ttl")))
    store = ox.Store(next(own_home.glob("releases/*/store")))
    for data in tests.objects(None, UT.graphData):
        name = ox.NamedNode(tests.value(data, rdflib.RDFS.label))
        store.load(path=Path(urlsplit(tests.value(data, UT.graph)).path), to_graph=name)
    del store
    next(own_home.glob("releases/*/manifest.json")).unlink()
    cases = [each for each in tests.subjects(rdflib.RDF.type, MF.ProtocolTest) if "#update" not in each]
    assert len(cases) == 27
    with serving(own_home) as url:
        for case in cases:
            [request] = Collection(tests, tests.value(tests.value(case, MF.action), HT.requests))
            listed = Collection(tests, tests.value(request, HT.headers) or rdflib.RDF.nil)
            headers = {str(tests.value(each, HT.fieldName)): str(tests.value(each, HT.fieldValue)) for each in listed}
            if body := tests.value(request, HT.body):
                body = tests.value(body, CNT.chars).encode(tests.value(body, CNT.characterEncoding))
            path = tests.value(request, HT.absolutePath).replace("/sparql/", "/sparql")
            with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
                connection.request(str(tests.value(request, HT.methodName)), path, body, headers)
                response, expected = connection.getresponse(), tests.value(request, HT.resp)
                content = response.read()
            assert response.status // 100 in {int(each[-3]) for each in tests.objects(expected, MF.expectedStatus)}, (
                case
            )
            if (truth := tests.value(expected, MF.expectedBoolean)) is not None:
                assert json.loads(content)["boolean"] is truth.value, case
            if kind := tests.value(expected, MF.expectedFormat):
                assert ("turtle" if str(kind) == "RDF" else "sparql-results") in response.getheader("Content-Type")


def test_a_query_that_is_not_utf_8_is_named():
    with pytest.raises(InputError, match="not UTF-8"):
        read_query(werkzeug.Request({"REQUEST_METHOD": "GET", "QUERY_STRING": "query=caf%E9"}))
