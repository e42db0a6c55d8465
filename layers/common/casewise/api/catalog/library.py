"""Skills and knowledge bases."""

from casewise.api.routing import Router
from casewise.catalog import knowledge, rows, skills
from casewise.catalog.knowledge import (
    AddedDocument,
    KnowledgeBase,
    KnowledgeBaseChange,
    KnowledgeDocument,
    NewKnowledgeBase,
    NewKnowledgeDocument,
)
from casewise.catalog.skills import NewSkill, Skill, SkillChange
from casewise.db.scope import Db
from casewise.domain.types import Id, User
from casewise.tools import knowledge as search
from casewise.tools.knowledge import KnowledgePassage, KnowledgeQuery

router = Router()


@router.get("/api/ai/v1/skills")
def list_skills(user: User) -> list[Skill]:
    return skills.listed(Db())


@router.post("/api/ai/v1/skills")
def create_skill(admin: User, body: NewSkill) -> Skill:
    return read_skill(admin, skills.create(Db(), body))


@router.get("/api/ai/v1/skills/{skill_id}")
def read_skill(user: User, skill_id: Id) -> Skill:
    return skills.one(Db(), skill_id)


@router.patch("/api/ai/v1/skills/{skill_id}")
def change_skill(admin: User, skill_id: Id, body: SkillChange) -> Skill:
    skills.change(Db(), skill_id, body)
    return read_skill(admin, skill_id)


@router.delete("/api/ai/v1/skills/{skill_id}")
def delete_skill(admin: User, skill_id: Id) -> None:
    rows.delete(Db(), "skill", skill_id, "skill")


@router.get("/api/ai/v1/knowledge-bases")
def list_knowledge_bases(user: User) -> list[KnowledgeBase]:
    return knowledge.listed(Db())


@router.post("/api/ai/v1/knowledge-bases")
def create_knowledge_base(admin: User, body: NewKnowledgeBase) -> KnowledgeBase:
    return read_knowledge_base(admin, knowledge.create(Db(), body))


@router.get("/api/ai/v1/knowledge-bases/{base_id}")
def read_knowledge_base(user: User, base_id: Id) -> KnowledgeBase:
    return knowledge.one(Db(), base_id)


@router.patch("/api/ai/v1/knowledge-bases/{base_id}")
def change_knowledge_base(admin: User, base_id: Id, body: KnowledgeBaseChange) -> KnowledgeBase:
    knowledge.change(Db(), base_id, body)
    return read_knowledge_base(admin, base_id)


@router.delete("/api/ai/v1/knowledge-bases/{base_id}")
def delete_knowledge_base(admin: User, base_id: Id) -> None:
    rows.delete(Db(), "knowledge_base", base_id, "knowledge base")


@router.get("/api/ai/v1/knowledge-bases/{base_id}/documents")
def list_knowledge_documents(user: User, base_id: Id) -> list[KnowledgeDocument]:
    return knowledge.documents(Db(), base_id)


@router.post("/api/ai/v1/knowledge-bases/{base_id}/documents")
def add_knowledge_document(admin: User, base_id: Id, body: NewKnowledgeDocument) -> AddedDocument:
    return knowledge.add_document(Db(), base_id, body)


@router.delete("/api/ai/v1/knowledge-bases/{base_id}/documents/{document_id}")
def remove_knowledge_document(admin: User, base_id: Id, document_id: Id) -> None:
    knowledge.remove_document(Db(), base_id, document_id)


@router.get("/api/ai/v1/knowledge-bases/{base_id}/search")
def search_knowledge_base(user: User, base_id: Id, query: KnowledgeQuery) -> list[KnowledgePassage]:
    return search.provider.search(Db(), [knowledge.one(Db(), base_id).id], query.query, query.limit, list)
