import pytest

from tests.index.wiring.checks import wiring

TREES = {
    ("job", "nothing found", 1): "#- a.py\nimport huey",
    ("table", "nothing found", 1): "#- a.py\nimport sqlalchemy",
    ("route", "unknown framework", 2): """
        #- a.go
        package a
        import "github.com/danielgtaylor/huma/v2"
    """,
    ("event", "unknown framework", 2): """
        #- a.go
        package a
        import "github.com/ThreeDotsLabs/watermill/message"
    """,
    ("job", "unknown use", 4): """
        #- a.py
        from celery import shared_task
        @shared_task
        def ship(): ...
        shared_task(load())
    """,
    ("event", "model signal", 3): """
        #- a.py
        from django.db.models.signals import post_save
        from django.dispatch import receiver
        @receiver(post_save)
        def saved(): ...
    """,
    ("route", "rewritten", 2): """
        #- next.config.js
        module.exports = {};
        #- middleware.ts
        import { NextResponse } from 'next/server';
        export function middleware(request) { return NextResponse.rewrite(request.url); }
    """,
    ("route", "URL rules", 2): """
        #- A.java
        import org.springframework.web.bind.annotation.GetMapping;
        class A { void chain(HttpSecurity http) { http.authorizeHttpRequests(a -> a); } }
    """,
}


@pytest.mark.parametrize(("kind", "reason", "line"), TREES)
def test_what_is_not_followed_is_a_gap(kind, reason, line):
    gaps = wiring(TREES[kind, reason, line], kind).gaps
    assert [(gap.reason, gap.place.line) for gap in gaps] == [(reason, line)]
