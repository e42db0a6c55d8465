"""The second line against a model's SQL: one SELECT over the views, made of listed parts only.

The database already confines a query to its case. This closes what that leaves open: catalogs, settings, locks and
values that grow without bound. What runs is written anew from the checked tree, so the two parsers cannot disagree.
"""

import logging
from collections.abc import Collection

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.optimizer.scope import traverse_scope

from casewise.domain.errors import ToolRefusal
from casewise.domain.phrases import Phrase

SYNTAX = """
    Select Union Intersect Except Subquery With CTE From Join Lateral Where Group Having Order Ordered Limit Offset
    Fetch LimitOptions Distinct Rollup Cube GroupingSets Window WindowSpec Filter WithinGroup Values Tuple Array
    Table TableAlias Alias Column Identifier Star Literal Null Boolean Var Paren Interval DataType DataTypeParam
    And Or Not EQ NEQ GT GTE LT LTE Is In Between Exists Any All Like ILike NullSafeEQ NullSafeNEQ Case If Cast
    Add Sub Mul Div Mod Neg DPipe
"""
FUNCTIONS = """
    Count Sum Avg Min Max Stddev StddevPop StddevSamp Variance VariancePop Corr PercentileCont PercentileDisc Mode
    LogicalAnd LogicalOr ArrayAgg GroupConcat RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue
    LastValue Coalesce Nullif Greatest Least Abs Round Floor Ceil Trunc Sign Sqrt Pow Ln Log Extract Date DateTrunc
    TimestampTrunc TimeToStr CurrentDate Lower Upper Length Left Right Substring
"""
ALLOWED = frozenset((SYNTAX + FUNCTIONS).split())
TYPES = frozenset(
    {"INT", "BIGINT", "SMALLINT", "DECIMAL", "FLOAT", "DOUBLE", "BOOLEAN", "TEXT", "VARCHAR", "DATE", "TIME"}
    | {"TIMESTAMP", "INTERVAL"}
)
MOST_JOINED_TEXTS = 8
"""Each `||` in a nested query can double a text."""


def _refusal(why: Phrase) -> ToolRefusal:
    return ToolRefusal("sql_refused", why)


def checked(query: str, views: Collection[str]) -> str:
    # Its warnings quote the query, which must stay out of the logs.
    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    try:
        statements = [s for s in sqlglot.parse(query, read="postgres") if s and not isinstance(s, exp.Semicolon)]
        if len(statements) != 1 or not isinstance(tree := statements[0], exp.Query):
            raise _refusal(Phrase("refusals.sql_one_select"))
        _check(normalize_identifiers(tree, dialect="postgres"), views)
        return tree.sql(dialect="postgres", comments=False, unsupported_level=ErrorLevel.RAISE)
    except ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else None
        raise _refusal(
            Phrase("refusals.sql_syntax", near=near[:40]) if near else Phrase("refusals.sql_unparsed")
        ) from None
    except (SqlglotError, RecursionError):
        raise _refusal(Phrase("refusals.sql_unparsed")) from None


def _check(tree: exp.Query, views: Collection[str]) -> None:
    for node in tree.walk():
        if type(node).__name__ not in ALLOWED:
            name = node.name if isinstance(node, exp.Anonymous) else node.key
            raise _refusal(Phrase("refusals.sql_not_allowed", name=name[:40]))
        if isinstance(node, exp.DataType) and getattr(node.this, "name", None) not in TYPES:
            raise _refusal(Phrase("refusals.sql_cast"))
        if isinstance(node, exp.With) and node.args.get("recursive"):
            raise _refusal(Phrase("refusals.sql_recursive"))
        if isinstance(node, exp.Table) and (node.db or node.catalog or node.name.startswith("pg_")):
            raise _refusal(Phrase("refusals.sql_tables", tables=list(views)))
    for scope in traverse_scope(tree):
        if any(isinstance(source, exp.Table) and source.name not in views for source in scope.sources.values()):
            raise _refusal(Phrase("refusals.sql_tables", tables=list(views)))
    if len(list(tree.find_all(exp.DPipe))) > MOST_JOINED_TEXTS:
        raise _refusal(Phrase("refusals.sql_concatenation", most=MOST_JOINED_TEXTS))
