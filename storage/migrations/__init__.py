from typing import Any

from alembic import op
from sqlalchemy import CursorResult, text


def execute(statement: str, **values: Any) -> CursorResult[Any]:
    return op.get_bind().execute(text(statement), values)
