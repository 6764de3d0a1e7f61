from outrider.index.queries.hierarchy import bases, implementations
from outrider.index.queries.symbols import symbol_of
from tests.index.checks import ask

TREE = """
    #- a.py
    class A:
        def run(self): ...
    #- b.py
    from a import A as Base
    class B(Base): ...
    #- c.py
    import b
    class C(b.B):
        def run(self): ...
    class D(C):
        def run(self, fast): ...
"""


def names(query, tree):
    return [symbol_of(entity).qualified for entity in ask(query, tree)]


def test_subclasses_and_overrides_are_transitive():
    assert names(implementations, TREE.replace("class A", "class $0A")) == ["B", "C", "D"]
    assert names(implementations, TREE.replace("run", "$0run", 1)) == ["C.run", "D.run"]


def test_bases_come_nearest_first():
    assert names(bases, TREE.replace("class D", "class $0D")) == ["C", "B", "A"]
    assert names(bases, TREE.replace("run(self, ", "$0run(self, ")) == ["C.run", "A.run"]


def test_a_protocol_is_implemented_without_being_named():
    tree = """
        #- a.py
        class Si$0nk(Protocol):
            def write(self): ...
            def close(self): ...
        #- b.py
        class Log:
            def write(self): ...
            def close(self): ...
        class Half:
            def write(self): ...
    """
    assert names(implementations, tree) == ["Log"]


def test_many_subclasses_at_once():
    children = "".join(f"class B{n}(A): ...\n" for n in range(20))
    tree = f"#- a.py\nclass $0A: ...\n{children}#- c.py\nfrom a import B7\nclass C(B7): ...\n"
    assert names(implementations, tree)[19:] == ["B19", "C"]


def test_a_name_declared_twice_in_a_class_does_not_override_itself():
    tree = """
        #- a.py
        class A:
            if TYPE_CHECKING:
                run: Callback
            else:
                def run(self): ...
        class Plain(A): ...
        class Own(A):
            def run(self, fast): ...
    """
    for declared in ("run(self)", "run: "):
        assert names(implementations, tree.replace(declared, f"$0{declared}")) == ["Own.run"]
    [base] = ask(bases, tree.replace("run(self, ", "$0run(self, "))
    assert base.decl.kind == "method"


def test_a_field_is_implemented_only_by_naming_its_interface():
    tree = """
        #- a.ts
        interface Row { $0id: number }
        class User implements Row { id = 0 }
        class Timer { id = 0 }
    """
    assert names(implementations, tree) == ["User.id"]


def test_go_wants_a_method_with_as_many_parameters():
    tree = """
        #- a.go
        package a
        type $0Mover interface { Move(int, int) }
        type Piece struct{}
        func (Piece) Move(x, y int) {}
        type File struct{}
        func (File) Move(to string) {}
        type Turn struct{ Move func(int, int) }
    """
    assert names(implementations, tree) == ["Piece"]


def test_java_subtypes_are_followed_within_a_file_and_back_into_it():
    tree = """
        #- A.java
        interface $0A<T> {}
        class C extends B {}
        class D extends C {}
        class Other extends Thread { A<String> a; }
        #- B.java
        class B implements A<String> {}
    """
    assert sorted(names(implementations, tree)) == ["B", "C", "D"]
