"""TypeScript and JavaScript, with JSX, ES modules and CommonJS."""

LANGUAGES = ()
