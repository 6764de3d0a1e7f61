"""The well-known frameworks that a project's manifests depend on."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from posixpath import basename

from outrider.index.queries.symbols import role
from outrider.index.search.roles import is_example
from outrider.index.snapshot import Snapshot

_MOST_MANIFESTS = 40
_FRAMEWORKS = {
    "package.json": (
        "next nuxt @sveltejs/kit @remix-run/node astro @angular/core @nestjs/core express fastify "
        "hono koa electron react-native react vue svelte @trpc/server prisma drizzle-orm typeorm "
        "sequelize mongoose knex bullmq socket.io"
    ),
    "pyproject.toml requirements*.txt Pipfile": (
        "django djangorestframework fastapi flask aiohttp tornado sqlalchemy sqlmodel celery rq"
    ),
    "go.mod": "gin-gonic/gin go-chi/chi labstack/echo gofiber/fiber gorilla/mux gorm.io/gorm",
    "Gemfile": "rails sinatra hanami sidekiq solid_queue devise",
    "composer.json": "laravel/framework symfony/framework-bundle doctrine/orm livewire/livewire",
    "pom.xml build.gradle*": (
        "org.springframework.boot io.quarkus io.micronaut io.ktor com.android.application "
        "spring-boot-starter-data-jpa org.hibernate"
    ),
    "*.csproj": "Microsoft.NET.Sdk.Web Microsoft.EntityFrameworkCore MediatR Microsoft.Maui",
    "Cargo.toml": "axum actix-web rocket tokio diesel sqlx sea-orm tauri",
}
"""Package names, by the names of the manifests that may list them."""


def frameworks(snapshot: Snapshot) -> list[str]:
    """Each by the name of its package. Only the manifests nearest the top are read."""
    suffixes = ".json", ".toml", ".txt", "file", ".mod", ".xml", ".gradle", ".kts", ".csproj"
    paths = [path for path in snapshot.workspace.paths() if path.endswith(suffixes)]
    found = []
    for patterns, packages in _FRAMEWORKS.items():
        manifests = [
            path
            for path in paths
            if any(fnmatchcase(basename(path), pattern) for pattern in patterns.split())
            and not (any(role(path)) or is_example(path))
        ]
        nearest = sorted(manifests, key=lambda path: path.count("/"))[:_MOST_MANIFESTS]
        listed = "\n".join(
            line
            for text in snapshot.scan(nearest)
            for line in text.lines
            if not (line.lstrip().startswith(("#", "//")) or line.endswith("// indirect"))
        )
        found += [name for name in packages.split() if _lists(listed, name)]
    return found


def _lists(manifest: str, package: str) -> bool:
    """Whether a name starts a line, a string or an element, or follows a Go module's host."""
    start = r"""(?:^\s*|["'>]|github\.com/|require )"""
    return bool(re.search(rf"(?im){start}{re.escape(package)}(?![\w-]| [a-z]{{2}})", manifest))
