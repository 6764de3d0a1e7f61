(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @variable)

(command_name (word) @call)
; A function is passed by its name, as to `trap`.
(command argument: (word) @reference)
(variable_name) @reference
