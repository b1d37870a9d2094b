"""Every function that is one small slip away from a given one."""

import ast
from copy import deepcopy

OPERATORS = ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow
COMPARISONS = ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq
FUNCTIONS = "max", "min", "sum", "len"
WRAPS = "max(0, {})", "min(1, {})", "abs({})", "int({})", "round({}, 2)", "-{}", "not {}", "{} + 1"
WRAPS += "{} - 1", "{}[1:]", "{}[:-1]", "{}[:5]", "{}[::-1]", "sorted({})", "list(set({}))", "{}[0]"


def _changes(node, names):
    if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        texts = [wrap.format(f"({ast.unparse(node)})") for wrap in WRAPS] + ["0", "1", "0.5", "0.9"]
        if isinstance(node, ast.Name):
            texts += FUNCTIONS if node.id in FUNCTIONS else names
        yield from (ast.parse(text, mode="eval").body for text in texts)
        yield from (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    if isinstance(node, ast.BinOp):
        yield ast.BinOp(node.right, node.op, node.left)
    if isinstance(node, OPERATORS):
        yield from (operator() for operator in OPERATORS)
    if isinstance(node, COMPARISONS):
        yield from (comparison() for comparison in COMPARISONS)
    if isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value, lineno=0)
    if isinstance(node, ast.For):
        yield ast.For(node.target, node.iter, [*node.body, ast.Break()], [], lineno=0)
    if isinstance(node, ast.stmt):
        yield ast.Pass()


def mutants(source):
    """The source of each, once."""
    (function,) = ast.parse(source).body
    function.returns = None
    for argument in function.args.args:
        argument.annotation = None
    stored = (n for n in ast.walk(function) if isinstance(getattr(n, "ctx", None), ast.Store))
    names = [a.arg for a in function.args.args] + [n.id for n in stored if isinstance(n, ast.Name)]
    found = set()
    for parent in list(ast.walk(function)):
        for field, value in list(ast.iter_fields(parent)):
            for index, node in enumerate(value if isinstance(value, list) else [value]):
                for change in _changes(deepcopy(node), names):
                    if isinstance(value, list):
                        change = [*value[:index], change, *value[index + 1 :]]
                    setattr(parent, field, change)
                    found.add(ast.unparse(function))
            setattr(parent, field, value)
    return sorted(found - {ast.unparse(function)})
