; The grammar wants a line to end after the last member of a class.
; break: [ ](?=\})
(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(type_alias type: (_) @name) @type
(function_declaration (user_type) @owner . name: (_) @name) @function
(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name) @function
(property_declaration (variable_declaration (identifier) @name)) @variable
(class_parameter ["val" "var"] (identifier) @name) @field
(enum_entry (identifier) @name) @field
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @function
(object_literal) @class
(delegation_specifier) @base

(navigation_expression (identifier) @inner .) @outer

(call_expression . (_) @call)
(constructor_invocation (user_type (identifier) @call))
(infix_expression . (_) . (identifier) @call)
(identifier) @reference
