"""Rewrite code that was written for a notebook so that it runs in the sandbox.

This is a convenience and gives clear errors. It is not the barrier: the interpreter has nothing to import.
"""

import ast
import re
from collections.abc import Collection

from relook.errors import InputError

# The interpreter's own versions of these only compute.
PURE_MODULES = "collections copy datetime decimal functools itertools json math re statistics typing".split()
# Imported out of habit. The line does nothing; what is wanted of these modules is already defined.
HABITUAL_MODULES = "__future__ IPython PIL cv2 matplotlib numpy pandas relook seaborn tools".split()
LAST_VALUE, TEXT_TOOLS = "_last_value", ("search", "find", "read")


def adapt(code: str, provided: Collection[str]) -> str:
    """`provided` names the functions that the sandbox defines. Raises SyntaxError, or InputError for an import."""
    tree = _Adapter(provided).visit(ast.parse(re.sub(r"(?m)^(%matplotlib|%?!?pip) .*$", "", code), "<action>"))
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):  # a notebook shows a cell's last value
        last.value = ast.Call(ast.Name(LAST_VALUE), [last.value], [])
    return ast.unparse(ast.fix_missing_locations(tree))


class _Adapter(ast.NodeTransformer):
    def __init__(self, provided: Collection[str]) -> None:
        self.provided = provided
        self.prefixes = set(HABITUAL_MODULES)

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        pure = [alias for alias in node.names if self._is_pure(alias.name)]
        self.prefixes |= {alias.asname for alias in node.names if alias.asname and alias not in pure}
        return ast.Import(pure) if pure else ast.Pass()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
        if not node.level and node.names[0].name not in self.provided and self._is_pure(node.module or ""):
            return node
        renamed = [alias for alias in node.names if alias.asname and alias.name in self.provided]
        return [ast.Pass(), *(ast.parse(f"{alias.asname} = {alias.name}").body[0] for alias in renamed)]

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """`tools.zoom` and `IPython.display.display` are the sandbox's own `zoom` and `display`."""
        root = node.value
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and root.id in self.prefixes and node.attr in self.provided:
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        """Text that is asked for and not kept is meant to be seen."""
        self.generic_visit(node)
        if isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") in TEXT_TOOLS:
            node.value = ast.Call(ast.Name(LAST_VALUE), [node.value], [])
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Models copy a tool's description into their code, which would replace the tool with an empty function."""
        is_a_copy = node.name.startswith("focus_on_") and node.name in self.provided
        return ast.Pass() if is_a_copy else self.generic_visit(node)

    def _is_pure(self, module: str) -> bool:
        root = module.partition(".")[0]
        if root not in PURE_MODULES + HABITUAL_MODULES:
            raise InputError(f"ImportError: {module} is not available. There is only {', '.join(PURE_MODULES)}.")
        return root in PURE_MODULES
