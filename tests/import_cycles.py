"""Fails if Rust files of the product import each other in a circle.

A file depends on every file of its own crate that it names in a `use` or in a path. Declaring a
module and re-exporting from it do not count, and neither does test code.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOP_FOLDERS = ["app", "collector-server", "models"]

# A path within a crate, such as ("store", "log", "Log").
RustPath = tuple[str, ...]

COMMENT_OR_STRING = re.compile(r"""//[^\n]*|r#".*?"#|'"'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
USE = re.compile(r"\b(pub(?:\(\w+\))? )?use ([^;<]+);")


def product_code(file: Path) -> str:
    before_tests = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
    return COMMENT_OR_STRING.sub("", before_tests)


def expand(tree: str) -> Iterator[RustPath]:
    """Yields each path of a `use` tree such as `a::{b, c::d}`."""
    innermost = re.compile(r"([\w:]*)\{([^{}]*)\}")
    while group := innermost.search(tree):
        members = [member.strip() for member in group[2].split(",") if member.strip()]
        flat = ",".join(group[1] + member for member in members)
        tree = tree[: group.start()] + flat + tree[group.end() :]
    for path in tree.split(","):
        yield tuple(path.split(" as ")[0].strip().removesuffix("::self").split("::"))


class Crate:
    def __init__(self, source: Path) -> None:
        self.files: dict[RustPath, Path] = {}
        for file in sorted(source.rglob("*.rs"), reverse=True):
            parts = file.relative_to(source).with_suffix("").parts
            if "tests" not in parts and "bin" not in parts:
                is_index = parts[-1] in ("mod", "lib", "main")
                self.files[parts[:-1] if is_index else parts] = file
        self.code = {module: product_code(file) for module, file in self.files.items()}

    def absolute(self, module: RustPath, path: RustPath) -> RustPath | None:
        """The path from the crate's root, or None if it leads into another crate."""
        if path[0] == "crate":
            return path[1:]
        if path[0] not in ("self", "super") and (*module, path[0]) not in self.files:
            return None
        while path and path[0] in ("self", "super"):
            module = module[:-1] if path[0] == "super" else module
            path = path[1:]
        return module + path

    def imports(self, module: RustPath, re_exports: bool) -> Iterator[RustPath]:
        for visibility, tree in USE.findall(self.code[module]):
            if bool(visibility) == re_exports:
                for path in expand(tree):
                    if (found := self.absolute(module, path)) is not None:
                        yield found

    def defining_module(self, path: RustPath) -> RustPath:
        length = max(count for count in range(len(path) + 1) if path[:count] in self.files)
        module = path[:length]
        for original in self.imports(module, re_exports=True):
            if original[-1:] == path[length : length + 1]:
                return self.defining_module(original)
        return module

    def dependencies(self, module: RustPath) -> set[RustPath]:
        imported = list(self.imports(module, re_exports=False))
        imported_modules = {path[-1]: path for path in imported if path and path in self.files}
        named = [path for path in imported if path not in self.files]
        body = USE.sub("", self.code[module])
        words = set(re.findall(r"\w+", body))
        named += [path for path in self.imports(module, re_exports=True) if path[-1] in words]
        for text in re.findall(r"\b\w+(?:::\w+)+", body):
            path = tuple(text.split("::"))
            if path[0] in imported_modules:
                named.append(imported_modules[path[0]] + path[1:])
            elif (found := self.absolute(module, path)) is not None:
                named.append(found)
        return {self.defining_module(path) for path in named} - {module}

    def cycle(self) -> list[Path]:
        graph = {module: self.dependencies(module) for module in self.files}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            return [self.files[module] for module in reversed(error.args[1])]
        return []


def main() -> int:
    manifests = [file for top in TOP_FOLDERS for file in (ROOT / top).rglob("Cargo.toml")]
    cycles = [cycle for file in manifests if (cycle := Crate(file.parent / "src").cycle())]
    for cycle in cycles:
        print("These files import each other in a circle:", file=sys.stderr)
        for file in cycle:
            print(f"  {file.relative_to(ROOT)}", file=sys.stderr)
    return 1 if cycles else 0


if __name__ == "__main__":
    sys.exit(main())
