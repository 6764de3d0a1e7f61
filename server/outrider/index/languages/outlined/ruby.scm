(module name: (_) @name) @module
(class name: (_) @name) @class
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(assignment left: (constant) @name) @variable
((call method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @field
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))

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
