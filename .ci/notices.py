"""Gathers the licence notices of the crates whose code is in the binary or the playground.

Which licences are accepted is for cargo-deny to say: see deny.toml.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import TypedDict

ROOT = Path(__file__).resolve().parent.parent

# The binary carries the kernels' PTX, and so code from their dependencies too.
SHIPPED = ["host", "kernels-gpu", "warplab-playground"]
NOTICE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)

INTRODUCTION = """\
Warplab contains code from the crates below. It also carries a patch to rustc_codegen_nvvm 0.3.0
(MIT OR Apache-2.0; see LICENSE-APACHE). THIRD-PARTY-RUST.html covers Rust's standard library.
"""


class Package(TypedDict):
    name: str
    version: str
    source: str | None
    license: str | None
    authors: list[str]
    repository: str | None
    manifest_path: str


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def shipped_packages(shipped: list[str], system: str) -> list[Package]:
    roots = [f"--target={system}", *(f"--package={name}" for name in shipped)]
    tree = output(
        "cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", *roots
    )
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    metadata = output(
        "cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", system
    )
    packages: list[Package] = json.loads(metadata)["packages"]
    return [
        each for each in packages if each["source"] and (each["name"], each["version"]) in linked
    ]


def standard_text(package: Package) -> str:
    """For a crate that was published without its licence file."""
    holders = ", ".join(package["authors"]) or f"the authors of {package['name']}"
    choices = re.split(" OR |/", package["license"] or "")
    if "Apache-2.0" in choices:
        return f"By {holders}. Used under the Apache License 2.0, which is in LICENSE-APACHE."
    if "MIT" in choices:
        ours = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8")
        return f"Copyright (c) {holders}\n\n{ours[ours.index('Permission is') :].strip()}"
    sys.exit(f"error: {package['name']} comes with no licence text; add it in {__file__}")


def texts(package: Package) -> list[str]:
    files = sorted(Path(package["manifest_path"]).parent.iterdir())
    files = [file for file in files if file.is_file() and NOTICE_FILE.match(file.name)]
    found = [file.read_text(encoding="utf-8").strip("\n") for file in files]
    return found or [standard_text(package)]


def licence_texts(shipped: list[str], system: str) -> list[str]:
    """Each text once, under the crates that share it."""
    users: dict[str, list[str]] = {}
    for package in shipped_packages(shipped, system):
        title = f"{package['name']} {package['version']} ({package['license']})"
        for text in texts(package):
            users.setdefault(text, []).append(f"{title} {package['repository'] or ''}".strip())
    rule = "=" * 100
    return ["\n".join([rule, *titles, rule, "", text, ""]) for text, titles in users.items()]


def third_party_notices() -> str:
    system = output("rustc", "--print", "host-tuple").strip()
    return "\n".join([INTRODUCTION, *licence_texts(SHIPPED, system)])
