"""The manual covers what users can call, and the docstrings' examples are true."""

import doctest
import importlib
import pkgutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import shinar
from shinar.cli import shinar as commands
from shinar.server.app import create_app

ROOT = Path(__file__).parent.parent
MANUAL = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))


def test_every_limit_is_documented_with_its_default():
    for limit in fields(shinar.Limits):
        assert f"| `{shinar.Limits.variable(limit.name)}` | {limit.default:,} |" in MANUAL


def test_every_command_and_option_is_documented():
    for name, command in commands.commands.items():
        assert f"shinar {name}" in MANUAL
        assert [flag for param in command.params for flag in param.opts if flag[0] == "-" and flag not in MANUAL] == []


def test_every_route_is_documented(home):
    routes = {rule.rule for rule in create_app(home).url_map.iter_rules() if "<" not in rule.rule}
    assert len(routes) > 4
    assert [route for route in routes if f"{route}`" not in MANUAL] == []


def test_docstring_examples():
    packages = [f"shinar.{name}" for name in ("api", "disambiguation", "kg", "ontology", "release", "sparql")]
    paths = {package: importlib.import_module(package).__path__ for package in packages}
    modules = [module.name for package in packages for module in pkgutil.walk_packages(paths[package], f"{package}.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in modules]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) >= 8


def test_the_benchmarks_can_be_imported():
    names = [path.stem for path in ROOT.glob("bench/*.py") if path.stem != "fuzz"]
    done = subprocess.run([sys.executable, "-c", f"import {', '.join(names)}"], cwd=ROOT / "bench", capture_output=True)
    assert (len(names) > 20, done.stderr) == (True, b"")
