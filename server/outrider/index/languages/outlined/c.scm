; Macros with reserved names after a parameter list are attributes, which the grammar trips on.
; blank: \)(?: +const)?((?:\s+(?!__attribute__)_[A-Z_]\w*+(?: ?\(\([\w, ]*\)\))?)++)\s*[;{]
(function_definition declarator: (_) @name) @function
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name value: (_)) @variable
(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @class
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition type: (struct_specifier !name body: (_)) declarator: (_) @name) @class
(type_definition type: (enum_specifier !name body: (_)) declarator: (_) @name) @enum
(type_definition declarator: (_) @name) @type
(enumerator name: (_) @name) @variable
(field_declaration declarator: (_) @name) @variable
(declaration declarator: (_) @name) @variable

(function_declarator declarator: (_) @inner) @outer @callable
(pointer_declarator declarator: (_) @inner) @outer @pointer
(array_declarator declarator: (_) @inner) @outer
(init_declarator declarator: (_) @inner) @outer
(parenthesized_declarator (_) @inner .) @outer
(attributed_declarator . (_) @inner) @outer

(call_expression function: (_) @call)
(call_expression function: (field_expression field: (_) @call))
[(identifier) (field_identifier) (type_identifier)] @reference
