"""Defer a module's imports until they are used. The toolchain's Python 3.14 runs this."""

import ast


def importing(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """An expression that does this import, and whose value is what the statement would bind."""
    if isinstance(statement, ast.ImportFrom):
        module, level = statement.module or "", statement.level
        return f"__import__({module!r}, globals(), None, [{alias.name!r}], {level}).{alias.name}"
    rest = alias.name.partition(".")[2]
    return f"__import__({alias.name!r})" + (f".{rest}" if rest and alias.asname else "")


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


class Deferrer(ast.NodeTransformer):
    def __init__(self, imports: dict[str, list[str]]) -> None:
        self.imports = imports

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.imports:
            return node
        if not isinstance(node.ctx, ast.Load):
            raise TypeError(f"{node.id} is assigned to, so its import cannot be deferred")
        expression = ast.parse(f"({', '.join(self.imports[node.id])},)[0]", mode="eval").body
        for part in ast.walk(expression):
            ast.copy_location(part, node)
        return expression

    def visit_arg(self, node: ast.arg) -> ast.AST:
        if node.arg in self.imports:
            raise TypeError(f"{node.arg} is a parameter, so its import cannot be deferred")
        return self.generic_visit(node)


def defer(module: ast.Module, names: set[str]) -> ast.Module:
    """The module without the top-level imports of these names; each use does the import."""
    imports: dict[str, list[str]] = {}
    for statement in list(module.body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in [alias for alias in statement.names if bound_name(alias) in names]:
                imports.setdefault(bound_name(alias), []).append(importing(statement, alias))
                statement.names.remove(alias)
            if not statement.names:
                module.body.remove(statement)
    if absent := names - imports.keys():
        raise LookupError(f"no import of {sorted(absent)} to defer")
    Deferrer(imports).visit(module)
    return module
