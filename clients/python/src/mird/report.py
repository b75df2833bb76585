"""An answer that can also be a table or a picture."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    import pandas

T = TypeVar("T", bound=Mapping[str, Any])


@dataclass(frozen=True)
class Report(Generic[T]):
    """The answer of a query. `data` is the protocol's typed dictionary, and indexing reaches into it."""

    data: T
    main_table: str | list[str] = field(repr=False)
    """The list of records that `to_pandas` gives by default, or the names of its columns."""
    page: Callable[[], str] = field(repr=False)
    """Gives the daemon's self-contained HTML view of the answer."""

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def to_pandas(self, table: str | None = None) -> pandas.DataFrame:
        """One of the answer's lists as a frame. Nested records become columns such as `source.line`."""
        import pandas

        chosen = table or self.main_table
        if isinstance(chosen, list):
            return pandas.DataFrame({column: self.data[column] for column in chosen})
        return pandas.json_normalize(self.data[chosen])

    def _repr_html_(self) -> str:
        return framed(self.page())


def framed(page: str) -> str:
    """A page in a sandbox, so that it cannot reach the notebook."""
    style = "width: 100%; height: 520px; border: 0; resize: vertical"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
