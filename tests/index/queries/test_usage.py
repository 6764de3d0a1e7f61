from tests.index.checks import check_callers


def test_a_long_name_that_one_family_has_is_enough():
    check_callers("""
        #- a.py
        import library
        class Step:
            def apply_to_state(self, state): ...
        class Rename(Step):
            def apply_to_$0state(self, state): ...
        def run(one):
            one.apply_to_state(1)  # confirmed
            one.apply_to_state(1, 2)  # excluded
            library.load().apply_to_state(1)  # possible
    """)


def test_a_short_name_needs_more_signs():
    check_callers("""
        #- a.py
        class Invoice:
            total = 0
            def to_$0dict(self): ...
        def named(last_invoice):
            last_invoice.to_dict()  # confirmed
        def used(one):
            one.to_dict(), one.total  # confirmed
        def other(frame):
            frame.to_dict(), frame.columns  # possible
        def bare(thing):
            thing.to_dict()  # possible
    """)


def test_of_several_families_the_receiver_must_name_one():
    check_callers("""
        #- a.py
        class Widget:
            def render_$0as_html(self): ...
        class Page:
            def render_as_html(self): ...
        def show(widget, page, thing):
            widget.render_as_html()  # confirmed
            page.render_as_html()  # possible
            thing.render_as_html()  # possible
    """)


def test_a_name_that_may_be_a_library_s_proves_nothing():
    check_callers("""
        #- a.py
        from library import Base
        class View(Base):
            def get_context_$0data(self): ...
        def show(view):
            view.get_context_data()  # possible
    """)
