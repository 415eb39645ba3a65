"""Prometheus metrics. `shinar serve` has its processes share them through a folder."""

import os
from functools import cache
from typing import Any

import prometheus_client as prometheus
from flask import Blueprint, Response
from prometheus_client.multiprocess import MultiProcessCollector

blueprint = Blueprint("metrics", __name__)

_REGISTRY = prometheus.CollectorRegistry()
_SECONDS = prometheus.Histogram(
    "shinar_request_seconds",
    "The time until a response starts, by the first part of its path and its status.",
    ["route", "status"],
    buckets=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30),
    registry=_REGISTRY,
)


@cache
def timer(route: str, status: str) -> Any:
    return _SECONDS.labels(route, status)


@blueprint.get("/metrics")
def metrics() -> Response:
    registry = _REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry := prometheus.CollectorRegistry())  # type: ignore[no-untyped-call]
    return Response(prometheus.generate_latest(registry), content_type=prometheus.CONTENT_TYPE_LATEST)
