"""ORMs that have no rules. Where one is imported, answers say that tables may be missing."""

from outrider.index.wiring.rows import CSHARP, GO, JAVASCRIPT, JVM, PYTHON, Framework

UNRULED_ORMS = tuple(
    Framework(package, languages, (package,), (), hides="table")
    for languages, packages in (
        (PYTHON, "beanie mongoengine peewee pony.orm pymongo tortoise"),
        (JAVASCRIPT, "@adonisjs/lucid @mikro-orm/core bookshelf kysely"),
        (GO, "entgo.io/ent github.com/uptrace/bun go.mongodb.org/mongo-driver xorm.io/xorm"),
        (JVM, "androidx.room org.jetbrains.exposed org.jooq"),
        (CSHARP, "LinqToDB MongoDB.Driver NHibernate"),
    )
    for package in packages.split()
)
