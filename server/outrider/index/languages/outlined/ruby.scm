(module name: (_) @name) @module
(class name: (_) @name) @class
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(assignment left: (constant) @name) @variable
((call method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @field
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))
(superclass (_) @base)
((call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_mixin "include" "prepend" "extend"))

(scope_resolution scope: (_)? @owner name: (_) @inner) @outer

((call receiver: (_) @call method: (identifier) @_new) (#eq? @_new "new"))
(call method: (_) @call)
(assignment left: (identifier) @local)
(operator_assignment left: (identifier) @local)
(left_assignment_list (identifier) @local)
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters [(identifier) @local (_ name: (identifier) @local)])
(identifier) @bare
(constant) @reference
; A symbol often names a method, as in `before_action :load` or `map(&:total)`.
(simple_symbol) @reference
