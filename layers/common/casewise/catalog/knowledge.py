"""Knowledge bases: reference documents that belong to no case, and that any user's agent can be bound to."""

import base64
import hashlib
import tempfile
from datetime import datetime
from pathlib import Path

from pydantic import Field

from casewise.catalog import rows
from casewise.catalog.rows import Description
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.errors import CallerError
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Input, Model, Name

TAKEN = Phrase("catalog.knowledge_base_name_taken")


class KnowledgeBase(Model):
    id: Id
    name: str
    description: str
    documents: int


class NewKnowledgeBase(Input):
    name: Name
    description: Description = ""


class KnowledgeBaseChange(Edit):
    name: Name | None = None
    description: Description | None = None


class KnowledgeDocument(Model):
    id: Id
    filename: str
    sha256: str
    passages: int
    create_at: datetime


class AddedDocument(KnowledgeDocument):
    blank_pages: list[int] = Field(description="Pages of a PDF that have no text layer, and cannot be found")


class NewKnowledgeDocument(Input):
    filename: Name
    content: str = Field(description="A text, Markdown, docx or PDF file in base64. The whole body may be 6 MB")


def listed(db: Db, ids: list[int] | None = None) -> list[KnowledgeBase]:
    return db.models(
        KnowledgeBase,
        """
        select *, (select count(*) from knowledge_document where base_id = b.id) as documents from knowledge_base b
        where %(ids)s::bigint[] is null or id = any(%(ids)s::bigint[]) order by name
        """,
        ids=ids,
    )


def one(db: Db, base_id: int) -> KnowledgeBase:
    return rows.only(listed(db, [base_id]), "knowledge base")


def create(db: Db, new: NewKnowledgeBase) -> int:
    with rows.unique(TAKEN):
        return rows.insert(db, "knowledge_base", dict(new))


def change(db: Db, base_id: int, edit: KnowledgeBaseChange) -> None:
    with rows.unique(TAKEN), db.transaction() as tx:
        rows.locked(tx, "knowledge_base", base_id, "knowledge base")
        edit.require_current(one(tx, base_id))
        rows.update(tx, "knowledge_base", base_id, rows.given(edit))


def documents(db: Db, base_id: int) -> list[KnowledgeDocument]:
    sql = "select * from knowledge_document where base_id = %(id)s order by create_at, id"
    return db.models(KnowledgeDocument, sql, id=one(db, base_id).id)


def add_document(db: Db, base_id: int, new: NewKnowledgeDocument) -> AddedDocument:
    from casewise.imports.formats.documents import extract
    from casewise.imports.options import Unreadable

    one(db, base_id)
    try:
        content = base64.b64decode("".join(new.content.split()), validate=True)
    except ValueError:
        raise CallerError(Phrase("catalog.not_base64")) from None
    with tempfile.NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        try:
            found = extract(Path(file.name))
        except Unreadable as error:
            raise CallerError(Phrase("common.about", subject="content", why=error.phrase)) from None
    sha256, passages = hashlib.sha256(content).hexdigest(), found.passages
    values = {"base_id": base_id, "filename": new.filename, "sha256": sha256, "passages": len(passages)}
    with rows.unique(Phrase("catalog.duplicate_document")), db.transaction() as tx:
        document_id = rows.insert(tx, "knowledge_document", values)
        tx.rows(
            """
            insert into knowledge_passage (document_id, page, body, no)
            select %(id)s, * from unnest(%(pages)s::int[], %(bodies)b::text[]) with ordinality
            """,
            id=document_id,
            pages=[passage.page for passage in passages],
            bodies=[passage.body for passage in passages],
        )
        sql = "select *, %(blank)s::int[] as blank_pages from knowledge_document where id = %(id)s"
        return tx.models(AddedDocument, sql, id=document_id, blank=found.blank_pages)[0]


def remove_document(db: Db, base_id: int, document_id: int) -> None:
    sql = "delete from knowledge_document where base_id = %(base)s and id = %(id)s returning id"
    rows.only(db.rows(sql, base=base_id, id=document_id), "document")
