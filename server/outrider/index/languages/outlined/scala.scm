(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(given_definition name: (_) @name) @class
(val_definition pattern: (identifier) @name) @variable
(var_definition pattern: (identifier) @name) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(class_parameter name: (_) @name) @field
(simple_enum_case name: (_) @name) @field
(full_enum_case name: (_) @name) @class
[(block) (indented_block) (case_block)] @function
(instance_expression (template_body)) @class
(instance_expression . (_) @base (template_body))
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base)

(field_expression field: (_) @inner) @outer
(generic_function function: (_) @inner) @outer
(generic_type type: (_) @inner) @outer
(stable_type_identifier (type_identifier) @inner .) @outer

(call_expression function: (_) @call)
(instance_expression . (_) @call)
(infix_expression operator: (_) @call)
; A method with no parameters is called like a field.
(field_expression field: (_) @call)
[(identifier) (type_identifier)] @reference
