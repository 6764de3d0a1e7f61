"""Code inside other files: components and notebooks. Importing this loads no reader of them."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from outrider.index.languages.language import Language

if TYPE_CHECKING:
    from outrider.index.languages.embedded.projection import Projection


class Host(NamedTuple):
    """A kind of file that holds code of another language."""

    name: str
    suffix: str
    language: str
    """The language whose names its code shares. Empty if each file says which."""
    reader: str
    """A function from the file's text to its `Projection`, as `module:name` in this package."""

    def project(self, source: bytes) -> Projection:
        projection: Projection = resolve_name(f"{__name__}.{self.reader}")(source.decode("latin-1"))
        return projection

    def around(self, inner: Language) -> Language:
        """The language of these files, when their code is in `inner`."""
        return replace(
            inner,
            name=self.name if self.language else f"{inner.name} {self.name}",
            suffixes=(self.suffix,) if self.language else (),
            extractor=f"{__name__}.extractor:{self.name}",
            parent=inner.parent or inner,
        )


NOTEBOOK = Host("notebook", ".ipynb", "", "notebook:project")
COMPONENTS = (
    Host("vue", ".vue", "typescript", "vue:Vue.project"),
    Host("svelte", ".svelte", "typescript", "svelte:Svelte.project"),
    Host("astro", ".astro", "typescript", "astro:Astro.project"),
)
RAZOR = (
    Host("razor", ".razor", "csharp", "razor:project"),
    Host("cshtml", ".cshtml", "csharp", "razor:project"),
)
HOSTS = (NOTEBOOK, *COMPONENTS, Host("erb", ".erb", "ruby", "erb:project"), *RAZOR)


def host_of(path: str) -> Host | None:
    suffix = path[path.rfind(".") :].lower()
    return next((host for host in HOSTS if host.suffix == suffix), None)


def is_embedded(language: Language) -> bool:
    return language.extractor.startswith(__name__)
