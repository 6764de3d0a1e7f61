import pytest

from outrider.index.queries import accounting, hierarchy, symbols
from outrider.index.storage.worker import extract
from tests.index.checks import ask, check, check_callers


def test_a_package_spans_the_files_with_its_clause():
    check("""
        #- a.go
        package shop
        func f() { m$0in() }
        #- b.go
        // The package main is elsewhere.
        package shop
        func min() {}
        //   ^^^
        #- b_test.go
        package shop_test
        func min() {}
        #- gen.go
        //go:build ignore

        package shop
        func min() {}
        #- sub/c.go
        package shop
        func min() {}
    """)


def test_an_import_is_found_by_the_module_path():
    check("""
        #- go.mod
        module example.com/shop/v10 // the root
        #- cart.go
        package shop
        func New() {}
        //   ^^^
        #- cmd/main.go
        package main
        import "example.com/shop/v10"
        func main() { shop.N$0ew() }
    """)


def test_an_outside_import_is_not_a_folder_of_that_name():
    check("""
        #- go.mod
        module shop
        #- errors/e.go
        package errors
        func New() {}
        #- a.go
        package shop
        import "errors"
        func f() { errors.N$0ew() }
    """)


def test_an_import_may_be_renamed():
    check("""
        #- go.mod
        module m
        #- cart/cart.go
        package basket
        func New() {}
        //   ^^^
        #- main.go
        package main
        import c "m/cart"
        func main() { c.N$0ew() }
    """)


def test_a_dot_import_gives_bare_names():
    check("""
        #- go.mod
        module m
        #- cart/cart.go
        package basket
        func New() {}
        //   ^^^
        #- main.go
        package main
        import . "m/cart"
        func main() { N$0ew() }
    """)


def test_a_package_may_be_named_unlike_its_folder():
    check("""
        #- go.mod
        module m
        #- cart/cart.go
        package basket
        func New() {}
        //   ^^^
        #- main.go
        package main
        import "m/cart"
        func main() { basket.N$0ew() }
    """)


def test_a_workspace_replacement_outranks_the_modules_own():
    check("""
        #- go.work
        use ./app
        replace example.com/lib => ./fork
        #- app/go.mod
        module app
        replace (
            example.com/lib v1.0.0 => ../lib
        )
        #- app/main.go
        package main
        import "example.com/lib"
        func main() { lib.R$0un() }
        #- lib/go.mod
        module example.com/lib
        #- lib/a.go
        package lib
        func Run() {}
        #- fork/a.go
        package lib
        func Run() {}
        //   ^^^
    """)


def test_a_vendored_package_is_found():
    check("""
        #- vendor/example.com/lib/a.go
        package lib
        func Run() {}
        //   ^^^
        #- main.go
        package main
        import "example.com/lib"
        func main() { lib.R$0un() }
    """)


def test_a_parameter_does_not_hide_the_package_of_its_type():
    check("""
        #- go.mod
        module m
        #- cart/cart.go
        package cart
        type Cart struct{}
        #- cart/total.go
        package cart
        func (c *Cart) Total() {}
        //             ^^^^^
        #- main.go
        package main
        import "m/cart"
        func f(cart *cart.Cart) { cart.To$0tal() }
    """)


def test_each_build_has_its_own_method():
    check("""
        #- a.go
        package p
        type File struct{}
        func f(x File) { x.re$0ad() }
        #- a_linux.go
        package p
        func (File) read() {}
        //          ^^^^
        #- a_windows.go
        package p
        func (File) read() {}
        //          ^^^^
    """)


def test_the_shallowest_embedded_member_wins():
    check("""
        #- a.go
        package p
        type Deep struct{}
        func (Deep) Run() {}
        type A struct{ Deep }
        type B struct{}
        func (*B) Run() {}
        //        ^^^
        type C struct { A; *B }
        func f(c C) { c.R$0un() }
    """)


def test_a_short_declaration_reuses_a_name_of_its_block():
    check("""
        #- a.go
        package p
        func f() (err error) {
        //        ^^^
            a, err := g()
            if err := g(); a {}
            return e$0rr
        }
    """)


def test_a_literal_key_is_a_field():
    check("""
        #- a.go
        package p
        type Row struct{ size int }
        //               ^^^^
        var size = 1
        var rows = map[string][]*Row{"a": {{si$0ze: size}}}
    """)


@pytest.mark.parametrize(
    "body",
    [
        "t := T{}; t.Run()",
        "var t *T; (*t).Run()",
        "new(T).Run()",
        "make([]T, 1)[0].Run()",
        "append([]T{}, T{})[1:][0].Run()",
        "_, t := pair(); t.Run()",
        't, ok := h.byName["a"]; t.Run()',
        "for _, t := range h.byName { t.Run() }",
        "for t := range h.queue { t.Run() }",
        "for _, t := range h.list { t.Run() }",
        "for t := range h.all { t.Run() }",
        "for _, c := range []struct{ t T }{} { c.t.Run() }",
        "select { case t := <-h.queue: t.Run() }",
        "x.(*T).Run()",
        "if t, ok := x.(T); ok { t.Run() }",
        "switch x := x.(type) { case Holder: _ = x; case *T: x.Run() }",
        "{ h := h.list[0]; h.Run() }",
        "{ h := T{}; _ = h }; h.list[0].Run()",
        "h.build().Run()",
        "func() T { return T{} }().Run()",
        "rest[0].Run()",
        "(*T)(nil).Run()",
        "(*T).Run(nil)",
        "Alias{}.Run()",
        "const ( a T = iota; b; ); b.Run()",
        "Box[T]{}.Get().Run()",
        "struct{ Box[T] }{}.Get().Run()",
        "first(h.list).Run()",
        "zero[T]().Run()",
        "first[T](nil).Run()",
        "apply(1, func(int) T { return 0 }).Run()",
    ],
)
def test_the_type_of_a_receiver(body):
    check(
        """
        #- a.go
        package p
        import "iter"
        type T int
        func (t *T) Run() {}
        //          ^^^
        type Alias = T
        type List []T
        type Builder func() T
        type Holder struct {
            byName map[string]T; queue chan T; list List; build Builder; all iter.Seq[T]
        }
        func (Holder) Run() {}
        type Box[V any] struct{ held V }
        func (b Box[W]) Get() W { return b.held }
        func pair() (Holder, T)
        func first[V any](all []V) V
        func zero[V any]() V
        func apply[A, B any](a A, f func(A) B) B
        func f(h Holder, x any, rest ...T) { BODY }
    """.replace("BODY", body.replace(".Run", ".R$0un"))
    )


def test_a_methods_type_parameter_has_the_bound_of_its_types():
    check("""
        #- a.go
        package p
        type Runner interface{ Run() }
        //                     ^^^
        type Pool[R Runner] struct{}
        func (p *Pool[X]) add(x X) { x.R$0un() }
    """)


def test_only_interfaces_dispatch():
    check_callers("""
        #- a.go
        package p
        import ("io"; "os")
        type Base struct{}
        func (Base) Close() {}
        type File struct{ Base }
        func (File) Cl$0ose() {}
        type Disk struct{ File }
        func (Disk) Sync() {}
        type Syncer interface { Close(); Sync() }
        type Door interface { Close(); Lock() }
        type Wrapper struct{ Syncer }
        func f(b Base, d Disk, s Syncer, door Door, w Wrapper, c io.Closer) {
            d.Close() // confirmed
            s.Close() // confirmed
            w.Close() // confirmed
            c.Close() // possible
            b.Close() // excluded
            door.Close() // excluded
            os.Close() // excluded
        }
    """)


def test_implementations_include_those_by_embedding():
    found = ask(
        hierarchy.implementations,
        """
        #- a.go
        package p
        type No$0de interface { Children(); Kind() }
        type Base struct{}
        func (Base) Children() {}
        #- b.go
        package p
        type Leaf struct{ Base }
        func (Leaf) Kind() {}
        #- c.go
        package p
        type Other struct{}
        func (Other) Kind() {}
    """,
    )
    assert [symbols.symbol_of(entity).qualified for entity in found] == ["Leaf"]


def test_uses_of_a_field():
    found = ask(
        accounting.references,
        """
        #- a.go
        package p
        type T struct{ si$0ze int }
        func (t T) grow() { t.size++; print(t.size); _ = T{size: 1} }
    """,
    )
    assert [(r.use, r.within.qualified) for r in found] == [
        ("assigned", "T.grow"),
        ("passed", "T.grow"),
        ("assigned", "T.grow"),
    ]


def test_source_cut_anywhere_gives_facts():
    source = b"""package p
        import (x "a/b"; . "c"; "d")
        type S[T any] struct { *x.B; a, b func(...T) (n int) }
        func (s *S[T]) m() {
            switch v := x.(type) { case *A, nil: F[T](v) }
            for k, v := range []T{{a: 1}} { const c = <-k }
        }"""
    assert all(extract("go", source[:end]).scopes for end in range(len(source)))


def test_the_standard_library_imports_its_own_packages():
    check("""
        #- go.mod
        module std
        #- fmt/errors.go
        package fmt
        func Errorf() {}
        //   ^^^^^^
        #- os/file.go
        package os
        import "fmt"
        func open() { fmt.$0Errorf() }
    """)
