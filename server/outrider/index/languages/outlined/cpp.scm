; inherits: c
; Macros in these places would make a class or a namespace read as a function.
; blank: (?:class(?<!\wclass)|struct(?<!\wstruct)) +([A-Z_][A-Z0-9_]+(?:\([\w" ]*\))?) +(?!final\b)\w+(?: +final)?\s*(?:\{|:[^:])
; blank: namespace(?<!\wnamespace) +\w+ +([A-Z_][A-Z0-9_]+(?:\([\w" ]*\))?)
; blank: ^[ \t]*((?:[A-Z_][A-Z0-9_]*_)?(?:(?:BEGIN|END)_(?:NAMESPACE|DECLS)|NAMESPACE_(?:BEGIN|END))[A-Z0-9_]*)[ \t\r]*$
(template_declaration (function_definition declarator: (_) @name)) @function
(template_declaration (class_specifier name: (_) @name body: (_))) @class
(template_declaration (struct_specifier name: (_) @name body: (_))) @class
(namespace_definition name: (_) @name) @module
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(lambda_expression) @function
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)

(qualified_identifier scope: (_)? @owner name: (_) @inner) @outer
(nested_namespace_specifier . (_) @owner . (_) @inner) @outer
(reference_declarator (_) @inner) @outer
(template_function name: (_) @inner) @outer
(template_method name: (_) @inner) @outer
(template_type name: (_) @inner) @outer
(dependent_name (_) @inner) @outer
(operator_cast "operator" @inner) @outer @callable

(new_expression type: (_) @call)
(namespace_identifier) @reference
