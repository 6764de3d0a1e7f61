import pytest
from inline_snapshot import snapshot

from outrider.index.queries import symbols
from outrider.index.queries.accounting import callers
from outrider.index.storage import words
from tests.index.checks import ask, check, check_callers, store_of


def outline(path, source):
    with store_of({path: source}) as store:
        found = symbols.outline(store.file(path))
    return [f"{s.kind} {s.qualified}" for s in found]


def test_outline_of_c():
    source = """#!/usr/bin/tcc -run
#define MAX 3
#define TWICE(x) ((x) * 2)
/*
#define NOT_HERE 1 */
typedef struct cart { int size; union { int a; }; } __packed cart_t;
typedef struct { void (*hook)(int); } hooks;
enum color { RED };
API int (tax) (int);
int rate(int) __PURE __nonnull ((1));
static int count __read_mostly = 1;
static DEFINE_MUTEX(lock);
#if 0
int gone(void);
#endif
#ifdef WIDE
static long __init total(char __user *text) {
#else
static int total(char *text) {
#endif
  int local = 1;
}
SYSCALL_DEFINE1(close, int, fd)
{
}
"""
    assert outline("a.c", source) == snapshot(
        [
            "variable MAX",
            "function TWICE",
            "class cart",
            "field cart.size",
            "field cart.a",
            "type cart_t",
            "field hooks.hook",
            "class hooks",
            "enum color",
            "field color.RED",
            "function tax",
            "function rate",
            "variable count",
            "variable lock",
            "function total",
            "function close",
        ]
    )


def test_outline_of_cpp():
    source = """namespace shop {
template <class T>
class SHOP_API Cart : public Base {
  int size GUARDED_BY(mutex), *items;
  COMPARE(Equal, ==)
  Cart();
  T &first() const REQUIRES(mutex) { return at(0); }
  bool operator == (const Cart &);
};
using Id = int;
}
template <class T>
int *shop::Cart<T>::total(int n) { Lock held(guard); }
Cart::~Cart() {}
TEST_F(CartTest, IsEmpty) {}
"""
    assert outline("a.cpp", source) == snapshot(
        [
            "module shop",
            "class shop.Cart",
            "field shop.Cart.size",
            "field shop.Cart.items",
            "method shop.Cart.Cart",
            "method shop.Cart.first",
            "method shop.Cart.operator==",
            "type shop.Id",
            "method shop.Cart.total",
            "method Cart.~Cart",
            "function CartTest.IsEmpty",
        ]
    )


def test_a_call_leads_past_the_prototype_and_other_files_statics():
    check("""
        #- include/shop/tax.h
        int tax(int);
        #- tax.c
        int tax(int amount) { return 1; }
        //  ^^^
        #- other.c
        static int tax(int amount) { return 2; }
        #- main.c
        #include <shop/tax.h>
        int main(void) { return t$0ax(1); }
    """)


def test_includes_choose_among_headers():
    check_callers("""
        #- audio/level.h
        static inline int sc$0ale(int value) { return 2; }
        #- audio/all.h
        #include "level.h"
        #- video/size.h
        static inline int scale(int value) { return 1; }
        #- speaker.c
        #include "audio/all.h"
        int louder(void) { return scale(1); } // confirmed
        #- screen.c
        #include "video/size.h"
        int smaller(void) { return scale(1); } // excluded
    """)


def test_calls_in_macros_and_through_stored_pointers():
    check_callers("""
        #- ops.h
        struct ops { int (*start)(void); int (*stop)(void); int (*undo)(void); };
        #- disk.c
        #include "ops.h"
        static int sp$0in(void) { return 0; }
        #define AGAIN(x) do { x##_count++; \\
            spin(); } while (0) // confirmed
        struct ops named = { .start = spin }, listed[] = { { 0, spin } };
        #- main.c
        #include "ops.h"
        void run(struct ops *ops) {
            ops->start(); // possible
            ops->stop(); // possible
            ops->undo();
        }
    """)


def test_a_field_through_typedefs_and_a_late_body():
    check("""
        #- api.h
        typedef struct cart cart;
        #- cart.c
        #include "api.h"
        struct cart { struct { int size; } parts[2]; };
        //                         ^^^^
        int size(cart *all)
        {
            cart *one = all;
            each(one, all) {
                return one->parts[0].si$0ze;
            }
        }
    """)


def test_virtual_calls_reach_an_out_of_line_override():
    check_callers("""
        #- shape.h
        namespace art {
        struct Shape { virtual int area(int scale = 1) const = 0; };
        struct Ring : Shape { int area(int scale = 1) const override; int area(char *); };
        struct Plot { int area(); };
        }
        #- ring.cc
        #include "shape.h"
        int art::Ring::ar$0ea(int scale) const { return 1; }
        #- main.cc
        #include "shape.h"
        using namespace art;
        void draw(std::unique_ptr<Shape> shape, std::vector<Ring *> rings, Plot plot) {
            shape->area(); // confirmed
            for (auto ring : rings) ring->area(2); // confirmed
            rings[0]->area("text"); // excluded
            plot.area(); // excluded
        }
    """)


@pytest.mark.parametrize(
    "use",
    [
        "Box<Item> box(a, b); box.get().we$0igh();",
        "std::make_shared<Item>()->we$0igh();",
        "static_cast<Item *>(a)->we$0igh();",
        "std::map<int, Item> all; for (auto &pair : all) pair.second.we$0igh();",
        "first<Item>().we$0igh();",
    ],
)
def test_types_are_followed(use):
    check(f"""
        #- a.cc
        struct Item {{ int weigh(); }};
        //                ^^^^^
        template <class T> struct Box {{ T &get(); }};
        template <class T> T first();
        void run() {{ {use} }}
    """)


def test_a_nested_class_that_a_source_file_defines():
    check("""
        #- table.h
        namespace db { class Table { struct Rep; Rep *rep; void open(); }; }
        #- table.cc
        #include "table.h"
        namespace db {
        struct Table::Rep { void load(); };
        //                       ^^^^
        void Table::open() { rep->lo$0ad(); }
        }
    """)


def test_constructors_are_called_by_declarations_and_subclasses():
    check_callers("""
        #- a.cc
        struct Lock { Lo$0ck(int *mutex); Lock(int *mutex, int wait); };
        struct Timed : Lock { Timed(int *m) : Lock(m) {} }; // confirmed
        void run(int *mutex) {
            Lock held(mutex); // confirmed
            new Lock(mutex); // confirmed
            Lock other(mutex, 1); // excluded
        }
    """)


def test_a_function_defined_with_its_namespace():
    check_callers("""
        #- log.h
        namespace app::log { void warn(const char *, ...); void warn(const char *, va_list); }
        #- log.cc
        #include "log.h"
        void app::log::wa$0rn(const char *text, ...) {}
        #- main.cc
        #include "log.h"
        namespace app { void run(va_list rest) {
            log::warn("%s", unknown()); // confirmed
            log::warn("%s", rest); // excluded
        } }
    """)


def test_plain_calls_need_no_parse_and_a_local_still_hides_the_function():
    check_callers("""
        #- a.c
        void dr$0op(void *);
        void plain(void *one)
        {
            puts("drop(it)");
            if (one) drop(one); // confirmed
        }
        void hidden(void *one)
        {
            void (*drop)(void *) = other;
            drop(one); // excluded
        }
    """)


def test_a_platforms_spelling_of_a_library_function_is_not_its_definition():
    check("""
        #- a.c
        #ifdef _WIN32
        #define chdir _chdir
        #endif
        void run(void) { ch$0dir("/"); }
    """)


def test_macros_for_try_noexcept_and_inline_do_not_end_a_class():
    check_callers("""
        #- log.h
        class Log {
          Log(Log &&other) LIB_NOEXCEPT;
          void write() {
            LIB_TRY {
              std::string text;
              sink();  // confirmed
            }
            LIB_CATCH(text)
          }
          std::shared_ptr<Log> copy();
          void si$0nk();
        };
        #- log.cc
        #include "log.h"
        LIB_INLINE Log::Log(Log &&other) LIB_NOEXCEPT : size_(1) {
          sink();  // confirmed
        }
        LIB_INLINE std::shared_ptr<Log> Log::copy() {
          sink();  // confirmed
        }
    """)


@pytest.mark.slow
def test_a_function_in_a_field_with_a_very_common_name_has_its_callers():
    tree = {f"other/{n}.c": "/* open */" for n in range(1_001)} | {
        "ops.h": "struct ops { int (*open)(void); };",
        "disk.c": '#include "ops.h"\nint disk_$0open(void) {}\nstruct ops o={ .open = disk_open };',
        "use.c": '#include "ops.h"\nvoid use(struct ops *o) { o->open(); }',
    }
    assert [use.span.path for use in ask(callers, tree).possible] == ["use.c"]


def test_what_is_included_is_found_with_no_pass_over_a_large_tree(monkeypatch):
    monkeypatch.setattr(words, "SCANNED_BYTES", 1)
    monkeypatch.setattr(words.Words, "holding", None)
    check("""
        #- near.h
        struct cart { int total; };
        //                ^^^^^
        #- far.h
        struct cart { int total; };
        #- main.c
        #include "near.h"
        int sum(struct cart *one) { return one->to$0tal; }
    """)


def test_testing_a_field_is_no_call_of_what_it_holds():
    tree = """
        #- a.c
        struct ops { int (*init)(void); };
        int st$0art(void) {}
        struct ops all = { .init = start };
        void run(void) {
            if (unknown()->init)
                unknown()->init();
        }
    """
    assert [use.span.line for use in ask(callers, tree).possible] == [6]
