(class_declaration "extension" name: (user_type (type_identifier) @name .)) @extension
(class_declaration "extension" name: (user_type (type_identifier) @name . (type_arguments))) @extension
(class_declaration "enum" name: (type_identifier) @name) @enum
(class_declaration name: (type_identifier) @name) @class
(protocol_declaration name: (type_identifier) @name) @interface
(typealias_declaration name: (type_identifier) @name) @type
(associatedtype_declaration name: (type_identifier) @name) @type
(function_declaration name: (simple_identifier) @name) @function
(protocol_function_declaration name: (simple_identifier) @name) @function
(init_declaration "init" @name) @function
(deinit_declaration "deinit" @name) @function
(subscript_declaration "subscript" @name) @function
(property_declaration name: (pattern (simple_identifier) @name)) @variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @field
(enum_entry name: (simple_identifier) @name) @field
[(lambda_literal) (computed_property) (willset_didset_block) (function_body)] @function
(inheritance_specifier) @base

(navigation_expression suffix: (navigation_suffix suffix: (_) @inner)) @outer
(prefix_expression target: (_) @inner) @outer
; The grammar reads `a + f(x)` as a call of `a + f`.
(additive_expression rhs: (_) @inner) @outer
(multiplicative_expression rhs: (_) @inner) @outer

(call_expression . (_) @call)
(constructor_expression (user_type (type_identifier) @call))
[(simple_identifier) (type_identifier)] @reference
