import pytest
from inline_snapshot import snapshot

from outrider.index.queries import symbols
from outrider.index.queries.hierarchy import implementations
from tests.index.checks import ask, check, check_callers, store_of


def test_outline():
    tree = """
        #- a.rb
        module Shop
          class Core::Cart < Base
            MAX = 3
            Line = Struct.new(:price) do
              def tax = 1
            end
            attr_reader :size
            class << self
              def build = new
            end
            def empty?
              local = @cached = 1
            end
          end
        end
    """
    with store_of(tree) as store:
        found = [f"{s.kind} {s.qualified}" for s in symbols.outline(store.file("a.rb"))]
    assert found == snapshot(
        [
            "module Shop",
            "class Shop.Core.Cart",
            "field Shop.Core.Cart.MAX",
            "class Shop.Core.Cart.Line",
            "method Shop.Core.Cart.Line.price",
            "method Shop.Core.Cart.Line.tax",
            "method Shop.Core.Cart.size",
            "method Shop.Core.Cart.build",
            "method Shop.Core.Cart.empty?",
        ]
    )


DEFINITIONS = {
    "an autoloaded constant, in a namespace that only a folder declares": """
        #- admin/user.rb
        class Admin::User; end
        #            ^^^^
        #- user.rb
        class User; end
        #- app.rb
        Admin::Us$0er.new
    """,
    "an inherited constant before a global one": """
        #- a.rb
        MAX = 1
        class Base; MAX = 2; end
        #           ^^^
        class Cart < Base; def f = MA$0X; end
    """,
    "a reopened class": """
        #- a.rb
        module Shop; class Cart; def pay = to$0tal; end; end
        #- b.rb
        class Shop::Cart; def total; end; end
        #                     ^^^^^
    """,
    "a prepended module before the class, and that before an included one": """
        #- a.rb
        module Early; def run; end; end
        #                 ^^^
        module Late; def run; end; end
        class Job; prepend Early; include Late; def run; end; end
        Job.new.ru$0n
    """,
    "the class methods of a concern": """
        #- a.rb
        module Tagged
          class_methods do
            def tagged; end
        #       ^^^^^^
          end
        end
        class Story; include Tagged; def tagged; end; end
        Story.tag$0ged
    """,
    "a module function": """
        #- a.rb
        module Utils; module_function; def escape; end; end
        #                                  ^^^^^^
        Utils.esc$0ape
    """,
    "what the includer supplies": """
        #- a.rb
        module Helpers; def ok? = sta$0tus == 200; end
        class Response; include Helpers; attr_reader :status; end
        #                                             ^^^^^^
    """,
    "super": """
        #- a.rb
        class Base; def run; end; end
        #               ^^^
        class Job < Base; def run = su$0per; end
    """,
    "a variable before a method, in a heredoc": """
        #- a.rb
        def size; end
        def f(size)
        #     ^^^^
          puts(<<~TEXT, 1)
            #{si$0ze}
          TEXT
        end
    """,
    "an association, through a view's variable": """
        #- app/models/story.rb
        class Story < ActiveRecord::Base; belongs_to :author, class_name: "User"; end
        class User; def karma; end; end
        #               ^^^^^
        #- app/controllers/stories_controller.rb
        class StoriesController; def show = @story = Story.where(id: 1).first; end
        #- app/views/stories/show.html.erb
        <p><%= @story.author.kar$0ma %></p>
    """,
    "no script's function where a library may have the method": """
        #- script.rb
        def render; end
        #- a.rb
        class Page < Rails::Base; def show = ren$0der; end
    """,
}


@pytest.mark.parametrize("case", DEFINITIONS)
def test_definitions(case):
    check(DEFINITIONS[case])


def test_symbols_and_aliases_call_a_method():
    check_callers("""
        #- a.rb
        class Cart
          def to$0tal; end
          alias sum total
          before_save :total            # confirmed
          validates :a, if: :total      # confirmed
          private :total
          def self.total; end
          def pay(other)
            sum                         # confirmed
            send(:total)                # confirmed
            log(total:)                 # confirmed
            other.map(&:total)          # possible
            other.total(1)              # excluded
            Cart.total                  # excluded
          end
        end
        #- Rakefile
        Cart.new.total { 1 }            # confirmed
    """)


def test_new_calls_initialize():
    check_callers("""
        #- a.rb
        class Cart
          def init$0ialize(options = {}); end
          def self.build = new          # confirmed
        end
        class Gift < Cart
          def initialize = super(a: 1)  # confirmed
        end
        #- b.rb
        Cart.new(size: 1)               # confirmed
        Gift.new
    """)


def test_a_setter_is_found_in_a_body_that_was_left_for_later():
    check_callers("""
        #- a.rb
        class Cart
          def si$0ze=(value); end
          def clear
            puts "long enough to be left for later"
            self.size = 0               # confirmed
          end
        end
    """)


def test_a_template_calls_helpers():
    check_callers("""
        #- app/helpers/people_helper.rb
        module PeopleHelper; def init$0ials(person); end; end
        #- app/views/people/show.html.erb
        <%# initials(1) %> <%% initials(2) %>
        <% people.each do |one| -%>
          <%= initials(one) %> # confirmed
        <% end %>
    """)


def test_a_class_that_includes_a_module_is_its_subtype():
    tree = """
        #- a.rb
        module Sh$0ape; end
        class Square; include Shape; end
        #- b.rb
        class Tile < Square; end
    """
    assert [entity.decl.name for entity in ask(implementations, tree)] == ["Square", "Tile"]


def test_a_later_mixin_may_pass_a_call_on():
    check_callers("""
        #- a.rb
        module Stored; def sa$0ve; end; end
        module Checked; def save = super; end       # confirmed
        class Story; include Stored; include Checked; end
        Story.new.save                              # possible
    """)


def test_a_symbol_that_is_sent_with_no_receiver_names_a_top_level_method():
    check_callers("""
        #- a.rb
        def va$0lid; end
        send :valid  # confirmed
    """)
