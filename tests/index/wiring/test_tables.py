"""Tables. In a fixture, a line that is an end says so in a comment, such as `~ writes users`."""

import re

import pytest

from outrider.index.wiring import queries
from tests.index.wiring.checks import check, snapshot_of, wiring
from tests.trees import parse_tree


def check_ends(tree):
    """The ends are exactly those that the comments give. A possible one has `?` after it."""
    wanted = {
        (path, number, end)
        for path, text in parse_tree(tree).items()
        for number, line in enumerate(text.splitlines(), 1)
        for end in re.findall(r"(?:declares|writes|reads) \w+\??", line.partition("~")[2])
    }
    found = {
        (end.path, end.line, f"{end.role} {wire.name}" + "?" * (not end.confirmed))
        for wire in wiring(tree, "table").wires
        for end in wire.ends
    }
    assert sorted(found) == sorted(wanted)


def test_sql_in_strings_and_files():
    check_ends("""
        #- schema.sql
        CREATE TABLE IF NOT EXISTS public."orders" (id int); -- ~ declares orders
        create table users (id int); -- ~ declares users
        -- DELETE FROM orders
        INSERT INTO users VALUES (1); -- ~ writes users
        INSERT INTO users VALUES (2);
        UPDATE o SET paid = 1 FROM orders o; -- ~ writes orders, reads orders
        #- query.sql
        -- name: Purge :exec
        DELETE FROM users; -- ~ writes users
        #- store.go
        package store
        const table = "orders"
        func run() {
            db.Query(`WITH recent AS (SELECT extract(year from made) FROM unnest($1))
                SELECT 'from text' FROM recent, ORDERS o -- ~ reads orders
                JOIN users ON true FOR UPDATE OF o -- ~ reads users
            `)
            db.Exec("update " + table + " set paid = 1") // ~ writes orders
            builder.Insert("users") // ~ writes users?
            queries.Purge() // ~ writes users
            log("Select one from users, or update users later")
            // SELECT * FROM users
        }
    """)


def test_django():
    check_ends("""
        #- shop/models.py
        from django.db import models
        class Base(models.Model):
            class Meta:
                abstract = True
        class Order(Base): ...  # ~ declares shop_order
        class Line(Base):  # ~ declares lines
            order = models.ForeignKey(Order, related_name="lines")
            class Meta:
                db_table = "lines"
        #- shop/migrations/0001.py
        from django.db import migrations
        migrations.CreateModel(name="Line")  # ~ declares lines
        #- shop/views.py
        from django.views.generic import CreateView, ListView
        from shop.models import Order
        class New(CreateView):  # ~ writes shop_order?
            model = Order
        class Every(ListView[Order]):
            model = Order
        def pay(line, options):
            order = Order.objects.filter(paid=False).first()  # ~ reads shop_order
            order.lines.filter(free=True).delete()  # ~ writes lines
            order.save()  # ~ writes shop_order
            order.data.update(options)
            line.save()  # ~ writes lines?
    """)


def test_sqlalchemy():
    check_ends("""
        #- app.py
        from alembic import op
        from sqlmodel import SQLModel, select
        class Shape(SQLModel): ...
        class Item(Shape, table=True): ...  # ~ declares item
        op.create_table("item")  # ~ declares item
        def create(session, seen):
            session.add(Item())  # ~ writes item
            seen.add(Item())
        def rename(session):
            item = session.exec(select(Item)).one()  # ~ reads item
            item.name = "new"
            session.commit()  # ~ writes item?
    """)


JPA = """
    #- App.java
    import jakarta.persistence.*;
    import org.springframework.data.jpa.repository.JpaRepository;
    @Entity @Table(name = "owners") class Owner { // ~ declares owners
        @OneToMany(cascade = CascadeType.ALL) List<PetVisit> visits;
    }
    @Entity class PetVisit {} // ~ declares pet_visit
    interface Owners extends JpaRepository<Owner, Integer> {
        @Query("SELECT v FROM PetVisit v") List<PetVisit> every(); // ~ reads pet_visit
    }
    class App {
        void run(Owners owners, List<Owner> list) {
            owners.save(list.remove(0)); // ~ writes owners, writes pet_visit?
        }
    }
"""


def test_jpa():
    check_ends(JPA)


def test_a_table_is_found_by_its_model():
    check(JPA, "owners\n  declares App.java:3\n  writes App.java:12", "table", "Owner")


def test_active_record():
    check_ends("""
        #- db/schema.rb
        create_table "github_users" # ~ declares github_users
        #- app/models/all.rb
        class GitHubUser < ActiveRecord::Base # ~ declares github_users
          has_many :stories, dependent: :destroy
          def leave
            stories.where(old: true).update_all(gone: true) # ~ writes stories
            stories.pluck(:id).delete(1) # ~ reads stories
            destroy # ~ writes github_users, writes stories?
          end
        end
        class Story < ActiveRecord::Base; end # ~ declares stories
        class Poll < Story; end
        Poll.create! # ~ writes stories
    """)


def test_javascript():
    check_ends("""
        #- schema.prisma
        model PageView { // ~ declares views
          @@map("views")
        }
        #- prisma.ts
        db.pageView.create({ data }) // ~ writes views
        cache.pageView.delete(key)
        #- typeorm.ts
        import { Entity, Repository } from "typeorm"
        @Entity() class UserRole {} // ~ declares user_role
        const grant = (roles: Repository<UserRole>) => roles.save({}) // ~ writes user_role
        #- drizzle.ts
        import { pgTable } from "drizzle-orm/pg-core"
        const todo = pgTable("tasks", {}) // ~ declares tasks
        db.insert(todo) // ~ writes tasks
        db.query.todo.findMany() // ~ reads tasks
        #- sequelize.js
        const { Model } = require("sequelize")
        class Person extends Model {} // ~ declares People
        Person.init({}, { sequelize })
        Person.findAll() // ~ reads People
        #- knex.js
        const knex = require("knex")({})
        knex.schema.createTable("tags") // ~ declares tags
        knex("tags as t").where({ id }).del() // ~ writes tags
        #- mongoose.js
        const mongoose = require("mongoose")
        const Note = mongoose.model("Note", schema) // ~ declares notes
        new Note().save() // ~ writes notes
    """)


def test_gorm():
    check_ends("""
        #- store.go
        package store
        import "gorm.io/gorm"
        type APIKey struct{} // ~ declares api_keys
        type Count struct{}
        func save(db *gorm.DB, row any) { db.Save(row) }
        func run(db *gorm.DB) {
            var keys []APIKey
            db.Where("live").Find(&keys) // ~ reads api_keys
            db.Model(&APIKey{}).Find(&Count{}) // ~ reads api_keys
            save(db, &APIKey{}) // ~ writes api_keys
        }
    """)


def test_entity_framework():
    check_ends("""
        #- Shop.cs
        using Microsoft.EntityFrameworkCore;
        class Item {} // ~ declares catalog
        class Brand { List<Item> items; } // ~ declares Brands
        class Shop : DbContext {
            public DbSet<Brand> Brands { get; set; }
            void Build(ModelBuilder builder) => builder.Entity<Item>().ToTable("catalog");
            void Run(List<Brand> seen) {
                Set<Item>().Add(new Item()); // ~ writes catalog
                Brands.Remove(seen[0]); // ~ writes Brands, writes catalog?
                seen.Add(Brands.Where(b => true).First()); // ~ reads Brands
            }
        }
    """)


def test_php():
    check_ends(r"""
        #- eloquent.php
        <?php
        use Illuminate\Database\Eloquent\Model;
        class Song extends Model {} // ~ declares songs
        class Album extends Model { // ~ declares records
            protected $table = 'records';
            function songs() { return $this->hasMany(Song::class); }
        }
        Album::find(1)->songs()->create([]); // ~ reads records, writes songs
        DB::table('songs')->get(); // ~ reads songs
        #- BaseModel.php
        <?php
        class BaseModel extends \Illuminate\Database\Eloquent\Model {}
        #- Band.php
        <?php
        class Band extends BaseModel {} // ~ declares bands
        #- Entity/doctrine.php
        <?php
        use Doctrine\ORM\Mapping as ORM;
        #[ORM\Entity] class BlogPost {} // ~ declares blog_post
        /** @ORM\Entity @ORM\Table(name="labels") */
        class Tag {} // ~ declares labels
        $em->persist(new BlogPost()); // ~ writes blog_post
        $em->getRepository(Tag::class)->findAll(); // ~ reads labels
    """)


def test_rust():
    check_ends("""
        #- src/main.rs
        diesel::table! { users (id) { id -> Int4, } } // ~ declares users
        fn run() {
            diesel::delete(users::table.find(1)); // ~ writes users
            users::table.filter(live).load(conn); // ~ reads users
            sqlx::query!("insert into logs (id) values ($1)", 1); // ~ writes logs
            cake::Entity::find(); // ~ reads cakes
            cake::ActiveModel { id }.insert(db); // ~ writes cakes
        }
        #- src/cake.rs
        use sea_orm::entity::prelude::*;
        #[sea_orm(table_name = "cakes")]
        pub struct Model {} // ~ declares cakes
    """)


def test_says_that_an_orm_has_no_rules():
    gaps = wiring("#- app.py\nimport peewee\n", "table").gaps
    assert [(gap.reason, gap.name) for gap in gaps] == [("unknown framework", "peewee")]


@pytest.mark.parametrize("patch", ["module Extra; end", "class Base; def extra; end; end"])
def test_models_where_the_project_reopens_active_record(patch):
    tree = f"""
        #- config/patch.rb
        module ActiveRecord
          {patch}
        end
        #- app/vote.rb
        class Vote < ActiveRecord::Base; end
        Vote.create!
    """
    check(tree, "votes\n  declares app/vote.rb:1\n  writes app/vote.rb:2", "table")


def test_a_table_name_between_the_applications_prefix_and_suffix():
    tree = """
        #- principal.rb
        class Principal < ActiveRecord::Base
          self.table_name = "#{table_name_prefix}users#{table_name_suffix}"
        end
    """
    check(tree, "users\n  declares principal.rb:1", "table")


def test_a_sentence_with_a_word_of_sql_in_capitals_makes_no_table():
    tree = """
    #- mail.py
    import sqlite3
    log("failed to create User: no FROM address found")
    run("SELECT id FROM users")
    """
    check(tree, "users\n  reads mail.py:3?", kind="table")


def test_gorm_knows_the_items_of_a_slice_that_is_made():
    tree = """
    #- a.go
    package a
    import "gorm.io/gorm"
    type Vote struct{}
    func all(db *gorm.DB) {
        votes := make([]Vote, 0)
        db.Find(&votes)
    }
    """
    check(tree, "votes\n  declares a.go:3\n  reads a.go:6", kind="table")


def test_a_pivots_table_is_singular():
    tree = r"""
    #- a.php
    <?php
    use Illuminate\Database\Eloquent\Relations\Pivot;
    class RoleUser extends Pivot {}
    RoleUser::max('id');
    """
    check(tree, "role_user\n  declares a.php:3\n  reads a.php:4", kind="table")


def test_less_common_queries_are_reads():
    tree = """
    #- A.java
    import jakarta.persistence.*;
    @Entity class Pet {}
    interface Pets extends JpaRepository<Pet, Long> {}
    class A { void a(Pets pets) { pets.getPetByName("a"); } }
    #- B.cs
    using Microsoft.EntityFrameworkCore;
    class Cat {}
    class Db : DbContext { public DbSet<Cat> Cats { get; set; } }
    class B { void Run(Db db) { db.Cats.MaxAsync(c => c.Id); } }
    #- c.rb
    class Dog < ActiveRecord::Base; end
    Dog.find_sole_by(id: 1)
    """
    expected = """
        pet
          declares A.java:2
          reads A.java:4
        Cats
          declares B.cs:2
          reads B.cs:4
        dogs
          declares c.rb:1
          reads c.rb:2
        """
    check(tree, expected, kind="table")


def test_a_migration_shows_that_a_word_has_no_plural():
    tree = r"""
    #- a.php
    <?php
    use Illuminate\Database\Eloquent\Model;
    class Emoji extends Model {}
    Emoji::all();
    Schema::create('emoji', fn () => 1);
    DB::table('information_schema.columns')->get();
    """
    check(tree, "emoji\n  declares a.php:3\n  declares a.php:5\n  reads a.php:4", kind="table")


def test_relations_of_traits_and_abstract_bases_and_their_pivots():
    check_ends(r"""
        #- app.php
        <?php
        use Illuminate\Database\Eloquent\Model;
        class Vote extends Model {} // ~ declares votes
        class Tag extends Model {} // ~ declares tags
        trait Tagged { function tags() { return $this->belongsToMany(Tag::class); } }
        abstract class Text extends Model {
            function votes() { return $this->morphMany(Vote::class, 'on'); }
        }
        class Post extends Text { use Tagged; } // ~ declares posts
        class Poll { function votes() {} }
        Schema::create('post_tag', fn () => 1); // ~ declares post_tag
        function clear(Text $text, Post $post, Poll $poll, $any) {
            $text->votes()->delete(); // ~ writes votes
            $any->votes()->delete(); // ~ writes votes?
            $poll->votes()->delete();
            $post->tags()->detach(); // ~ writes post_tag
        }
    """)


def test_a_pivot_is_read_and_written_through_its_relation():
    check_ends(r"""
        #- app.php
        <?php
        use Illuminate\Database\Eloquent\{Builder, Model};
        class Tag extends Model { // ~ declares tags
            function scopeLive(Builder $query): Builder {}
        }
        class Post extends Model { // ~ declares posts
            function tags() { return $this->belongsToMany(Tag::class); }
            function pins() { return $this->belongsToMany(Tag::class, 'pinned'); }
            function marks() { return $this->morphToMany(Tag::class, 'markable'); }
        }
        Schema::create('post_tag', fn () => 1); // ~ declares post_tag
        Schema::create('pinned', fn () => 1); // ~ declares pinned
        Schema::create('markables', fn () => 1); // ~ declares markables
        function edit(Post $post, Tag $tag) {
            $post->tags()->save($tag); // ~ writes post_tag, writes tags
            $post->pins()->sync([]); // ~ writes pinned
            $post->marks()->attach(1); // ~ writes markables
            $post->tags()->live()->get(); // ~ reads post_tag, reads tags
            foreach ($post->pins as $one) { // ~ reads pinned
                $one->save(); // ~ writes tags
            }
            Post::with('tags:id')->get(); // ~ reads posts, reads post_tag
        }
    """)


def test_a_base_models_own_methods_write_the_table_of_the_model_they_are_called_on():
    check_ends("""
        #- app.ts
        import { Model, Table } from "sequelize-typescript";
        class Base extends Model {
          keep() { return this.save(); }
          keepTwice() { this.keep(); }
          tell() { this.log.save(); }
          static ensure<M>(this: ModelStatic<M>) { return this.findOne() ?? this.create(); }
          static page() { return this.findAll(); }
          static purge(narrow) { narrow(this.findAll()).destroy(); }
        }
        @Table({ tableName: "notes" })
        class Note extends Base {} // ~ declares notes
        @Table({ tableName: "drafts" })
        class Draft extends Base { keep() {} } // ~ declares drafts
        function edit(note: Note, draft: Draft, other: Set<string>) {
          note.keep(); // ~ writes notes
          note.keepTwice(); // ~ writes notes
          note.tell();
          draft.keep(); // ~ writes drafts?
          other.keep();
          Note.ensure(); // ~ writes notes
          Note.page(); // ~ reads notes
        }
        function tidy() { Note.purge(); } // ~ writes notes?
    """)


def test_a_mixin_that_adds_itself_to_the_session():
    check_ends("""
        #- app.py
        from flask_sqlalchemy import SQLAlchemy
        db = SQLAlchemy()
        class Stored:
            def store(self):
                db.session.add(self)
        class Note(Stored, db.Model):  # ~ declares notes
            __tablename__ = "notes"
        def edit(note: Note):
            note.store()  # ~ writes notes
    """)


def test_a_django_model_with_a_librarys_base():
    check_ends("""
        #- shop/models.py
        from django.db import models
        from softly import Deletable
        class Memo(Deletable):  # ~ declares shop_memo
            text = models.TextField()
        class Lower(models.Func):
            output_field = models.TextField()
        Memo.objects.create()  # ~ writes shop_memo
    """)


def test_a_repository_whose_model_is_not_its_first_argument():
    check_ends("""
        #- app.py
        from sqlmodel import SQLModel
        class Shape: ...
        class Item(SQLModel, table=True): ...  # ~ declares item
        class Repository[S, M]: ...
        def drop(items: Repository[Shape, Item]):
            items.delete(1)  # ~ writes item
    """)


def test_a_new_row_that_is_handed_on_may_be_written():
    check_ends("""
        #- Shop.cs
        using Microsoft.EntityFrameworkCore;
        class Item { public int Size; } // ~ declares Items
        class Shop : DbContext {
            public DbSet<Item> Items { get; set; }
            void Keep(Item item) { Items.Attach(item); } // ~ writes Items?
            void Order(Cart cart) { cart.Lines.Add(new Item() { Size = 1 }); } // ~ writes Items?
            void Show(Page page) { page.Draw(new Item()); }
        }
    """)


def test_a_write_points_to_where_its_row_is_made():
    tree = """
        #- app.py
        from sqlmodel import SQLModel
        class Item(SQLModel, table=True): ...
        def create(session):
            item = Item(size=1)
            session.add(item)
    """
    [written] = wiring(tree, "table").wires[0].having("writes")
    assert (written.line, [at.line for at in written.via]) == (5, [4])


def test_nested_writes_of_prisma():
    check_ends("""
        #- schema.prisma
        model Order { // ~ declares Order
          lines Line[]
          buyer Buyer
        }
        model Line { // ~ declares Line
        }
        model Buyer { // ~ declares Buyer
        }
        #- a.ts
        prisma.order.create({ // ~ writes Order, writes Line
          data: { lines: { create: [{}] }, buyer: { connect: { id: 1 } } },
        });
    """)


def test_mybatis_writes_where_a_statement_is_called():
    check_ends("""
        #- BookMapper.xml
        <mapper namespace="shop.BookMapper">
          <sql id="all">from books</sql>
          <select id="list">select * <include refid="all"/></select>
          <update id="rename">
            update books <set><if test="size > 1">title = #{title}</if></set>
          </update>
          <delete id="unused">delete from books</delete>
        </mapper>
        #- BookMapper.java
        package shop;
        import org.apache.ibatis.annotations.Insert;
        interface BookMapper {
            void list();
            void rename(String title);
            @Insert("insert into books (id) values (1)")
            void add();
        }
        #- Shelf.java
        package shop;
        class Shelf {
            BookMapper books;
            void run(Shelf other) {
                books.list(); // ~ reads books
                books.rename("a"); // ~ writes books
                books.add(); // ~ writes books
                other.list();
            }
        }
    """)


def test_mybatis_plus():
    check_ends("""
        #- Book.java
        import com.baomidou.mybatisplus.annotation.TableName;
        import com.baomidou.mybatisplus.core.mapper.BaseMapper;
        @TableName("t_book")
        class Book {} // ~ declares t_book
        interface Books extends BaseMapper<Book> {}
        class Shelf {
            Books books;
            void keep(Book book) { books.insert(book); } // ~ writes t_book
            void show() { books.selectById(1); } // ~ reads t_book
        }
    """)


def test_a_reference_to_a_method_of_a_repository_writes():
    check_ends("""
        #- Book.java
        import jakarta.persistence.Entity;
        import org.springframework.data.jpa.repository.JpaRepository;
        @Entity class Book {} // ~ declares book
        interface Books extends JpaRepository<Book, Long> {}
        class Shelf {
            Books books;
            void keep(List<Book> all) { all.forEach(books::save); } // ~ writes book
        }
    """)


def test_the_snapshot_of_entity_framework_names_the_models_that_have_no_set():
    check_ends("""
        #- Item.cs
        namespace Shop;
        class Item {} // ~ declares Shop_Item
        class Cart {
            IRepository<Item> items;
            void Keep(Item item) { items.Add(item); } // ~ writes Shop_Item
        }
        #- ShopModelSnapshot.cs
        using Microsoft.EntityFrameworkCore;
        class ShopModelSnapshot {
            void BuildModel(ModelBuilder all) {
                all.Entity("Shop.Item", b => { b.ToTable("Shop_Item"); });
            }
        }
    """)


def check_guesses(tree):
    """The table `books` may be written on just the lines that end in `~`."""
    tree += "    #- schema.sql\n        CREATE TABLE books (id int);\n"
    with snapshot_of(tree) as snapshot:
        [table] = queries.wires(snapshot, "table", "books")
        ends = queries.with_possible_ends(snapshot, table).having("writes")
    assert {(end.path, end.line, end.confirmed) for end in ends} == {
        (path, number, False)
        for path, text in parse_tree(tree).items()
        for number, line in enumerate(text.splitlines(), 1)
        if line.endswith("~")
    }


def test_a_repository_that_holds_a_name_may_write_that_table():
    check_guesses("""
        #- shelf.go
        package shop
        type base struct{ tableName string }
        type shelf struct{ base }
        func newShelf() *shelf {
            r := &shelf{}
            r.tableName = "books"
            return r
        }
        func (r *shelf) Keep() {
            Insert(r.tableName) // ~
            Insert("authors")
        }
        func (r *shelf) Drop() { r.delete(1) } // ~
    """)


def test_a_store_that_is_given_the_class_of_a_table_may_write_it():
    check_guesses("""
        #- Volume.java
        @StoredInTable("books")
        class Volume {}
        class Shelf {
            void keep(Storage storage, Volume one, List<Volume> all, Shelf other) {
                storage.addObject(one); // ~
                storage.addObjects(all); // ~
                storage.removeObject(Volume.class); // ~
                storage.addObject(other);
                all.add(one);
            }
        }
    """)


def test_a_table_with_no_writer_leads_to_where_its_class_is_made():
    check_guesses("""
        #- shop.py
        class Book: ...
        def publish(queue):
            queue.push(Book())  # ~
    """)


def test_a_django_model_belongs_to_the_application_around_its_package():
    check_ends("""
        #- shop/models/models.py
        from django.db import models
        class Order(models.Model): ...  # ~ declares shop_order
        #- models/blog/migrations/__init__.py
        #- models/blog/models/drafts/models.py
        from django.db import models
        class Post(models.Model): ...  # ~ declares blog_post
        #- crm/apps.py
        class Config:
            label = "people"
        #- crm/leads/entities.py
        from django.db import models
        class Lead(models.Model): ...  # ~ declares people_lead
    """)


def test_a_context_of_entity_framework_from_a_factory_or_of_unknown_type():
    check_ends("""
        #- Shop.cs
        using Microsoft.EntityFrameworkCore;
        class Item {} // ~ declares Items
        class Shop : DbContext { public DbSet<Item> Items => Set<Item>(); }
        class Stock(IDbContextFactory<Shop> factory, Pool pool) {
            void List() {
                using var made = factory.CreateDbContext();
                made.Items.ToList(); // ~ reads Items
            }
            async Task Clear() {
                var made = await factory.CreateDbContextAsync().ConfigureAwait(false);
                made.Items.ExecuteDelete(); // ~ writes Items
            }
            void Guess(HttpContext context) {
                var db = pool.Rent();
                db.Items.Count(); // ~ reads Items?
                var menu = pool.Menu();
                menu.Items.Count();
                context.Items.Count();
            }
        }
    """)
