from outrider.index.wiring import queries
from tests.index.wiring.checks import check, snapshot_of, wiring


def test_resources_nest_and_filters_follow_inheritance():
    check(
        """
        #- config/routes.rb
        Rails.application.routes.draw do
          concern(:flaggable) { post :flag, on: :member }
          namespace :admin do
            authenticate :user do
              resources :stories, only: %i[index update], concerns: :flaggable do
                resources :notes, only: %i[create destroy], shallow: true
              end
            end
          end
          draw :pages
        end
        #- config/routes/pages.rb
        %w[faq terms].each { |page| get "/#{page}(/:part)", to: "admin/stories#index" }
        #- app/controllers/application_controller.rb
        class ApplicationController < ActionController::Base
          include Signed
        end
        #- app/controllers/concerns/signed.rb
        module Signed
          included do
            before_action :sign_in
          end
        end
        #- app/controllers/admin/stories_controller.rb
        class Admin::StoriesController < ApplicationController
          skip_before_action :sign_in, only: :index
          prepend_before_action :find, except: [:index]
          def update; end
          def flag; end
        end
        #- app/views/admin/stories/index.html.erb
        All
        """,
        """
        POST /admin/stories/{story_id}/notes -> ? [authenticate user]
        DELETE /admin/notes/{id} -> ? [authenticate user]
        POST /admin/stories/{id}/flag -> Admin.StoriesController.flag [authenticate user, find, sign_in]
        GET /admin/stories -> app/views/admin/stories/index.html.erb:1 [authenticate user]
        PATCH /admin/stories/{id} -> Admin.StoriesController.update [authenticate user, find, sign_in]
        PUT /admin/stories/{id} -> Admin.StoriesController.update [authenticate user, find, sign_in]
        GET /faq(/{part}) -> app/views/admin/stories/index.html.erb:1
        GET /terms(/{part}) -> app/views/admin/stories/index.html.erb:1
        """,
    )


def test_names_constraints_and_formats_choose_a_route():
    tree = """
        #- config/routes.rb
        Rails.application.routes.draw do
          get "t/:id" => "tags#show", constraints: {id: /\\d+/}, as: :tag
          get "t/:name" => "tags#find"
          resource :profile, only: %i[edit show destroy]
          devise_for :users, path_names: {sign_in: "login"}
        end
        #- app/models/user.rb
        class User
          devise :database_authenticatable, :omniauthable
        end
        """
    with snapshot_of(tree) as snapshot:

        def named(name):
            return [wire.name for wire in queries.wires(snapshot, "route", name)]

        assert named("/t/4.json") == ["GET /t/{id}", "GET /t/{name}"]
        assert named("/t/ruby") == ["GET /t/{name}"]
        assert named("new_user_session") == ["GET /users/login", "POST /users/login"]
        assert named("edit_profile") == ["GET /profile/edit"]
        assert named("profile") == ["GET /profile", "DELETE /profile"]
        assert [gap.name for gap in queries.wiring(snapshot, "route").gaps] == ["devise_for"]


def test_an_engine_has_the_prefix_of_its_mount():
    found = wiring("""
        #- config/routes.rb
        Rails.application.routes.draw do
          mount Blog::Engine, at: "/blog"
        end
        #- blog/lib/blog/engine.rb
        module Blog
          class Engine < Rails::Engine
            isolate_namespace Blog
          end
        end
        #- blog/config/routes.rb
        Blog::Engine.routes.draw do
          root "posts#index"
        end
        #- blog/app/controllers/blog/posts_controller.rb
        class Blog::PostsController
          def index; end
        end
        """)
    assert [(wire.name, wire.ends[0].line) for wire in found.wires] == [("GET /blog", 2)]
    assert found.gaps == []


def test_a_module_of_another_gem_brings_devises_sessions():
    found = wiring("""
        #- config/routes.rb
        Rails.application.routes.draw do
          devise_for :users, path: "/"
        end
        #- app/models/user.rb
        class User
          devise :two_factor_authenticatable
        end
        """)
    assert "POST /sign_in" in [wire.name for wire in found.wires]
