"""Search in an agent's knowledge bases. What it finds is reference text, and holds no facts of the case."""

from collections.abc import Callable
from typing import Protocol

from pydantic import Field

from casewise.db.redaction import redact
from casewise.db.scope import CaseScope, Db
from casewise.domain.facts import Plain
from casewise.domain.handles import HANDLE
from casewise.domain.types import Input, Model, words
from casewise.tools.registry import tool
from casewise.tools.skills import AgentContext

Read = Callable[[list[str]], list[str]]
CANDIDATES = 200
"""Reading is slow when it redacts, so it is left to this many of the best matches."""


class KnowledgePassage(Model):
    knowledge_base: str
    document: str
    page: int | None
    passage: int
    text: str

    @property
    def citation(self) -> str:
        return f"{self.knowledge_base} / {self.document}, {f'p. {self.page}' if self.page else f'§{self.passage}'}"


class KnowledgeBaseProvider(Protocol):
    def search(self, db: Db, base_ids: list[int], query: str, limit: int, read: Read) -> list[KnowledgePassage]:
        """Passages of these bases, best first. `read` turns texts into the form in which the asker may match them."""


class StoredPassages:
    """The uploaded documents, ranked as a case's documents are."""

    def search(self, db: Db, base_ids: list[int], query: str, limit: int, read: Read) -> list[KnowledgePassage]:
        from casewise.analysis.ranking import ranked, terms_of

        passages = """
            select b.name as knowledge_base, d.filename as document, page, no as passage, body, search, document_id
            from knowledge_passage
            join knowledge_document d on d.id = document_id join knowledge_base b on b.id = d.base_id
            where b.id = any(%(bases)s::bigint[]) {} order by d.create_at, d.id, no
        """
        terms, among = terms_of(db, query), ""
        best = ranked(db, terms, passages.format(among), bases=base_ids)
        if len(best) > CANDIDATES:
            among = "and (d.id, no) in (select * from unnest(%(documents)s::bigint[], %(numbers)s::int[]))"
        documents, numbers = ([row[name] for row in best[:CANDIDATES]] for name in ("document_id", "passage"))
        found = ranked(db, terms, passages.format(among), read, bases=base_ids, documents=documents, numbers=numbers)
        return [KnowledgePassage.model_validate(row | {"text": row["body"]}) for row in found[:limit]]


provider: KnowledgeBaseProvider = StoredPassages()


class KnowledgeQuery(Input):
    query: str = Field(min_length=1, max_length=200)
    limit: int = Field(default=5, ge=1, le=20)


@tool(
    "base",
    words(
        "按关键词在知识库中检索段落，最相关的在前。引用时须注明出处。",
        "Finds passages in your knowledge bases by keywords, best first. Name the source of each passage you use.",
    ),
)
def search_knowledge(case: CaseScope, args: KnowledgeQuery, run: AgentContext) -> Plain:
    bases = case.values(
        "select id from knowledge_base where %(agent)s::bigint is null"
        " or id in (select base_id from agent_knowledge_bind where agent_id = %(agent)s)",
        agent=run.agent_id,
    )

    def redacted(texts: list[str]) -> list[str]:
        return redact(case, texts, run.guests)

    # A model searches the text that it would be shown. A hit inside a name would confirm a guess at it.
    found = provider.search(case, bases, HANDLE.sub(" ", args.query), args.limit, redacted)
    texts = redacted([text for passage in found for text in (passage.citation, passage.text)])
    return Plain(data={"passages": [{"source": s, "text": t} for s, t in zip(texts[::2], texts[1::2], strict=True)]})
