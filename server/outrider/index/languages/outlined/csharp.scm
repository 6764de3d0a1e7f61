(namespace_declaration name: (_) @name) @module
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name) @field
(event_declaration name: (_) @name) @field
(enum_member_declaration name: (_) @name) @field
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(record_declaration (parameter_list (parameter name: (_) @name) @field))
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)

(qualified_name qualifier: (_) @owner name: (_) @inner) @outer
(generic_name . (identifier) @inner) @outer
(member_access_expression name: (_) @inner) @outer
(member_binding_expression name: (_) @inner) @outer
(conditional_access_expression (member_binding_expression) @inner) @outer

(invocation_expression function: (_) @call)
(object_creation_expression type: (_) @call)
(identifier) @reference
