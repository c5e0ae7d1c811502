"""Fails if imports form a circle among the top-level modules of any crate in the workspace.

Rust allows such circles, and neither rustc nor clippy reports one. A path from `crate::` or
through `super::` counts as an import, in tests too. What the root only re-exports belongs to the
module that it comes from, and what the root defines makes the root a module like the others.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
CRATE_ROOT = "(root)"
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \bb?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'""",
    re.DOTALL | re.VERBOSE,
)
TOKEN = re.compile(r"\w+|::|\S")

# For each module, those that it imports, each with one file that does.
Graph = dict[str, dict[str, Path]]


def tokens(file: Path) -> list[str]:
    return TOKEN.findall(COMMENT_OR_LITERAL.sub(" ", file.read_text(encoding="utf-8")))


def first_names(words: list[str], start: int) -> Iterator[str]:
    """The first segment of each path in the use tree at `start`."""
    if words[start] != "{":
        yield words[start]
        return
    depth = 0
    for at in range(start, len(words)):
        if depth == 1 and words[at - 1] in "{," and words[at] != "}":
            yield words[at]
        depth += (words[at] == "{") - (words[at] == "}")
        if depth == 0:
            return


def names_from_root(words: list[str], depth: int) -> Iterator[str]:
    """What a file, `depth` modules below the root, takes from the root."""
    opens_module: list[bool] = []
    for at, word in enumerate(words):
        if word == "{":
            opens_module.append(words[at - 2] == "mod")
        elif word == "}":
            opens_module.pop()
        elif word in ("crate", "super") and words[at + 1] == "::" and words[at - 1] != "::":
            end = at + 2
            while words[end] == "super":
                end += 2
            if word == "crate" or (end - at) // 2 == depth + sum(opens_module):
                yield from first_names(words, end)


def imports(root: Path) -> Graph:
    words = tokens(root)
    text = " ".join(words)
    modules = set(re.findall(r"\bmod (\w+) ;", text))
    owners = {module: module for module in modules}
    uses = re.compile(r"\buse (?:(?:crate|self) :: )?(\w+) :: ([^;]*);")
    for source, tree in uses.findall(text):
        for name in re.findall(r"(\w+) (?=[,}]|$)", tree):
            owners.setdefault(name, source)
    globbed = [source for source, tree in uses.findall(text) if tree == "* "]

    own_words = set(uses.sub("", re.sub(r"\bmod \w+ ;", "", text)).split())
    graph: Graph = {CRATE_ROOT: {owners[name]: root for name in own_words & owners.keys()}}
    for module in modules:
        graph[module] = {}
        folder = root.parent / module
        for file in [*root.parent.glob(f"{module}.rs"), *sorted(folder.rglob("*.rs"))]:
            depth = len(file.relative_to(root.parent).parts) - (file.name == "mod.rs")
            inside = tokens(file)
            names = set(names_from_root(inside, depth))
            if "*" in names:
                names = names - {"*"} | set(inside) & owners.keys()
            for name in names:
                unlisted = [CRATE_ROOT] if name in own_words else globbed
                for owner in [owners[name]] if name in owners else unlisted:
                    if owner != module:
                        graph[module].setdefault(owner, file)
    return graph


def circle(graph: Graph) -> list[str]:
    """One circle, with its first module again at its end, or nothing."""
    try:
        TopologicalSorter({module: sorted(graph[module]) for module in sorted(graph)}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def check_the_check() -> None:
    for back, expected in [
        ("use crate::{x::{y, z}, a::A};", {"a", "b"}),
        ("fn f() { super::A::new() }", {"a", "b"}),
        ("mod tests { use super::super::a; }", {"a", "b"}),
        ("use super::*; fn f(_: A) {}", {"a", "b"}),
        ("use crate::start;", {"a", "b", CRATE_ROOT}),
        ('// crate::a\nconst C: &str = "crate::a"; mod tests { use super::A; }', set()),
    ]:
        with TemporaryDirectory() as folder:
            root = Path(folder, "lib.rs")
            root.write_text("mod a; mod b; pub use a::A; fn start() { a::go() }")
            root.with_name("a.rs").write_text("use crate::b::B;")
            root.with_name("b.rs").write_text(back)
            if set(circle(imports(root))) != expected:
                sys.exit(f"error: {__file__} misjudges `{back}`")


def crate_roots() -> list[Path]:
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    targets = [target for package in packages for target in package["targets"]]
    return [Path(target["src_path"]).resolve() for target in targets]


def main() -> None:
    check_the_check()
    roots, failed = crate_roots(), False
    for root in roots:
        graph = imports(root)
        if found := circle(graph):
            failed = True
            print(f"error: imports form a circle in {root.relative_to(ROOT)}", file=sys.stderr)
            for user, used in pairwise(found):
                where = graph[user][used].relative_to(ROOT)
                print(f"  {user} uses {used}, in {where}", file=sys.stderr)
    if failed:
        sys.exit(1)
    print(f"No import circle in {len(roots)} crates.")


if __name__ == "__main__":
    main()
